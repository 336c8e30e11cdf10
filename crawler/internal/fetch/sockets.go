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
// maxIdle, because net/http's own limit leaves out HTTP/2. Any goroutine may use it.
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
	holders int
	used    bool // has carried a request
	idle    *list.Element
}

// add tracks a connection that was dialled for the exchange that h belongs to.
func (ss *sockets) add(conn net.Conn, h *heldSockets) (net.Conn, error) {
	s := &socket{Conn: conn, owner: ss}
	ss.mu.Lock()
	ss.open[s] = struct{}{}
	ss.mu.Unlock()
	if !h.hold(s, false) {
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

// release ends one exchange's hold on s, and returns a socket to close, if any.
func (s *socket) release() *socket {
	ss := s.owner
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s.holders--
	if _, open := ss.open[s]; !open || s.holders > 0 {
		return nil
	}
	if !s.used {
		return s // It may be stuck in a handshake that nobody awaits.
	}
	s.idle = ss.idle.PushBack(s)
	if ss.idle.Len() <= ss.maxIdle {
		return nil
	}
	oldest := ss.idle.Front().Value.(*socket)
	oldest.leaveIdle()
	return oldest
}

// heldSockets keeps the sockets of one exchange from counting as idle. Both the
// exchange's goroutine and those of net/http use it.
type heldSockets struct {
	mu    sync.Mutex
	list  []*socket
	ended bool
}

// use holds the socket beneath conn, which is about to carry a request.
func (h *heldSockets) use(conn net.Conn) {
	for {
		switch c := conn.(type) {
		case *tls.Conn:
			conn = c.NetConn()
		case *socket:
			h.hold(c, true)
			return
		default:
			return
		}
	}
}

// hold reports false if the exchange has already ended.
func (h *heldSockets) hold(s *socket, used bool) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ended {
		return false
	}
	h.list = append(h.list, s)
	s.owner.mu.Lock()
	defer s.owner.mu.Unlock()
	s.holders++
	s.used = s.used || used
	s.leaveIdle()
	return true
}

func (h *heldSockets) end() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.ended = true
	for _, s := range h.list {
		if surplus := s.release(); surplus != nil {
			surplus.Close()
		}
	}
	h.list = nil
}
