package policy

import (
	"slices"
	"time"

	"github.com/heedbot/heedbot/policy/internal/directive"
)

// An aspect is one thing that directives rule on.
type aspect uint8

const (
	index aspect = iota
	follow
	archive
	snippet
	expiry
	aspects
)

var aspectSignal = [aspects]Signal{SignalDirectives, SignalDirectives, SignalNoArchive, SignalNoSnippet, SignalDirectives}

// directives gives each value's effect. A new directive is a new row.
var directives = map[string]struct {
	on        []aspect
	restricts bool
}{
	"index":             {[]aspect{index}, false},
	"noindex":           {[]aspect{index}, true},
	"nocontent":         {[]aspect{index}, true},
	"follow":            {[]aspect{follow}, false},
	"nofollow":          {[]aspect{follow}, true},
	"unapproved":        {[]aspect{follow}, true},
	"untrusted":         {[]aspect{follow}, true},
	"ugc":               {[]aspect{follow}, true},
	"sponsored":         {[]aspect{follow}, true},
	"archive":           {[]aspect{archive}, false},
	"noarchive":         {[]aspect{archive}, true},
	"nocache":           {[]aspect{archive}, true},
	"snippet":           {[]aspect{snippet}, false},
	"nosnippet":         {[]aspect{snippet}, true},
	"all":               {[]aspect{index, follow}, false},
	"none":              {[]aspect{index, follow}, true},
	"ignore":            {[]aspect{index, follow}, true},
	"skip":              {[]aspect{index, follow}, true},
	"unavailable_after": {[]aspect{expiry}, true},
	"noodp":             {},
	"noydir":            {},
}

func isDirective(name string) bool {
	_, ok := directives[name]
	return ok
}

func parseValues(list string) []directive.Value { return directive.Parse(list, isDirective) }

// A Ruling is the rule that decides one matter, and those that it overrode.
type Ruling struct {
	Reason
	// Restricts is false for a rule that permits, such as index.
	Restricts bool
	Overrode  []Reason
}

type ruling struct {
	Ruling
	// weight orders rules within a level: in robots.txt, it is the length of the path.
	weight int
	until  time.Time // the date of an unavailable_after
}

// A cascade holds the ruling on each aspect, or nil where there is none.
//
// Directives come in five levels, and each overrides those before it: (1) robots.txt, (2) the
// sitemap, (3) the page's headers and meta tags, (4) elements, and (5) a link's rel and rev.
// The method add builds one level, and overriddenBy combines it with the next.
type cascade [aspects]*ruling

// A source is one place where directives are written.
type source struct {
	where, rule string
	weight      int
	// sloppy says that the source is malformed or misplaced, so that it can restrict but not permit.
	sloppy bool
}

// add puts values into one level of the cascade, and reports whether it could read them all.
func (c *cascade) add(p *Policy, from source, values ...directive.Value) (ok bool) {
	ok = true
	for _, v := range values {
		if v.Name == "max-snippet" && v.Arg != "" && isZero(v.Arg) {
			v = directive.Value{Name: "nosnippet"}
		}
		effect := directives[v.Name]
		for _, a := range effect.on {
			r := &ruling{Ruling: Ruling{Reason: Reason{aspectSignal[a], from.where, printable(from.rule)}, Restricts: effect.restricts}, weight: from.weight}
			if a == expiry {
				r.until, _ = directive.Date(v.Arg)
				if r.until.IsZero() {
					ok = false
					continue
				}
			}
			mayPermit := !from.sloppy && v.Arg == ""
			if p.heeds(r.Signal) && (r.Restricts || mayPermit) {
				c.addRuling(a, r)
			}
		}
	}
	return ok
}

func isZero(number string) bool {
	for _, c := range number {
		if c != '0' && c != '.' {
			return false
		}
	}
	return true
}

// beats reports whether r wins over another ruling of the same level. The greater
// weight wins; then a restriction wins over a permission; then the earlier date wins.
func (r *ruling) beats(other *ruling) bool {
	if r.weight != other.weight {
		return r.weight > other.weight
	}
	return r.Restricts && !other.Restricts || r.until.Before(other.until)
}

// addRuling adds a ruling to one level. If the aspect already has one, the winner of the two stays.
func (c *cascade) addRuling(a aspect, r *ruling) {
	old := c[a]
	switch {
	case old == nil:
		c[a] = r
	case r.beats(old):
		c[a] = r.overriding(old)
	default:
		c[a] = old.overriding(r)
	}
}

// overriding returns r with old among the rules that it overrode, if they differ.
func (r *ruling) overriding(old *ruling) *ruling {
	const remembered = 8
	if old == nil || old.Restricts == r.Restricts && old.until.Equal(r.until) || len(r.Overrode) >= remembered {
		return r
	}
	both := *r
	inherited := old.Overrode[:min(len(old.Overrode), remembered)]
	both.Overrode = slices.Concat(r.Overrode, []Reason{old.Reason}, inherited)
	return &both
}

// overriddenBy returns c with each ruling replaced by that of the next level, where that has one.
func (c cascade) overriddenBy(lower cascade) cascade {
	for a, r := range lower {
		if r != nil {
			c[a] = r.overriding(c[a])
		}
	}
	return c
}

// cleared returns c with every restriction lifted by an empty value.
func (c cascade) cleared(from source) (lifted cascade) {
	for a, r := range c {
		if r != nil && r.Restricts {
			lifted[a] = (&ruling{Ruling: Ruling{Reason: Reason{r.Signal, from.where, from.rule}}}).overriding(r)
		}
	}
	return lifted
}

func (c cascade) restricts(a aspect) bool { return c[a] != nil && c[a].Restricts }

// withholds returns the first ruling that keeps text out, or nil.
func (c cascade) withholds() *ruling {
	for _, a := range []aspect{index, archive, snippet} {
		if c.restricts(a) {
			return c[a]
		}
	}
	return nil
}

// expires returns the unavailable_after date, or zero.
func (c cascade) expires() time.Time {
	if c[expiry] == nil {
		return time.Time{}
	}
	return c[expiry].until
}

// apply puts a page's cascade into its verdict, as of now.
func (c cascade) apply(v *Verdict, now time.Time) {
	// The first reason is taken for the cause of a refusal, so follow comes last.
	for _, a := range []aspect{index, archive, snippet, expiry, follow} {
		if !c.restricts(a) || a == expiry && now.Before(c[a].until) {
			continue
		}
		if a == follow {
			v.addReason(c[a].Reason)
			v.Follow = false
		} else {
			v.refuse(c[a].Reason)
		}
	}
}
