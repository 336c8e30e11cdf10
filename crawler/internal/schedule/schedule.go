// Package schedule gives hosts their turns.
//
// A host is in the hands of at most one worker at a time, and a worker may
// only send requests to the host in its hands. That is what makes politeness
// structural. Anyone else reaches a host's state by posting it a message.
package schedule

import (
	"container/heap"
	"sync"
	"time"
)

// Next says what a host needs after a step.
type Next struct {
	// At is when to step again; the zero time means only after a message.
	At time.Time
	// Retire forgets the host, unless a message has come meanwhile.
	Retire bool
	// Queued and WaitsFor are kept for Each.
	Queued   int
	WaitsFor string
}

// Options configures a Scheduler of hosts whose state is H.
type Options[H any] struct {
	Workers int
	// Open makes a host's state. It must not block.
	Open func(name string) *H
	// Step hands a host its messages, and lets it make at most one request.
	Step func(state *H, mail []func(*H)) Next
}

type slot[H any] struct {
	name  string
	state *H
	mail  []func(*H)
	last  Next
	at    time.Time
	// index is its place in the heap, or -1.
	index int
	// taken says that it is with a worker.
	taken bool
}

// A Scheduler is safe for concurrent use.
type Scheduler[H any] struct {
	options Options[H]
	changed chan struct{}
	workers sync.WaitGroup

	mu      sync.Mutex
	slots   map[string]*slot[H]
	due     slotHeap[H]
	running int
	holds   int
	stopped bool
}

// New returns a Scheduler with no hosts.
func New[H any](options Options[H]) *Scheduler[H] {
	return &Scheduler[H]{options: options, changed: make(chan struct{}, 1), slots: map[string]*slot[H]{}}
}

// Post wakes a host and hands it a message, which may be nil.
func (s *Scheduler[H]) Post(name string, message func(*H)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.post(s.slot(name), message)
}

// Offer wakes a host, unless that would put more than limit hosts in memory.
func (s *Scheduler[H]) Offer(name string, limit int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.slots[name] == nil && len(s.slots) >= limit {
		return false
	}
	s.post(s.slot(name), nil)
	return true
}

// Saturated reports that hosts are due, and no worker has come to them yet.
func (s *Scheduler[H]) Saturated() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.due) > 0 && !s.due[0].at.After(time.Now())
}

// Broadcast posts a message to every host in memory.
func (s *Scheduler[H]) Broadcast(message func(*H)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, h := range s.slots {
		s.post(h, message)
	}
}

// Each calls visit for every host in memory, with the outcome of its last step. It must not block.
func (s *Scheduler[H]) Each(visit func(name string, active bool, last Next)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, h := range s.slots {
		visit(name, h.taken, h.last)
	}
}

func (s *Scheduler[H]) slot(name string) *slot[H] {
	h := s.slots[name]
	if h == nil {
		h = &slot[H]{name: name, state: s.options.Open(name), index: -1}
		s.slots[name] = h
	}
	return h
}

func (s *Scheduler[H]) post(h *slot[H], message func(*H)) {
	if message == nil {
		message = func(*H) {}
	}
	h.mail = append(h.mail, message)
	if !h.taken && len(h.mail) == 1 {
		s.wakeAt(h, time.Now())
		s.Notify()
	}
}

func (s *Scheduler[H]) wakeAt(h *slot[H], at time.Time) {
	h.at = at
	if h.index < 0 {
		heap.Push(&s.due, h)
	} else {
		heap.Fix(&s.due, h.index)
	}
}

// Hold adds to or takes from the work under way elsewhere that may yet wake a host.
func (s *Scheduler[H]) Hold(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holds += n
	if s.holds == 0 {
		s.Notify()
	}
}

// Changed signals that Dispatch should be called again.
func (s *Scheduler[H]) Changed() <-chan struct{} { return s.changed }

// Notify makes Changed signal.
func (s *Scheduler[H]) Notify() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// Dispatch starts the steps that are due. It returns when to call it again
// (zero: only once Changed signals), and whether any work is under way.
func (s *Scheduler[H]) Dispatch() (next time.Time, busy bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for now := time.Now(); s.running < s.options.Workers; {
		h, mail := s.take(now)
		if h == nil {
			if len(s.due) > 0 {
				next = s.due[0].at
			}
			break
		}
		s.workers.Go(func() { s.work(h, mail) })
	}
	return next, s.running > 0 || s.holds > 0
}

func (s *Scheduler[H]) take(now time.Time) (*slot[H], []func(*H)) {
	if s.stopped || len(s.due) == 0 || s.due[0].at.After(now) {
		return nil, nil
	}
	h := heap.Pop(&s.due).(*slot[H])
	h.taken = true
	s.running++
	mail := h.mail
	h.mail = nil
	return h, mail
}

// work steps one host after another for as long as any is due.
func (s *Scheduler[H]) work(h *slot[H], mail []func(*H)) {
	for h != nil {
		next := s.options.Step(h.state, mail)
		s.mu.Lock()
		now := time.Now()
		s.release(h, next, now)
		h, mail = s.take(now)
		// The dispatcher need not hear of a worker that merely carries on.
		workersAreSpare := len(s.due) > 0 && s.running < s.options.Workers
		if h == nil || next.Retire || workersAreSpare {
			s.Notify()
		}
		s.mu.Unlock()
	}
}

func (s *Scheduler[H]) release(h *slot[H], next Next, now time.Time) {
	h.taken = false
	h.last = next
	s.running--
	switch {
	case len(h.mail) > 0:
		s.wakeAt(h, now)
	case next.Retire:
		delete(s.slots, h.name)
	case !next.At.IsZero():
		s.wakeAt(h, next.At)
	}
}

// Stop starts no more steps, and waits for those under way.
func (s *Scheduler[H]) Stop() {
	s.mu.Lock()
	s.stopped = true
	s.mu.Unlock()
	s.workers.Wait()
}
