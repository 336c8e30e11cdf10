package seeds

import "sync"

// Limits holds the page limits: of the crawl, of each host and of each seed.
//
// The crawl's limit is shared among the seeds. Each may request up to the same
// share, and what some leave unused is shared out again among the rest.
type Limits struct {
	table *Table
	// total and perHost are 0 for no limit.
	total, perHost int

	mu          sync.Mutex
	used, share int
	// shareBinds says that a seed has been held back by its share alone.
	shareBinds bool
	reached    bool
}

// NewLimits returns the limits for a table's seeds, in a crawl that has requested used pages so far.
func NewLimits(table *Table, total, perHost, used int) *Limits {
	count := max(1, len(table.index))
	return &Limits{table: table, total: total, perHost: perHost, used: used, share: 1 + (total-1)/count}
}

// Reached reports that a limit has held a page back.
func (l *Limits) Reached() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.reached
}

// ShareOut grows the seeds' share, and reports whether that can help any of them.
// Call it when nothing else is left to do.
func (l *Limits) ShareOut() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.shareBinds {
		return false
	}
	l.shareBinds = false
	if l.used >= l.total {
		l.reached = true
		return false
	}
	full := 0
	for i := range l.table.byID {
		if s := &l.table.byID[i]; s.Reach != nil && int(s.requested) >= l.share {
			full++
		}
	}
	l.share += max(1, (l.total-l.used)/max(1, full))
	return true
}

// allows is called with the lock held. A seed that is nil has no limit of its own.
func (l *Limits) allows(s *Seed, ofHost int) bool {
	seedIsFull := s != nil && atLimit(int(s.requested), s.Reach.MaxPages)
	if seedIsFull || atLimit(ofHost, l.perHost) || atLimit(l.used, l.total) {
		l.reached = true
		return false
	}
	if s != nil && l.total > 0 && int(s.requested) >= l.share {
		l.shareBinds = true
		return false
	}
	return true
}

func atLimit(count, limit int) bool { return limit > 0 && count >= limit }

// An Allowance is the limits as they stand for one host. It is for one goroutine at a time.
type Allowance struct {
	limits    *Limits
	requested int
}

// ForHost returns the allowance of a host of which that many pages have been requested.
func (l *Limits) ForHost(requested int) *Allowance {
	return &Allowance{limits: l, requested: requested}
}

// Allows reports that another page may be requested under the seed, which may be nil.
func (a *Allowance) Allows(s *Seed) bool {
	a.limits.mu.Lock()
	defer a.limits.mu.Unlock()
	return a.limits.allows(s, a.requested)
}

// Take counts a page against every limit, or reports false if one forbids it.
func (a *Allowance) Take(s *Seed) bool {
	a.limits.mu.Lock()
	defer a.limits.mu.Unlock()
	if !a.limits.allows(s, a.requested) {
		return false
	}
	s.requested++
	a.requested++
	a.limits.used++
	return true
}
