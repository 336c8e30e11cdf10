package crawler

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

const (
	// namesKept bounds the traps or hosts that a run counts by name, and namesShown those that its advice names.
	namesKept   = 1024
	namesShown  = 3
	longestName = 120
)

// findings are what a run has noticed for its advice. Any goroutine may add to them.
type findings struct {
	mu      sync.Mutex
	traps   tally
	bounces tally
}

// spared counts a URL of a trap, which is named by its host and pattern.
func (f *findings) spared(trap string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.traps.add(trap)
}

// bounced counts a URL that a host would serve only with a cookie.
func (f *findings) bounced(host string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.bounces.add(host)
}

// advice puts the findings in whole sentences.
func (f *findings) advice() (advice []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.traps) > 0 {
		advice = append(advice, "URLs whose shape kept giving no new text were skipped as traps, most of all "+f.traps.largest()+
			". To request them, set skip_traps: false.")
	}
	if len(f.bounces) > 0 {
		advice = append(advice, "These hosts set a cookie and redirect in a circle until it is sent back, which heedbot never does: "+f.bounces.largest()+
			". Only their owners can let a crawler in.")
	}
	return advice
}

// A tally counts by name. When it is full it forgets its smaller half.
type tally map[string]int

func (t *tally) add(name string) {
	if *t == nil {
		*t = tally{}
	}
	if len(name) > longestName {
		name = name[:longestName] + "…"
	}
	if len(*t) >= namesKept {
		for _, small := range t.ranked()[namesKept/2:] {
			delete(*t, small)
		}
	}
	(*t)[name]++
}

func (t *tally) ranked() []string {
	return slices.SortedFunc(maps.Keys(*t), func(a, b string) int { return cmp.Or((*t)[b]-(*t)[a], cmp.Compare(a, b)) })
}

func (t *tally) largest() string {
	var names []string
	for _, name := range t.ranked()[:min(len(*t), namesShown)] {
		names = append(names, fmt.Sprintf("%s (%d)", name, (*t)[name]))
	}
	return strings.Join(names, ", ")
}
