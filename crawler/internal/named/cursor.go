package named

import (
	"fmt"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/storage"
)

// A Cursor reads one host's documents in a set. It holds no transaction between calls.
type Cursor struct {
	set   Set
	store storage.Reader
	host  string
	// starts are sorted. Every URL that is left to read begins with one of them, and follows after.
	starts []string
	after  string
}

// Cursor returns a cursor before the host's first document.
func (s Set) Cursor(store storage.Reader, host string) *Cursor {
	c := &Cursor{set: s, store: store, host: host}
	if s.coversWhole(host) {
		c.starts = []string{"http://" + host, "https://" + host}
		return c
	}
	for _, name := range s.byHost[host] {
		c.starts = append(c.starts, startsOf("http://", string(name))...)
		c.starts = append(c.starts, startsOf("https://", string(name))...)
	}
	slices.Sort(c.starts)
	return c
}

// startsOf returns the ways in which a URL under a prefix can begin. A stored URL may first differ from
// the prefix's spelling at any character of the path: by escaping it, or by an escape's digit in lower case.
func startsOf(scheme, prefix string) []string {
	starts := []string{scheme + prefix}
	for i := strings.IndexByte(prefix, '/') + 1; i < len(prefix); i++ {
		before, char := scheme+prefix[:i], prefix[i:i+1]
		starts = append(starts, fmt.Sprintf("%s%%%X", before, char), fmt.Sprintf("%s%%%x", before, char))
		inEscape := strings.Contains(prefix[i-2:i], "%")
		if lower := strings.ToLower(char); inEscape && lower != char {
			starts = append(starts, before+lower)
		}
	}
	return starts
}

// Done reports that no document is left.
func (c *Cursor) Done() bool { return len(c.starts) == 0 }

// Next reads one chunk of the store, and returns the decisions of the set's documents in it. There may be none.
func (c *Cursor) Next() (stored []storage.Page, err error) {
	pages, err := c.store.PagesAfter(max(c.after, c.justBefore(c.starts[0])))
	if err != nil {
		return nil, err
	}
	for _, p := range pages {
		if storage.HostOf(p.URL) != c.host {
			c.starts = nil
			return stored, nil
		}
		if p.Outcome == storage.Stored && c.set.Covers(p.URL) {
			stored = append(stored, p)
		}
		c.after = p.URL
	}
	if len(pages) == 0 {
		c.starts = nil
	}
	c.starts = slices.DeleteFunc(c.starts, c.hasPassed)
	return stored, nil
}

func (c *Cursor) hasPassed(start string) bool {
	return c.after > start && !strings.HasPrefix(c.after, start)
}

// justBefore returns a place among the host's URLs that those which begin with start follow closely.
func (c *Cursor) justBefore(start string) string {
	_, rest, _ := strings.Cut(start, "://")
	last := len(start) - 1
	switch rest {
	case c.host:
		return start
	case c.host + "/":
		return start[:last]
	}
	return start[:last] + string([]byte{start[last] - 1, 0xff})
}

// yieldRest yields what is left, and reports whether yield wants more.
func (c *Cursor) yieldRest(yield func(storage.Page, error) bool) bool {
	for !c.Done() {
		pages, err := c.Next()
		if err != nil {
			yield(storage.Page{}, err)
			return false
		}
		for _, p := range pages {
			if !yield(p, nil) {
				return false
			}
		}
	}
	return true
}
