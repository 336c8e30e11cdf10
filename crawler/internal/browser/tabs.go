package browser

import (
	"slices"
	"sync"

	"github.com/chromedp/cdproto/target"
)

// tabs are the open tabs of an instance. They are few, and safe for concurrent use.
type tabs struct {
	mu   sync.Mutex
	open []*tab
}

func (ts *tabs) add(t *tab) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.open = append(ts.open, t)
}

func (ts *tabs) remove(t *tab) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.open = slices.DeleteFunc(ts.open, func(other *tab) bool { return other == t })
}

func (ts *tabs) isEmpty() bool {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return len(ts.open) == 0
}

func (ts *tabs) withTarget(id target.ID) *tab {
	return ts.find(func(t *tab) bool { return t.address.target == id })
}

func (ts *tabs) withSession(id target.SessionID) *tab {
	return ts.find(func(t *tab) bool { return t.address.session == id })
}

func (ts *tabs) find(wanted func(*tab) bool) *tab {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if i := slices.IndexFunc(ts.open, wanted); i >= 0 {
		return ts.open[i]
	}
	return nil
}
