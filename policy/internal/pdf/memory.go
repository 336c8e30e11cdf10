package pdf

import "weak"

// smallMemory is enough for most files. A sandbox gets the whole cap only if it needs more,
// because the garbage collector lets the heap grow in proportion to what is reserved.
const smallMemory = 48 << 20

// A memory is the linear memory of one sandbox after another, on the goroutine that calls into it.
// wazero's own grows by copying, and so takes four times its limit.
type memory struct {
	used      []byte
	exhausted bool
	small     spare[[smallMemory]byte]
	full      spare[[maxMemory]byte]
}

// A spare is an array that is reused unless the garbage collector takes it first.
// So a run of files leaves no garbage, and an idle reader holds nothing.
type spare[T any] struct{ array weak.Pointer[T] }

func (s *spare[T]) get() *T {
	array := s.array.Value()
	if array == nil {
		array = new(T)
		s.array = weak.Make(array)
	}
	return array
}

// Reallocate grows the memory, or returns nil at the cap.
func (m *memory) Reallocate(size uint64) []byte {
	switch {
	case size > maxMemory:
		m.exhausted = true
		return nil
	case size <= uint64(cap(m.used)):
	case size <= smallMemory:
		m.moveTo(m.small.get()[:])
	default:
		m.moveTo(m.full.get()[:])
		m.small = spare[[smallMemory]byte]{} // it is not wiped, since a caller up the stack may still read from it
	}
	m.used = m.used[:size]
	return m.used
}

func (m *memory) moveTo(array []byte) { m.used = array[:copy(array, m.used)] }

// Free does nothing, since wazero may call it from within a call that is being stopped.
func (m *memory) Free() {}

func (m *memory) isExhausted() bool { return m.exhausted }

// wipe readies the memory for the next sandbox. The last call into this one must have returned.
func (m *memory) wipe() {
	clear(m.used)
	m.used, m.exhausted = nil, false
}
