package render

import (
	"container/list"
	"sync"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/visit"
)

const (
	// scriptBytes bounds the cache of scripts, and scriptLife how long a change in one can go unseen.
	scriptBytes = 32 << 20
	scriptLife  = time.Hour
	// failureLife spares each page the tries for a script that has just used them up.
	failureLife = time.Minute
	// entryBytes is about what a script takes besides its URL, headers and body.
	entryBytes = 512
)

// Scripts keeps the replies to the latest requests for scripts, in memory alone.
// The zero value is empty, and safe for concurrent use.
type Scripts struct {
	mu     sync.Mutex
	byKey  map[scriptKey]*list.Element
	recent list.List // of *script, the last used first
	bytes  int
}

// A scriptKey has the request's Origin, since a server may permit each origin by name.
type scriptKey struct{ url, origin string }

func keyOf(r Request) scriptKey { return scriptKey{url: r.URL, origin: r.Header.Get("Origin")} }

type script struct {
	key     scriptKey
	reply   visit.Reply
	fetched time.Time
}

func (s *script) life() time.Duration {
	if s.reply.Outcome == visit.Transient {
		return failureLife
	}
	return scriptLife
}

func (s *script) size() int {
	size := entryBytes + len(s.key.url) + cap(s.reply.Body)
	for name, values := range s.reply.Header {
		for _, value := range values {
			size += len(name) + len(value)
		}
	}
	return size
}

// Get returns the reply to a request for a script, if one has come after since and is still young. It must not be changed.
func (c *Scripts) Get(r Request, since time.Time) (_ visit.Reply, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.byKey[keyOf(r)]
	if element == nil || !r.IsScript {
		return visit.Reply{}, false
	}
	s := element.Value.(*script)
	if s.fetched.Before(since) || time.Since(s.fetched) > s.life() {
		return visit.Reply{}, false
	}
	c.recent.MoveToFront(element)
	return s.reply, true
}

// Put keeps a reply, if it is a script's.
func (c *Scripts) Put(r Request, reply visit.Reply) {
	if !r.IsScript {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey == nil {
		c.byKey = map[scriptKey]*list.Element{}
	}
	s := &script{key: keyOf(r), reply: reply, fetched: time.Now()}
	if old := c.byKey[s.key]; old != nil {
		c.drop(old)
	}
	c.byKey[s.key] = c.recent.PushFront(s)
	c.bytes += s.size()
	for c.bytes > scriptBytes {
		c.drop(c.recent.Back())
	}
}

func (c *Scripts) drop(element *list.Element) {
	s := c.recent.Remove(element).(*script)
	delete(c.byKey, s.key)
	c.bytes -= s.size()
}
