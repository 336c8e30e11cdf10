package fetch

import "sync"

const (
	budgetBytes = 64 << 20
	smallBody   = 128 << 10 // never waits
	mediumBody  = 1 << 20   // may use the last quarter of the budget
)

// budget bounds the bytes held by bodies, from their arrival to their release.
//
// Half-read bodies could fill it and wait on each other for ever, so one medium
// and one large body at a time may overdraw it. That stops while complete
// bodies hold half of it: those are released without our help.
type budget struct {
	limit int64

	mu        sync.Mutex
	used      int64
	completed int64         // the part of used that is held by complete bodies
	medium    *share        // overdrawing
	large     *share        // overdrawing
	changed   chan struct{} // nil while nobody waits
}

func newBudget(limit int64) *budget { return &budget{limit: limit} }

// share is one body's part of a budget.
type share struct {
	budget    *budget
	declared  int64 // Content-Length, which tells a large body early
	held      int64
	completed bool
}

// take adds n bytes to s and returns nil, or else returns a channel that is
// closed when it is worth trying again.
func (s *share) take(n int64) <-chan struct{} {
	b := s.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	ceiling, overdrawer := b.limit, &b.medium
	large := max(s.held+n, s.declared) > mediumBody
	if large {
		ceiling, overdrawer = b.limit/4*3, &b.large
	}
	if s.held+n > smallBody && b.used+n > ceiling && *overdrawer != s {
		if *overdrawer != nil || b.completed >= b.limit/2 {
			if b.changed == nil {
				b.changed = make(chan struct{})
			}
			return b.changed
		}
		*overdrawer = s
	}
	if large && b.medium == s {
		// No sooner, or every waiting body would overdraw its first mebibyte.
		b.medium = nil
		b.wake()
	}
	s.held += n
	b.used += n
	return nil
}

// complete records that s will take no more.
func (s *share) complete() {
	b := s.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	s.completed = true
	b.completed += s.held
	b.endOverdraft(s)
}

func (s *share) release() {
	b := s.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	b.used -= s.held
	if s.completed {
		b.completed -= s.held
	}
	s.held = 0
	b.endOverdraft(s)
}

func (b *budget) endOverdraft(s *share) {
	if b.medium == s {
		b.medium = nil
	}
	if b.large == s {
		b.large = nil
	}
	b.wake()
}

func (b *budget) wake() {
	if b.changed != nil {
		close(b.changed)
		b.changed = nil
	}
}
