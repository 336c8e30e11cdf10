package crawler

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
)

// fingerprint names the settings that can overturn an earlier decision.
//
// Stores keep it with each host, and a run reviews every host that has another.
// It must therefore stay the same from release to release. Write a new setting
// into it only when that setting is not at its default.
func fingerprint(cfg *Config, list seedList, asksAgain bool) string {
	p := &cfg.Policy
	rules := fmt.Sprintf("{%s %v %t %v %v %s %s}",
		p.Agent, p.Disable, p.FollowExcludedLinks, p.DenyHosts, p.AICrawlers, p.Content, p.Format)

	sum := sha256.New()
	fmt.Fprintf(sum, "%t %t %q %q", asksAgain, cfg.Sitemaps, cfg.StripParams, rules)
	if p.Links || p.Images {
		fmt.Fprintf(sum, "links %t images %t", p.Links, p.Images)
	}
	_, _ = io.WriteString(sum, textChoices(&Reach{Keep: cfg.Keep, Drop: cfg.Drop}))
	if !cfg.SkipTraps {
		_, _ = io.WriteString(sum, "enter traps")
	}
	if cfg.PDF {
		_, _ = io.WriteString(sum, "pdf")
	}
	for i := range list.Len() {
		if i == 0 || list.Reach(i) != list.Reach(i-1) {
			_, _ = io.WriteString(sum, list.Reach(i).Note())
			_, _ = io.WriteString(sum, textChoices(list.given[i].Reach))
		}
		_, _ = io.WriteString(sum, list.URL(i))
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
}

// textChoices names the settings by which a reach chooses pages and their parts. It is empty if there are none.
func textChoices(r *Reach) (choices string) {
	if len(r.Store)+len(r.Keep)+len(r.Drop) > 0 {
		choices = fmt.Sprintf("store %q keep %q drop %q", r.Store, r.Keep, r.Drop)
	}
	if r.Render.IsOn() {
		choices += "render " + string(r.Render)
	}
	return choices
}

// trapSettings names the settings under which a page gives text and links, or does not. What has
// been learnt of traps under others is dropped. Adding a seed like the rest does not change it.
func trapSettings(cfg *Config, list seedList) string {
	p := &cfg.Policy
	reaches := map[string]bool{}
	for i := range list.Len() {
		if i == 0 || list.Reach(i) != list.Reach(i-1) {
			reaches[list.Reach(i).Note()+textChoices(list.given[i].Reach)] = true
		}
	}
	sum := sha256.New()
	fmt.Fprintln(sum, p.Agent, p.Disable, p.FollowExcludedLinks, p.Content, slices.Sorted(maps.Keys(reaches)))
	if cfg.PDF {
		_, _ = io.WriteString(sum, "pdf")
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
}
