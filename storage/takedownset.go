package storage

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A takedownSet holds the takedowns of one request.
type takedownSet map[Takedown]bool

func newTakedownSet(takedowns []Takedown) takedownSet {
	set := takedownSet{}
	for _, t := range takedowns {
		set[t] = true
	}
	return set
}

func (set takedownSet) sorted() []Takedown { return slices.Sorted(maps.Keys(set)) }

// covering returns the takedown that covers url, if the set has one.
func (set takedownSet) covering(url string) (Takedown, bool) {
	return coveredBy(url, func(t Takedown) bool { return set[t] })
}

// prefixes returns the starts of all the keys of decisions and seen URLs that the takedowns
// can cover. They are in order, and none starts with another.
func (set takedownSet) prefixes(s *Store) (prefixes [][]byte, err error) {
	wildcard := false
	for t := range set {
		host := HostOf("http://" + string(t))
		switch {
		case strings.HasPrefix(host, "*."):
			wildcard = true
		case host == string(t):
			prefixes = append(prefixes, hostPrefix(host))
		default:
			err := s.view(func(v *view) { prefixes = append(prefixes, spellingsIn(v, host, string(t)[len(host):])...) })
			if err != nil {
				return nil, err
			}
		}
	}
	if wildcard {
		for h, err := range Hosts(s) {
			if err != nil {
				return nil, err
			}
			if _, covered := set.covering("http://" + h.Name + "/"); covered {
				prefixes = append(prefixes, hostPrefix(h.Name))
			}
		}
	}
	slices.SortFunc(prefixes, bytes.Compare)
	var outermost [][]byte
	for _, prefix := range prefixes {
		if len(outermost) == 0 || !bytes.HasPrefix(prefix, outermost[len(outermost)-1]) {
			outermost = append(outermost, prefix)
		}
	}
	return outermost, nil
}

// spellingsIn returns each way in which the store's keys spell a host's port and path.
// Any character may be escaped, so it follows the keys one character at a time.
func spellingsIn(v *view, host, path string) [][]byte {
	isUsed := func(prefix []byte) bool { return v.bucket(seenBucket).Has(prefix) || v.bucket(pageBucket).Has(prefix) }
	prefixes := [][]byte{urlKey("http://" + host), urlKey("https://" + host)}
	for i := 0; i < len(path) && len(prefixes) > 0; i++ {
		var longer [][]byte
		for _, way := range waysToWrite(path, i) {
			for _, prefix := range prefixes {
				if candidate := slices.Concat(prefix, []byte(way)); isUsed(candidate) {
					longer = append(longer, candidate)
				}
			}
		}
		prefixes = longer
	}
	return prefixes
}

// waysToWrite returns all that [spelling] could have made one character of.
func waysToWrite(path string, at int) []string {
	char := path[at : at+1]
	ways := []string{char, fmt.Sprintf("%%%02X", path[at]), fmt.Sprintf("%%%02x", path[at])}
	if inEscape := strings.Contains(path[max(0, at-2):at], "%"); inEscape {
		ways = append(ways, strings.ToLower(char))
	}
	slices.Sort(ways)
	return slices.Compact(ways)
}
