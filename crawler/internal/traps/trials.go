package traps

import "slices"

const (
	// Between two trials, a trap spares this many URLs for each barren page. The trials so grow ever rarer, and an endless trap ends.
	sparedPerBarren = 2
	// maxSpread bounds the spared URLs that a trap keeps in mind, beside the last.
	maxSpread = 3
)

// trials chooses the URLs of a trap that are requested all the same, in case it is none.
type trials struct {
	// Spared counts the URLs that have been spared, and SinceTrial those since the last trial.
	Spared     int `json:"spared"`
	SinceTrial int `json:"since_trial,omitempty"`
	// Spread has every Stride-th spared URL.
	Spread []key `json:"spread,omitempty"`
	Stride int   `json:"stride,omitempty"`
	Last   key   `json:"last"`
	// Reconsidered is what Spared was when the host last ran out of URLs.
	Reconsidered int `json:"reconsidered,omitempty"`
	// Chosen has the latest URLs to be tried. It outlasts the host's stay in memory, which may end before their turn.
	Chosen []key `json:"chosen,omitempty"`
}

// choose reports that a URL of a trap with that many barren pages is to be tried. Otherwise it counts as spared.
func (tr *trials) choose(url key, barren int) bool {
	if tr.SinceTrial >= sparedPerBarren*barren {
		tr.SinceTrial = 0
		tr.Chosen = append(tr.Chosen, url)
		tr.Chosen = slices.Delete(tr.Chosen, 0, max(0, len(tr.Chosen)-2*maxSpread))
		return true
	}
	tr.SinceTrial++
	tr.Spared++
	tr.Last = url
	tr.Stride = max(tr.Stride, 1)
	if tr.Spared%tr.Stride == 0 {
		tr.Spread = append(tr.Spread, url)
	}
	if len(tr.Spread) > maxSpread {
		tr.thinSpread()
	}
	return false
}

func (tr *trials) thinSpread() {
	var kept []key
	for i := 1; i < len(tr.Spread); i += 2 {
		kept = append(kept, tr.Spread[i])
	}
	tr.Spread = kept
	tr.Stride *= 2
}

// reconsider chooses a few of the URLs that have been spared, and reports whether it has.
// It does so again only when twice as many have been spared, or an endless trap would never end.
func (tr *trials) reconsider() bool {
	if tr.Spared <= 2*tr.Reconsidered {
		return false
	}
	tr.Reconsidered = tr.Spared
	tr.Chosen = append(slices.Clone(tr.Spread), tr.Last)
	return true
}
