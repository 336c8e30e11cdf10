package fetch

import "sync"

const (
	memoryPoolBytes = 64 << 20
	// A body of up to smallBody bytes never waits for room.
	smallBody = 128 << 10
	// A body of up to mediumBody bytes may use the last quarter of the pool,
	// which larger ones may not.
	mediumBody = 1 << 20
)

// A memoryPool bounds the bytes that bodies hold, from their arrival to their
// release. Any goroutine may use it.
//
// Half-read bodies could fill it and then wait on each other for ever, so one
// medium and one large body at a time may overdraw it. No overdraft begins while
// complete bodies hold half of the pool, because those will be released anyway.
type memoryPool struct {
	limit int64

	mu        sync.Mutex
	used      int64
	completed int64         // the part of used that is held by complete bodies
	medium    *share        // the medium body that may overdraw, if any
	large     *share        // the large body that may overdraw, if any
	changed   chan struct{} // nil while nobody waits
}

func newMemoryPool(limit int64) *memoryPool { return &memoryPool{limit: limit} }

// A share is one body's part of a memoryPool.
type share struct {
	pool      *memoryPool
	declared  int64 // Content-Length, which tells a large body early
	held      int64
	completed bool
}

// take adds n bytes to s and returns nil, or else returns a channel that is
// closed when it is worth trying again.
func (s *share) take(n int64) <-chan struct{} {
	p := s.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	ceiling := p.limit
	overdrawer := &p.medium
	large := max(s.held+n, s.declared) > mediumBody
	if large {
		ceiling = p.limit / 4 * 3
		overdrawer = &p.large
	}
	fits := s.held+n <= smallBody || p.used+n <= ceiling
	if !fits && *overdrawer != s {
		if *overdrawer != nil || p.completed >= p.limit/2 {
			return p.nextChange()
		}
		*overdrawer = s
	}
	if large && p.medium == s {
		// A body that has grown large gives up the medium overdraft only now that
		// it can go on. If it did so before waiting, every waiting body would get
		// to overdraw by its first mebibyte.
		p.medium = nil
		p.wake()
	}
	s.held += n
	p.used += n
	return nil
}

// complete records that s will take no more.
func (s *share) complete() {
	p := s.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	s.completed = true
	p.completed += s.held
	p.endOverdraft(s)
}

// release gives back all that s holds. A second call gives back nothing.
func (s *share) release() {
	p := s.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	p.used -= s.held
	if s.completed {
		p.completed -= s.held
	}
	s.held = 0
	p.endOverdraft(s)
}

// The methods below are called with p.mu held.

func (p *memoryPool) endOverdraft(s *share) {
	if p.medium == s {
		p.medium = nil
	}
	if p.large == s {
		p.large = nil
	}
	p.wake()
}

// nextChange returns a channel that the next wake closes.
func (p *memoryPool) nextChange() <-chan struct{} {
	if p.changed == nil {
		p.changed = make(chan struct{})
	}
	return p.changed
}

func (p *memoryPool) wake() {
	if p.changed != nil {
		close(p.changed)
		p.changed = nil
	}
}
