package pace

import (
	"container/list"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/instant"
)

const (
	// PerDomain is how many requests the hosts of one registrable domain get together in each delay.
	PerDomain = 4
	// A line is long once it holds longLineDelays of work, or longestLine hosts.
	longLineDelays = 16
	longestLine    = 256
	// Hosts that are sent away are expected to be served no faster than if the delay were leastCycle.
	leastCycle  = 50 * time.Millisecond
	longestAway = time.Hour
	// leastSweep is how many servers are kept without looking for those that are unused.
	leastSweep = 1024
)

// Servers paces what several hosts share: the registrable domains, or else the IP addresses.
//
// Each server has a fixed number of slots. A request holds one, and the slot is free again a
// delay after the response. No span of that length can therefore see more requests arrive
// than there are slots, however long each takes to connect. It is safe for concurrent use.
type Servers struct {
	slots int
	delay time.Duration
	// wake is told the name of a host that has been given the slot for which it stood in line.
	wake func(host string)

	mu      sync.Mutex
	byName  map[string]*server
	sweepAt int
}

type server struct {
	held int
	// resting holds, in order, when each slot that has been used lately is free again.
	resting []time.Time
	// line holds the tickets that wait while every slot is held.
	line list.List
	// awayUntil is when the last host that was sent away should return.
	awayUntil time.Time
	overload
}

// NewServers returns servers with that many slots each. Zero slots is no limit.
func NewServers(slots int, delay time.Duration, wake func(host string)) *Servers {
	return &Servers{slots: slots, delay: delay, wake: wake, byName: map[string]*server{}, sweepAt: leastSweep}
}

// server returns the state of that name. The caller holds the lock.
func (ss *Servers) server(name string) *server {
	if s := ss.byName[name]; s != nil {
		return s
	}
	if len(ss.byName) >= ss.sweepAt {
		now := time.Now()
		maps.DeleteFunc(ss.byName, func(_ string, s *server) bool { return s.isUnused(now) })
		ss.sweepAt = max(leastSweep, 2*len(ss.byName))
	}
	s := &server{}
	ss.byName[name] = s
	return s
}

func (s *server) isUnused(now time.Time) bool {
	s.freeRested(now)
	return s.held == 0 && len(s.resting) == 0 && !s.awayUntil.After(now) && s.isForgotten(now)
}

func (s *server) freeRested(now time.Time) {
	s.resting = slices.DeleteFunc(s.resting, func(free time.Time) bool { return !free.After(now) })
}

// Recall reports that hosts were sent away from a server whose line has since emptied. They should come back now.
func (ss *Servers) Recall() (due bool) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	now := time.Now()
	for _, s := range ss.byName {
		if s.awayUntil.After(now) && s.line.Len() == 0 {
			s.awayUntil = time.Time{}
			due = true
		}
	}
	return due
}

// A Ticket is one host's claim on one server. Only the worker that has the host's turn may call it.
type Ticket struct {
	servers    *Servers
	host, name string

	// The rest is under the lock of servers. A ticket has a place in line, or holds a slot that is free at a time, or neither.
	place *list.Element
	free  time.Time
}

// Ticket returns a host's ticket for the server of that name. It holds nothing yet.
func (ss *Servers) Ticket(host, name string) *Ticket {
	return &Ticket{servers: ss, host: host, name: name}
}

// Name returns the name of the ticket's server.
func (t *Ticket) Name() string { return t.name }

// Take asks for a slot, unless the ticket has asked already, and returns when it may be used.
// That is the zero time while the ticket stands in line. With first, it joins the line at the front.
func (t *Ticket) Take(first bool) time.Time {
	ss := t.servers
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if t.place != nil || !t.free.IsZero() {
		return t.free
	}
	s, now := ss.server(t.name), time.Now()
	s.freeRested(now)
	switch {
	case ss.slots == 0 || s.held+len(s.resting) < ss.slots:
		s.held++
		t.free = now
	case len(s.resting) > 0:
		s.held++
		t.free = s.resting[0]
		s.resting = s.resting[1:]
	case first:
		t.place = s.line.PushFront(t)
	default:
		t.place = s.line.PushBack(t)
	}
	return t.free
}

// Used gives back the slot after a request, which has just ended.
func (t *Ticket) Used() { t.giveBack(time.Now().Add(t.servers.delay)) }

// Cancel gives back the slot unused, or leaves the line.
func (t *Ticket) Cancel() { t.giveBack(time.Time{}) }

func (t *Ticket) giveBack(notBefore time.Time) {
	ss := t.servers
	ss.mu.Lock()
	defer ss.mu.Unlock()
	switch {
	case t.place != nil:
		ss.server(t.name).line.Remove(t.place)
	case !t.free.IsZero():
		ss.passOn(ss.server(t.name), instant.Latest(t.free, notBefore))
	}
	t.place = nil
	t.free = time.Time{}
}

// passOn hands a slot that is free at that time to the first in line, or else lets it rest.
func (ss *Servers) passOn(s *server, free time.Time) {
	if s.line.Len() > 0 {
		next := s.line.Remove(s.line.Front()).(*Ticket)
		next.place = nil
		next.free = free
		ss.wake(next.host)
		return
	}
	s.held--
	if ss.slots > 0 {
		at, _ := slices.BinarySearchFunc(s.resting, free, time.Time.Compare)
		s.resting = slices.Insert(s.resting, at, free)
	}
}

// SendAway is for a ticket that stands in line while other hosts need room in memory. If the
// line is long, it returns when the host should come back instead, and otherwise the zero time.
func (t *Ticket) SendAway() time.Time {
	ss := t.servers
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s := ss.server(t.name)
	if t.place == nil || s.line.Len() <= min(longLineDelays*ss.slots, longestLine) {
		return time.Time{}
	}
	// Hosts return no slower than they can be served, and in batches, since each batch costs a scan of the store.
	now, cycle := time.Now(), max(ss.delay, leastCycle)
	batch := cycle * longLineDelays / 2
	s.awayUntil = instant.Latest(s.awayUntil, now.Add(batch)).Add(cycle / time.Duration(ss.slots))
	s.awayUntil = instant.Earlier(s.awayUntil, now.Add(batch+longestAway))
	return s.awayUntil.Truncate(batch)
}
