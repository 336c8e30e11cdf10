package traps

import (
	"slices"
	"strings"
)

const (
	// A group is a trap after this many barren pages in a row. It takes more if the host has few URLs
	// left to spare, or if some were copies under another path, as most of a manual's next version is.
	barrenPages   = 12
	barrenInDoubt = 36
	// Each page of the group that was ever of use adds this many.
	barrenPerUse = 8
	// A part may be anything once it has had more than this many values.
	fewValues = 4
	maxLeads  = 16
	// maxPlaces bounds the parts and parameters whose values a group remembers.
	maxPlaces      = 32
	longestExample = 200
)

// A group is what the pages of similar URLs have come to.
type group struct {
	Key key `json:"key"`
	// Pages counts them all. Uses counts those that gave new text or led to some.
	Pages int `json:"pages"`
	Uses  int `json:"uses,omitempty"`
	// Texts counts those that gave new text themselves, and SinceText the pages since the last.
	Texts     int `json:"texts,omitempty"`
	SinceText int `json:"since_text,omitempty"`
	// Leads are a few links of its barren pages that have yet to be visited.
	Leads  []key  `json:"leads,omitempty"`
	Streak streak `json:"streak,omitzero"`
}

// A streak is a group's barren pages since the last that was of use.
type streak struct {
	Pages int `json:"pages"`
	// Copies says that some had no query, and the text of another URL.
	Copies bool `json:"copies,omitempty"`
	// FewestParts and Places describe their URLs. Only a URL that is like them is ever spared.
	FewestParts int     `json:"fewest_parts"`
	Places      []place `json:"places"`
	Example     string  `json:"example,omitempty"`
	Trials      trials  `json:"trials,omitzero"`
}

func (st *streak) isSparing() bool { return st.Trials.Spared > 0 }

// A place is what a streak's URLs have had in one part.
type place struct {
	Place  key    `json:"place"`
	Values sample `json:"values"`
	Stems  sample `json:"stems"`
}

// A sample holds distinct keys, up to one more than fewValues.
type sample []key

func (s sample) isVaried() bool { return len(s) > fewValues }

func (s sample) with(k key) sample {
	if s.isVaried() || slices.Contains(s, k) {
		return s
	}
	return append(s, k)
}

// admits reports that a part is one that has been seen here, or differs only as those have differed.
func (p *place) admits(part part) bool {
	if !p.Values.isVaried() {
		return slices.Contains(p.Values, part.value)
	}
	return p.Stems.isVaried() || slices.Contains(p.Stems, part.stem)
}

func (st *streak) place(k key) *place {
	for i := range st.Places {
		if st.Places[i].Place == k {
			return &st.Places[i]
		}
	}
	return nil
}

func (st *streak) add(s *shape, isCopy bool) {
	if st.Pages == 0 || len(s.parts) < st.FewestParts {
		st.FewestParts = len(s.parts)
	}
	st.Pages++
	st.Copies = st.Copies || isCopy && !strings.Contains(s.target, "?")
	if st.Pages >= barrenPages && len(s.url) <= longestExample {
		st.Example = s.url
	}
	for _, part := range s.parts {
		if st.place(part.place) == nil && len(st.Places) < maxPlaces {
			st.Places = append(st.Places, place{Place: part.place})
		}
		if p := st.place(part.place); p != nil {
			p.Values = p.Values.with(part.value)
			p.Stems = p.Stems.with(part.stem)
		}
	}
}

// resembles reports that a URL is like those of the streak. So ?id=7&do=edit says nothing of ?id=7, or of ?id=7&do=view.
func (st *streak) resembles(s *shape) bool {
	isUnlike := func(part part) bool {
		p := st.place(part.place)
		return p == nil || !p.admits(part)
	}
	return len(s.parts) >= st.FewestParts && !slices.ContainsFunc(s.parts, isUnlike)
}

// pattern writes a URL that resembles the streak, with "*" for whatever has varied.
func (st *streak) pattern(s *shape) string {
	var pattern strings.Builder
	written := 0
	for _, part := range s.parts {
		pattern.WriteString(s.target[written:part.start])
		switch p, text := st.place(part.place), s.target[part.start:part.end]; {
		case p.Stems.isVaried():
			pattern.WriteString("*")
		case p.Values.isVaried():
			pattern.WriteString(stemOf(text))
		default:
			pattern.WriteString(text)
		}
		written = part.end
	}
	return pattern.String()
}

// isTrap reports that the streak is long enough. A group that has begun to spare goes on, however few URLs are left.
func (g *group) isTrap(smallSite bool) bool {
	needed := barrenPages
	if smallSite || g.Streak.Copies {
		needed = barrenInDoubt
	}
	return g.Streak.isSparing() || g.Streak.Pages >= needed+barrenPerUse*g.Uses
}

// isMostlyUseful reports a group whose pages have mostly given text or led to some.
func (g *group) isMostlyUseful() bool { return 2*g.Uses > g.Pages }

// givesText reports that the group has given text, and not so long ago that it seems to have run out.
func (g *group) givesText() bool { return g.Texts > 0 && g.SinceText <= 2*g.Texts }

// credit notes a page that was of use, and reports whether URLs had been spared that now should not be.
func (g *group) credit() (pardoned bool) {
	pardoned = g.Streak.isSparing()
	g.Uses++
	g.Streak = streak{}
	return pardoned
}

// follow adds leads in place of the oldest.
func (g *group) follow(leads []key) {
	g.Leads = append(g.Leads, leads...)
	g.Leads = slices.Delete(g.Leads, 0, max(0, len(g.Leads)-maxLeads))
}

// takeLead reports whether the group was waiting to hear of a link, which it then no longer is.
func (g *group) takeLead(link key) bool {
	at := slices.Index(g.Leads, link)
	if at >= 0 {
		g.Leads = slices.Delete(g.Leads, at, at+1)
	}
	return at >= 0
}
