package pdf

import (
	"context"
	"io"
	"reflect"
	"runtime/debug"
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
var shared = newEngine()

// An engine compiles PDFium when it is first needed, and starts sandboxes. Any goroutine may call it.
type engine struct {
	once     sync.Once
	compiled chan struct{} // closed once pool is final
	pool     pdfium.Pool   // nil if compiling failed
	idle     chan *memory  // those that no sandbox is using

	// go-pdfium has one allocator for all instances. So they start one at a time, and each takes next.
	starting sync.Mutex
	next     *memory
}

func newEngine() *engine {
	e := &engine{compiled: make(chan struct{}), idle: make(chan *memory, maxSandboxes)}
	for range maxSandboxes {
		e.idle <- &memory{}
	}
	return e
}

// open waits for an idle memory, and returns a new sandbox, which the caller must close.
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
	if e.pool == nil {
		return nil, ErrSandbox
	}
	select {
	case m := <-e.idle:
		return e.start(m)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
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
		MaxTotal:      -1,                   // the memories are the bound
		FSConfig:      wazero.NewFSConfig(), // the default mounts the root folder
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
	if err == nil {
		e.pool = pool
	}
	debug.FreeOSMemory() // or the first file's memory would come on top of the compiler's garbage
}

func (e *engine) start(m *memory) (*sandbox, error) {
	e.starting.Lock()
	defer e.starting.Unlock()
	e.next = m
	instance, err := e.pool.GetInstanceWithContext(context.Background())
	if err != nil {
		e.release(m)
		return nil, ErrSandbox
	}
	return &sandbox{pdfium: instance, memory: m, engine: e}, nil
}

func (e *engine) release(m *memory) {
	m.wipe()
	e.idle <- m
}

// A sandbox is an instance of PDFium for one file, on one goroutine.
type sandbox struct {
	pdfium pdfium.Pdfium
	memory *memory
	engine *engine
}

// runUnder makes the call that is running fail when ctx ends, and every later one.
// go-pdfium offers only Kill for that, which races with the running call. The field is exported, but its type is not.
func (s *sandbox) runUnder(ctx context.Context) {
	reflect.ValueOf(s.pdfium.GetImplementation()).Elem().FieldByName("Context").Set(reflect.ValueOf(ctx))
}

// close kills the instance, since a proper shutdown would run code on a heap that the file may have corrupted.
func (s *sandbox) close() {
	_ = s.pdfium.Kill() // it fails only if the instance is gone already
	s.engine.release(s.memory)
}
