package robots

import (
	"cmp"
	"slices"
	"sync/atomic"
)

// maxCachedBytes bounds the bytes of compiled matchers that one Rules keeps.
// Past it, a matcher is compiled for each use.
const maxCachedBytes = 128 << 10

// Rules is a set of Allow and Disallow lines. It is safe for concurrent use.
type Rules struct {
	lines      []Line
	ranked     [readings][]rule // the first match wins
	escapes    bool             // whether the readings differ
	guessed    *Rules           // the Guessed lines, kept apart so that their Allow cannot lift another line's Disallow
	size       int
	cacheSpace atomic.Int64 // the bytes that are left for keeping compiled matchers
}

type rule struct {
	glob  *glob
	line  int32
	allow bool
}

// NewRules compiles the Allow and Disallow lines among lines.
// One with an empty pattern says nothing.
func NewRules(lines []Line) *Rules {
	isGuessed := func(l Line) bool { return l.Guessed }
	if !slices.ContainsFunc(lines, isGuessed) {
		return compile(lines)
	}
	r := compile(slices.DeleteFunc(slices.Clone(lines), isGuessed))
	r.guessed = compile(slices.DeleteFunc(slices.Clone(lines), func(l Line) bool { return !l.Guessed }))
	r.size += r.guessed.size
	return r
}

func compile(lines []Line) *Rules {
	r := &Rules{lines: lines, size: 128 + 64*cap(lines)}
	r.cacheSpace.Store(maxCachedBytes)
	matchers := 0
	for i, line := range lines {
		if !line.Key.isRule() || line.Value == "" {
			continue
		}
		globs := Compile(line.Value).globs
		for how, g := range globs {
			r.ranked[how] = append(r.ranked[how], rule{glob: g, line: int32(i), allow: line.Key == Allow})
			r.size += 20
			if how == 0 || g != globs[0] {
				r.size += 64 + len(g.text)
				matchers += g.matcherSize()
			}
		}
		r.escapes = r.escapes || globs[asWritten] != globs[decoded]
	}
	r.size += min(matchers, maxCachedBytes)
	for _, ranked := range r.ranked {
		slices.SortFunc(ranked, byPrecedence)
	}
	return r
}

// RFC 9309 §2.2.2: the longest pattern wins, and Allow wins a tie.
func byPrecedence(a, b rule) int {
	switch {
	case a.glob.rank != b.glob.rank:
		return cmp.Compare(b.glob.rank, a.glob.rank)
	case a.allow == b.allow:
		return cmp.Compare(a.line, b.line)
	case a.allow:
		return -1
	default:
		return 1
	}
}

// Forbids returns the Disallow line, if any, that decides a path with its
// query. The path must be allowed in both readings of its escapes.
func (r *Rules) Forbids(target string) (Line, bool) {
	if r.guessed != nil {
		if line, ok := r.guessed.Forbids(target); ok {
			return line, true
		}
	}
	if len(r.ranked[asWritten]) == 0 {
		return Line{}, false
	}
	written := normalise(target, asWritten)
	if line, ok := r.forbids(written, asWritten); ok {
		return line, true
	}
	if path := normalise(target, decoded); path != written || r.escapes {
		return r.forbids(path, decoded)
	}
	return Line{}, false
}

func (r *Rules) forbids(path string, how reading) (Line, bool) {
	for _, rule := range r.ranked[how] {
		if rule.glob.match(path, &r.cacheSpace) {
			if rule.allow {
				break
			}
			return r.lines[rule.line], true
		}
	}
	return Line{}, false
}

// Size estimates the most bytes of memory the Rules will hold, beyond their File's.
func (r *Rules) Size() int { return r.size }
