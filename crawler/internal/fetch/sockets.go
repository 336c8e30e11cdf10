package fetch

import (
	"container/list"
	"crypto/tls"
	"maps"
	"net"
	"slices"
	"sync"
)

const (
	maxIdleSockets   = 2048
	spareDescriptors = 32 // for the store, logs and listeners
)

// fitDescriptors divides a descriptor limit into requests and idle sockets. A
// request counts twice: it resolves, and may dial, IPv4 and IPv6 side by side.
func fitDescriptors(concurrency, limit int) (active, idle int) {
	room := limit - spareDescriptors
	active = max(1, min(concurrency, room/3))
	return active, max(1, min(maxIdleSockets, room-2*active))
}

// sockets tracks every connection, and closes the longest idle ones beyond
// maxIdle. net/http's own limit leaves out HTTP/2.
type sockets struct {
	maxIdle int

	mu   sync.Mutex
	open map[*socket]struct{}
	idle list.List // of *socket, longest idle first
}

func newSockets(maxIdle int) *sockets {
	return &sockets{maxIdle: maxIdle, open: map[*socket]struct{}{}}
}

type socket struct {
	net.Conn
	owner *sockets

	// Guarded by owner.mu.
	leases int
	used   bool // has carried a request
	idle   *list.Element
}

// add tracks a connection that was dialled for l.
func (ss *sockets) add(conn net.Conn, l *lease) (net.Conn, error) {
	s := &socket{Conn: conn, owner: ss}
	ss.mu.Lock()
	ss.open[s] = struct{}{}
	ss.mu.Unlock()
	if !l.hold(s, false) {
		s.Close()
		return nil, net.ErrClosed
	}
	return s, nil
}

func (ss *sockets) closeAll() {
	ss.mu.Lock()
	all := slices.Collect(maps.Keys(ss.open))
	ss.mu.Unlock()
	for _, s := range all {
		s.Close()
	}
}

func (s *socket) Close() error {
	s.owner.mu.Lock()
	delete(s.owner.open, s)
	s.leaveIdle()
	s.owner.mu.Unlock()
	return s.Conn.Close()
}

func (s *socket) leaveIdle() {
	if s.idle != nil {
		s.owner.idle.Remove(s.idle)
		s.idle = nil
	}
}

// rest ends one lease on s, and returns a socket to close, if any.
func (s *socket) rest() *socket {
	ss := s.owner
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s.leases--
	if _, open := ss.open[s]; !open || s.leases > 0 {
		return nil
	}
	if !s.used {
		return s // it may be stuck in a handshake that nobody awaits
	}
	s.idle = ss.idle.PushBack(s)
	if ss.idle.Len() <= ss.maxIdle {
		return nil
	}
	oldest := ss.idle.Front().Value.(*socket)
	oldest.leaveIdle()
	return oldest
}

// lease keeps the sockets of one exchange from counting as idle.
type lease struct {
	mu    sync.Mutex
	held  []*socket
	ended bool
}

// use holds the socket beneath conn, which is about to carry a request.
func (l *lease) use(conn net.Conn) {
	for {
		switch c := conn.(type) {
		case *tls.Conn:
			conn = c.NetConn()
		case *socket:
			l.hold(c, true)
			return
		default:
			return
		}
	}
}

func (l *lease) hold(s *socket, used bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended {
		return false
	}
	l.held = append(l.held, s)
	s.owner.mu.Lock()
	defer s.owner.mu.Unlock()
	s.leases++
	s.used = s.used || used
	s.leaveIdle()
	return true
}

func (l *lease) end() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ended = true
	for _, s := range l.held {
		if surplus := s.rest(); surplus != nil {
			surplus.Close()
		}
	}
	l.held = nil
}
