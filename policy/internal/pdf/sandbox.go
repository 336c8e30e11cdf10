package pdf

import (
	"context"
	"io"
	"reflect"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// maxSandboxes bounds the memory of all open files. With two, one slow file does not hold up the rest.
const maxSandboxes = 2

// shared serves the whole process, because compiling PDFium takes seconds.
var shared = engine{compiled: make(chan struct{}), slots: make(chan struct{}, maxSandboxes)}

// An engine compiles PDFium when it is first needed, and starts sandboxes. Any goroutine may call it.
type engine struct {
	once     sync.Once
	compiled chan struct{} // closed once pool is final
	pool     pdfium.Pool   // nil if compiling failed
	slots    chan struct{} // holds a token for each open sandbox

	// go-pdfium has one allocator for all instances. So they start one at a time, and each takes next.
	starting sync.Mutex
	next     *memory
}

// open waits for a free slot, and returns a new sandbox, which the caller must close.
func (e *engine) open(ctx context.Context) (*sandbox, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	e.once.Do(func() { go e.compile() })
	select {
	case <-e.compiled:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	select {
	case e.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	box, err := e.start()
	if err != nil {
		<-e.slots
	}
	return box, err
}

func (e *engine) compile() {
	defer close(e.compiled)
	allocator := experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return e.next })
	runtime := newRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithCloseOnContextDone(true) // without it, nothing stops an endless loop
	pool, err := webassembly.Init(webassembly.Config{
		Context:       experimental.WithMemoryAllocator(context.Background(), allocator),
		RuntimeConfig: runtime,
		MaxTotal:      -1,                   // the slots are the bound
		FSConfig:      wazero.NewFSConfig(), // the default mounts the root folder
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
	if err == nil {
		e.pool = pool
	}
}

func (e *engine) start() (*sandbox, error) {
	if e.pool == nil {
		return nil, ErrSandbox
	}
	e.starting.Lock()
	defer e.starting.Unlock()
	e.next = &memory{}
	instance, err := e.pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return nil, ErrSandbox
	}
	return &sandbox{pdfium: instance, memory: e.next, slots: e.slots}, nil
}

// A sandbox is an instance of PDFium for one file, on one goroutine.
type sandbox struct {
	pdfium pdfium.Pdfium
	memory *memory
	slots  <-chan struct{}
}

// runUnder makes the call that is running fail when ctx ends, and every later one.
// go-pdfium offers only Kill for that, which races with the running call. The field is exported, but its type is not.
func (s *sandbox) runUnder(ctx context.Context) {
	reflect.ValueOf(s.pdfium.GetImplementation()).Elem().FieldByName("Context").Set(reflect.ValueOf(ctx))
}

// close kills the instance, since a proper shutdown would run code on a heap that the file may have corrupted.
func (s *sandbox) close() {
	_ = s.pdfium.Kill() // it fails only if the instance is gone already
	s.memory.release()
	<-s.slots
}
