package crawler

import (
	"slices"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/crawler/internal/sitefiles"
	"github.com/heedbot/heedbot/crawler/internal/sitemap"
	"github.com/heedbot/heedbot/storage"
)

// sitemaps drives the sitemap pass of each of one host's origins.
type sitemaps struct {
	*services
	pace      *pace.Host
	recorder  *recorder
	requester *requester
	files     *siteFiles
	allowance *seeds.Allowance

	// passes are by origin.
	passes map[string]*sitemap.Pass
	// mapped says that the store has sitemaps of this host.
	mapped bool
}

// load takes up the passes where they were left.
func (s *sitemaps) load(record *storage.Host) error {
	s.passes = map[string]*sitemap.Pass{}
	s.mapped = record.Mapped
	if !s.mapped {
		return nil
	}
	saved, err := s.store.Sitemaps(record.Name)
	if err != nil {
		return err
	}
	// A run that finds a host finished begins its passes anew, since that is how it learns of new pages.
	var staleBefore time.Time
	if record.Queued == 0 || s.mode.asksAgain() {
		staleBefore = s.started
	}
	for origin, pass := range sitemap.Resume(saved, s.settings, staleBefore) {
		root, err := s.store.Lookup(origin + "/")
		if err != nil {
			return err
		}
		if root.Forgotten == nil {
			s.passes[origin] = pass
		}
	}
	return nil
}

// passOf returns the pass of a task's origin. If that has had none, one becomes due.
func (s *sitemaps) passOf(t *task) *sitemap.Pass {
	origin := t.origin.Name()
	if s.passes[origin] == nil {
		s.passes[origin] = sitemap.NewPass(origin, t.seedID(), t.Depth+1, s.settings)
	}
	return s.passes[origin]
}

// isReading reports that a sitemap of url's origin is on its way.
func (s *sitemaps) isReading(url string) bool {
	pass := s.passes[scope.Origin(url)]
	return pass != nil && pass.Reading()
}

// goFirst reports whether a page has to wait for a sitemap, and sends for it.
func (s *sitemaps) goFirst(t *task) bool {
	pass := s.passOf(t)
	pass.Expire()
	if pass.Due() {
		s.begin(pass, t.origin)
	}
	if pass.AtFirstFiles() || !pass.PagesTurn() && s.limitsAllow(pass) {
		s.readNext(pass)
	}
	return pass.Reading()
}

// readAfresh is goFirst for a page that waits for a whole pass, begun no earlier than since.
// Any file may have a new rule for it, so no page limit holds the pass back.
func (s *sitemaps) readAfresh(t *task, since time.Time) bool {
	pass := s.passOf(t)
	pass.ExpireBefore(since)
	if pass.Due() {
		s.begin(pass, t.origin)
	}
	s.readNext(pass)
	return pass.Reading()
}

// goOnAlone is for a host that has no page to fetch. It reports whether a page limit holds a pass back.
func (s *sitemaps) goOnAlone() (limited bool) {
	for name, pass := range s.passes {
		if !pass.HasWork() {
			continue
		}
		if !s.limitsAllow(pass) {
			limited = true
			continue
		}
		if s.pace.Barred() || !s.policy.Site().Allows(name+"/") {
			continue
		}
		if pass.Due() {
			origin := s.files.cache.Origin(name + "/")
			if !s.files.obtainRobots(origin) {
				continue
			}
			s.begin(pass, origin)
		}
		s.readNext(pass)
	}
	return limited
}

// limitsAllow reports that no page limit stands in the way of what a pass would add.
// A run that takes no new pages reads sitemaps for their rules, whatever the limits.
func (s *sitemaps) limitsAllow(pass *sitemap.Pass) bool {
	return !s.mode.takes(storage.ClassNew) || s.allowance.Allows(s.seeds.Get(pass.Seed()))
}

func (s *sitemaps) begin(pass *sitemap.Pass, origin *sitefiles.Origin) {
	var given []string
	for _, file := range pass.Given() {
		if s.seeds.Get(file.Seed) != nil {
			given = append(given, file.URL)
		}
	}
	named := origin.Site().Sitemaps()
	if !s.cfg.Sitemaps {
		// Seeds are read all the same, and speak for more if robots.txt names them too.
		named = slices.DeleteFunc(named, func(url string) bool { return !slices.Contains(given, url) })
	}
	s.save(pass.Begin(given, named))
}

func (s *sitemaps) readNext(pass *sitemap.Pass) {
	file := pass.Next()
	if file == nil {
		return
	}
	// The rates come from the last robots.txt, even an expired one, and so do the Clean-param rules.
	lastRobots := s.files.cache.Origin(file.Origin + "/").Rates()
	reader := &sitemapReader{services: s.services, file: *file, site: lastRobots}
	s.requester.ask(&request{kind: forSitemap, url: file.URL, reader: reader}, func(h *host, got delivery) {
		reading := &reader.reading
		if !reading.Started() {
			reading.Problem = got.problem
		}
		s.save(pass.Finish(file, reading))
		s.warn(file.URL, reading)
		h.queue.putAllBack()
	})
}

// readerFor returns the reader that takes a seed's body, should it be a sitemap or feed.
func (s *sitemaps) readerFor(t *task) *sitemapReader {
	site := t.origin.Site()
	robotsLeadsHere := s.passOf(t).Released(t.URL) || slices.Contains(site.Sitemaps(), t.URL)
	file := storage.Sitemap{Origin: t.origin.Name(), URL: t.URL, Given: true, Confined: !robotsLeadsHere, Seed: t.seedID(), Depth: 1}
	reader := &sitemapReader{services: s.services, file: file, site: site}
	if t.widensAsFeed() {
		reader.widens = t.seed
	}
	return reader
}

// addSeed makes a seed that has turned out to be a sitemap or feed one of its origin's sitemaps.
func (s *sitemaps) addSeed(t *task, reading *sitemap.Reading) {
	s.save(s.passOf(t).AddSeed(reading))
	s.warn(t.URL, reading)
}

// followAnchor is told each successor, which may be nil. If that has widened
// a seed's scope, the operator hears of it, and the sitemaps there are read again.
func (s *sitemaps) followAnchor(next *seeds.Successor) {
	if next == nil || next.Anchor == nil {
		return
	}
	seed, url := next.Anchor.Seed, next.Anchor.URL
	if len(s.cfg.Seeds) <= seedsShown {
		s.log.Info("scope", "seed", seed.URL, "also", scope.Describe(seed.Reach.Scope, url))
	}
	if pass := s.passes[scope.Origin(url)]; pass != nil {
		pass.Rescope()
	}
}

func (s *sitemaps) save(files []storage.Sitemap) {
	for part := range slices.Chunk(files, entryBatch) {
		s.mapped = true
		s.recorder.commit(journal.Sitemaps(part), nil)
	}
}

func (s *sitemaps) warn(url string, reading *sitemap.Reading) {
	problem := reading.Warning()
	if s.mode.explainsSeeds() {
		// A check follows no entry, and has its own place for warnings about them.
		problem = reading.Problem
	}
	if problem != "" {
		s.log.Warn("sitemap", "url", url, "problem", problem)
	}
}
