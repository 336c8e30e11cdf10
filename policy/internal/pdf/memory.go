package pdf

import "sync"

// smallMemory is enough for most files. A sandbox gets the whole cap only if it needs more,
// because the garbage collector lets the heap grow in proportion to what is reserved.
const smallMemory = 48 << 20

// These pools hold zeroed arrays, so that a run of files leaves no garbage and an idle reader holds nothing.
var (
	smallArrays = sync.Pool{New: func() any { return new([smallMemory]byte) }}
	fullArrays  = sync.Pool{New: func() any { return new([maxMemory]byte) }}
)

// A memory is the linear memory of one sandbox, on the goroutine that calls into it.
// wazero's own grows by copying, and so takes four times its limit.
type memory struct {
	used      []byte
	exhausted bool
}

// Reallocate grows the memory, or returns nil at the cap.
func (m *memory) Reallocate(size uint64) []byte {
	switch {
	case size > maxMemory:
		m.exhausted = true
		return nil
	case size <= uint64(cap(m.used)):
	case size <= smallMemory:
		m.moveTo(smallArrays.Get().(*[smallMemory]byte)[:])
	default:
		m.moveTo(fullArrays.Get().(*[maxMemory]byte)[:])
	}
	m.used = m.used[:size]
	return m.used
}

// moveTo does not recycle the old array, since a caller up the stack may still read from it.
func (m *memory) moveTo(array []byte) {
	m.used = array[:copy(array, m.used)]
}

// Free does nothing, since wazero may call it from within a call that is being stopped.
func (m *memory) Free() {}

func (m *memory) isExhausted() bool { return m.exhausted }

// release wipes the memory and gives it back. The sandbox's last call must have returned.
func (m *memory) release() {
	clear(m.used)
	switch array := m.used[:cap(m.used)]; len(array) {
	case smallMemory:
		smallArrays.Put((*[smallMemory]byte)(array))
	case maxMemory:
		fullArrays.Put((*[maxMemory]byte)(array))
	}
	m.used = nil
}
