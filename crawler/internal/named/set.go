// Package named finds the stored documents of the hosts and URL prefixes that
// an operator has named. It reads little else of the store.
package named

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/storage"
)

// A Set is some hosts and URL prefixes. One without any covers everything. Any goroutine may use it.
type Set struct {
	byHost    map[string][]storage.Takedown
	wildcards []storage.Takedown
}

// NewSet returns the set of those names.
func NewSet(names ...storage.Takedown) Set {
	s := Set{byHost: map[string][]storage.Takedown{}}
	for _, name := range names {
		if strings.HasPrefix(string(name), "*.") {
			s.wildcards = append(s.wildcards, name)
			continue
		}
		host := storage.HostOf("http://" + string(name))
		s.byHost[host] = append(s.byHost[host], name)
	}
	return s
}

func (s Set) isEverything() bool { return len(s.byHost)+len(s.wildcards) == 0 }

// Covers reports whether a canonical URL is in the set.
func (s Set) Covers(url string) bool {
	return s.isEverything() || anyCovers(s.byHost[storage.HostOf(url)], url) || anyCovers(s.wildcards, url)
}

func anyCovers(names []storage.Takedown, url string) bool {
	return slices.ContainsFunc(names, func(name storage.Takedown) bool { return name.Covers(url) })
}

// coversWhole reports that every URL of a host is in the set.
func (s Set) coversWhole(host string) bool {
	return s.isEverything() || slices.Contains(s.byHost[host], storage.Takedown(host)) || anyCovers(s.wildcards, "http://"+host+"/")
}

// Hosts returns, in order, the hosts that may have documents in the set.
func (s Set) Hosts(store storage.Reader) ([]string, error) {
	hosts := slices.Collect(maps.Keys(s.byHost))
	if s.isEverything() || len(s.wildcards) > 0 {
		for h, err := range storage.Hosts(store) {
			if err != nil {
				return nil, err
			}
			if h.Stored > 0 && s.coversWhole(h.Name) {
				hosts = append(hosts, h.Name)
			}
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts), nil
}

// Stored yields the decision of each document in the set, in order of host and URL.
func (s Set) Stored(store storage.Reader) iter.Seq2[storage.Page, error] {
	if s.isEverything() {
		return allStored(store)
	}
	return func(yield func(storage.Page, error) bool) {
		hosts, err := s.Hosts(store)
		if err != nil {
			yield(storage.Page{}, err)
			return
		}
		for _, host := range hosts {
			if !s.Cursor(store, host).yieldRest(yield) {
				return
			}
		}
	}
}

// allStored needs no seek for each host, which would read most pages of small hosts many times.
func allStored(store storage.Reader) iter.Seq2[storage.Page, error] {
	return func(yield func(storage.Page, error) bool) {
		for p, err := range storage.Pages(store) {
			wanted := err != nil || p.Outcome == storage.Stored
			if wanted && !yield(p, err) {
				return
			}
		}
	}
}
