package crawler

import (
	"cmp"
	"fmt"
	"log/slog"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/policy/pattern"
)

// seedsShown is how many seeds have their scope logged.
const seedsShown = 10

// Covers reports whether a canonical URL lies in the seed's scope, whatever its patterns and depth say.
func (s Seed) Covers(url string) bool { return scope.Covers(scope.Kind(s.Reach.Scope), s.URL, url) }

// A seedList gives the config's seeds in the form of package seeds. It is for one goroutine.
type seedList struct {
	given []Seed
	// reaches lets seeds that share a reach in the config share it afterwards too.
	reaches map[*Reach]*seeds.Reach
	// These have each list compiled once, since many reaches may inherit the same one.
	patterns   map[string]pattern.List
	selections map[string]*policy.Selection
}

func newSeedList(given []Seed) seedList {
	return seedList{
		given: given, reaches: map[*Reach]*seeds.Reach{},
		patterns: map[string]pattern.List{}, selections: map[string]*policy.Selection{},
	}
}

func (l seedList) Len() int { return len(l.given) }

func (l seedList) URL(i int) string { return l.given[i].URL }

// Reach is only for a list that passes check.
func (l seedList) Reach(i int) *seeds.Reach {
	reach, _ := l.compile(l.given[i].Reach)
	return reach
}

// check returns the first fault in the seeds' patterns and selectors. Every seed must have a reach.
func (l seedList) check() error {
	for _, seed := range l.given {
		if _, err := l.compile(seed.Reach); err != nil {
			return fmt.Errorf("the seed %q: %w", seed.URL, err)
		}
	}
	return nil
}

func (l seedList) compile(r *Reach) (*seeds.Reach, error) {
	if reach := l.reaches[r]; reach != nil {
		return reach, nil
	}
	include, includeErr := l.compilePatterns(r.Include)
	exclude, excludeErr := l.compilePatterns(r.Exclude)
	store, storeErr := l.compilePatterns(r.Store)
	selection, selectionErr := l.compileSelection(r.Keep, r.Drop)
	if err := cmp.Or(includeErr, excludeErr, storeErr, selectionErr, r.Render.check()); err != nil {
		return nil, err
	}
	l.reaches[r] = &seeds.Reach{
		Scope: scope.Kind(r.Scope), Include: include, Exclude: exclude, Store: store,
		MaxDepth: r.MaxDepth, MaxPages: r.MaxPages, License: r.License, Selection: selection, Render: renderModes[r.Render],
	}
	return l.reaches[r], nil
}

func (l seedList) compilePatterns(written []string) (patterns pattern.List, err error) {
	key := fmt.Sprintf("%q", written)
	if l.patterns[key] == nil {
		l.patterns[key], err = pattern.Compile(written...)
	}
	return l.patterns[key], err
}

func (l seedList) compileSelection(keep, drop []string) (selection *policy.Selection, err error) {
	key := fmt.Sprintf("%q%q", keep, drop)
	if l.selections[key] == nil {
		l.selections[key], err = policy.NewSelection(keep, drop)
	}
	return l.selections[key], err
}

func (l seedList) logScopes(log *slog.Logger) {
	for _, s := range l.given[:min(l.Len(), seedsShown)] {
		log.Info("scope", "seed", s.URL, "covers", scope.Describe(scope.Kind(s.Reach.Scope), s.URL))
	}
	if l.Len() > seedsShown {
		log.Info(fmt.Sprintf("and %d more seeds", l.Len()-seedsShown))
	}
}
