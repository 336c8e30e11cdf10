package seeds

import (
	"fmt"
	"slices"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/policy/pattern"
)

// A Reach bounds what is crawled from a seed. Many seeds may share one.
type Reach struct {
	Scope                   scope.Kind
	Include, Exclude, Store pattern.List
	MaxDepth, MaxPages      int
	License                 string
	// Selection may be nil.
	Selection *policy.Selection
	Render    visit.RenderMode
}

var narrowestFirst = []scope.Kind{scope.Page, scope.Prefix, scope.Host, scope.Domain, scope.Any}

// Note returns the short form in which the store keeps a reach: the rank of
// its scope, its depth, and a hash of its patterns that is 0 if it has none.
func (r *Reach) Note() string {
	var patterns uint32
	if len(r.Include)+len(r.Exclude) > 0 {
		patterns = hash(fmt.Sprintf("%q%q", r.Include, r.Exclude))
	}
	return fmt.Sprint(slices.Index(narrowestFirst, r.Scope), r.MaxDepth, patterns)
}

// Widens reports whether the reach noted as after may take in a URL that the one noted as before did not.
func Widens(before, after string) bool {
	if before == after {
		return false
	}
	was, is := readNote(before), readNote(after)
	patternsLifted := was.patterns != 0 && was.patterns != is.patterns
	return is.scope > was.scope || is.depth > was.depth || patternsLifted
}

type note struct{ scope, depth, patterns int64 }

func readNote(text string) (n note) {
	_, _ = fmt.Sscan(text, &n.scope, &n.depth, &n.patterns) // Only Note writes it.
	return n
}

// followsLinks reports that the reach takes in more than the seed itself.
func (r *Reach) followsLinks() bool { return r.Scope != scope.Page && r.MaxDepth > 0 }

// allows applies the depth and the patterns. A seed itself need not match Include.
func (r *Reach) allows(url string, depth int) bool {
	if depth > r.MaxDepth || r.Exclude.Match(url) {
		return false
	}
	return depth == 0 || len(r.Include) == 0 || r.Include.Match(url)
}
