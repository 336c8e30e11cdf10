package crawler

import (
	"fmt"
	"log/slog"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/seeds"
)

// seedsShown is how many seeds have their scope logged.
const seedsShown = 10

// A seedList gives the config's seeds in the form of package seeds. It is for one goroutine.
type seedList struct {
	given []Seed
	// reaches lets seeds that share a reach in the config share it afterwards too.
	reaches map[*Reach]*seeds.Reach
}

func newSeedList(given []Seed) seedList {
	return seedList{given: given, reaches: map[*Reach]*seeds.Reach{}}
}

func (l seedList) Len() int { return len(l.given) }

func (l seedList) URL(i int) string { return l.given[i].URL }

func (l seedList) Reach(i int) *seeds.Reach {
	r := l.given[i].Reach
	if l.reaches[r] == nil {
		l.reaches[r] = &seeds.Reach{
			Scope: scope.Kind(r.Scope), Include: r.Include, Exclude: r.Exclude,
			MaxDepth: r.MaxDepth, MaxPages: r.MaxPages, License: r.License,
		}
	}
	return l.reaches[r]
}

func (l seedList) logScopes(log *slog.Logger) {
	for _, s := range l.given[:min(l.Len(), seedsShown)] {
		log.Info("scope", "seed", s.URL, "covers", scope.Describe(scope.Kind(s.Reach.Scope), s.URL))
	}
	if l.Len() > seedsShown {
		log.Info(fmt.Sprintf("and %d more seeds", l.Len()-seedsShown))
	}
}
