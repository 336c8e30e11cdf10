package robots

import (
	"strings"
	"sync/atomic"

	"github.com/temoto/robotstxt"
)

// sentinel starts both pattern and path, because robotstxt does not anchor a
// pattern with wildcards. Normalised text never holds it.
const sentinel = "/\x01"

// maxCompiled is the longest pattern given to robotstxt. Its regexps take time
// in pattern length times path length: 0.2 s when both are 4 KB.
const maxCompiled = 256

// Pattern is a robots.txt path pattern. It is safe for concurrent use.
type Pattern struct {
	globs [readings]*glob
}

// Compile prepares a pattern, in which "*" and a final "$" are special.
// A missing leading slash is supplied, so the empty pattern matches every path.
func Compile(pattern string) Pattern {
	if !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "*") {
		pattern = "/" + pattern
	}
	written := newGlob(pattern, asWritten)
	p := Pattern{globs: [readings]*glob{written, written}}
	if strings.Contains(pattern, "%") {
		if other := newGlob(pattern, decoded); other.text != written.text {
			p.globs[decoded] = other
		}
	}
	return p
}

// Len ranks the pattern: of two that match, the longer wins.
func (p Pattern) Len() int { return p.globs[decoded].rank }

// Match reports whether the pattern covers a path with its query, in either
// reading of its escapes. That suits a refusal; Rules weighs permissions.
func (p Pattern) Match(target string) bool {
	for how := range readings {
		if p.globs[how].match(normalise(target, how), nil) {
			return true
		}
	}
	return false
}

// glob is a pattern in one reading.
type glob struct {
	text     string // normalised, with single wildcards and without the "$"
	prefix   string // text before the first wildcard
	anchored bool
	rank     int
	matcher  atomic.Pointer[robotstxt.Group]
}

func newGlob(pattern string, how reading) *glob {
	body, anchored := strings.CutSuffix(pattern, "$")
	g := &glob{anchored: anchored, rank: len(pattern) - len(body)}
	pieces := strings.Split(body, "*")
	g.rank += len(pieces) - 1
	kept := pieces[:0]
	for i, piece := range pieces {
		last := i == len(pieces)-1
		if last && anchored {
			piece = normalise(piece, how)
		} else {
			piece = normaliseOpen(piece, how)
		}
		g.rank += len(piece)
		if piece != "" || i == 0 || last {
			kept = append(kept, piece)
		}
	}
	g.text = strings.Join(kept, "*")
	g.prefix = g.text[:len(kept[0])]
	return g
}

// match reports whether a normalised path matches. Package robotstxt decides,
// but is asked only about a path that passes mayMatch.
func (g *glob) match(path string, cacheSpace *atomic.Int64) bool {
	if !g.mayMatch(path) {
		return false
	}
	matcher := g.loadMatcher(cacheSpace)
	if matcher == nil {
		return true // the literals are all in place, which is a match
	}
	return !matcher.Test(sentinel + path)
}

// loadMatcher returns a robotstxt group that disallows only this pattern, or nil if the
// pattern is too long or is rejected. The group is kept for the next call while cacheSpace,
// in bytes, lasts. A nil cacheSpace is no limit.
func (g *glob) loadMatcher(cacheSpace *atomic.Int64) *robotstxt.Group {
	if len(g.text) > maxCompiled {
		return nil
	}
	if matcher := g.matcher.Load(); matcher != nil {
		return matcher
	}
	rule := "User-agent: *\nDisallow: " + sentinel + g.text
	if g.anchored {
		rule += "$"
	}
	data, err := robotstxt.FromString(rule + "\n")
	if err != nil {
		return nil
	}
	matcher := data.FindGroup(Everyone)
	if cacheSpace == nil || cacheSpace.Add(-int64(g.matcherSize())) >= 0 {
		g.matcher.Store(matcher)
	}
	return matcher
}

// mayMatch reports whether the path has the pattern's literal text in the right places.
//
// It bounds the cost of robotstxt, which compiles a regexp for each wildcard rule. It has
// to be exact: a file can hold thousands of rules that pass any looser filter and then
// fail to match, and one check would compile them all. BenchmarkForbids has such files.
func (g *glob) mayMatch(path string) bool {
	path, ok := strings.CutPrefix(path, g.prefix)
	if !ok {
		return false
	}
	if len(g.text) == len(g.prefix) {
		return !g.anchored || path == ""
	}
	for rest, more := g.text[len(g.prefix)+1:], true; more; {
		var piece string
		piece, rest, more = strings.Cut(rest, "*")
		if !more && g.anchored {
			return strings.HasSuffix(path, piece)
		}
		_, path, ok = strings.Cut(path, piece)
		if !ok {
			return false
		}
	}
	return true
}

// matcherSize estimates the bytes that the compiled matcher holds.
func (g *glob) matcherSize() int {
	if g.anchored || len(g.text) > len(g.prefix) {
		return 1024 + 96*len(g.text)
	}
	return 128 + len(g.text)
}
