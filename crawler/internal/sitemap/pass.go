package sitemap

import (
	"cmp"
	"slices"
	"time"

	"github.com/heedbot/heedbot/storage"
)

const (
	// firstFiles are read before an origin's first page. Any more take turns with its pages.
	firstFiles = 10
	// maxBarren files in a row with nothing in scope end the pass.
	maxBarren = 10
	// maxFiles bounds the files of one pass.
	maxFiles = 50_000
	// passLife is how long after a pass began a host that still has pages begins the next.
	passLife = 24 * time.Hour
)

// A Pass is the progress through one origin's sitemaps. It outlives a restart,
// provided that the caller saves the records that its methods return. It is
// for the worker that has the host's turn.
type Pass struct {
	origin string
	// seed and depth are what entries are queued with. They come from the page that first led to the origin.
	seed  uint32
	depth int
	// settings is the fingerprint of this run's settings.
	settings string
	// files also holds those of earlier passes.
	files map[string]*storage.Sitemap

	progress
}

// progress is what each new pass begins afresh.
type progress struct {
	began   time.Time
	pending []*storage.Sitemap
	// count files are in the pass, read of them are done, and the last barren of those had nothing in scope.
	count, read, barren int
	// due says that a new pass should begin.
	due     bool
	reading bool
	// pagesTurn says that a file has been read since the last page.
	pagesTurn bool
}

// NewPass returns the pass of an origin that has had none. It is due.
func NewPass(origin string, seed uint32, depth int, settings string) *Pass {
	return &Pass{
		origin: origin, seed: seed, depth: depth, settings: settings,
		files: map[string]*storage.Sitemap{}, progress: progress{due: true},
	}
}

// Resume takes up each origin's latest pass where it was left. A pass is due again if it
// was made under other settings, or if it is finished and began before staleBefore.
func Resume(saved []storage.Sitemap, settings string, staleBefore time.Time) map[string]*Pass {
	slices.SortFunc(saved, func(a, b storage.Sitemap) int { return cmp.Or(b.Round.Compare(a.Round), a.Order-b.Order) })
	passes := map[string]*Pass{}
	for i := range saved {
		file := &saved[i]
		p := passes[file.Origin]
		if p == nil {
			p = NewPass(file.Origin, file.Seed, file.Depth, settings)
			p.began = file.Round
			p.due = file.Settings != settings || file.Round.Before(staleBefore)
			passes[file.Origin] = p
		}
		p.restore(file)
	}
	return passes
}

func (p *Pass) restore(file *storage.Sitemap) {
	p.files[file.URL] = file
	if !p.includes(file) {
		return
	}
	p.count++
	if file.Done {
		p.read++
		p.barren = file.Barren
		return
	}
	p.pending = append(p.pending, file)
	p.due = file.Settings != p.settings
}

func (p *Pass) includes(file *storage.Sitemap) bool { return file != nil && file.Round.Equal(p.began) }

// Seed returns the ID of the seed that the entries count against.
func (p *Pass) Seed() uint32 { return p.seed }

// Due reports that a new pass should begin, and can.
func (p *Pass) Due() bool { return p.due && !p.reading }

// Reading reports that a file has been sent for, and is not yet finished.
func (p *Pass) Reading() bool { return p.reading }

// HasWork reports that there are files to read, in this pass or a new one.
func (p *Pass) HasWork() bool { return p.due || len(p.pending) > 0 }

// Expire makes a new pass due if this one is finished and old.
func (p *Pass) Expire() {
	finished := len(p.pending) == 0 && !p.reading
	if finished && time.Since(p.began) > passLife {
		p.due = true
	}
}

// ExpireBefore makes a new pass due if this one began before that time, finished or not.
func (p *Pass) ExpireBefore(since time.Time) {
	if p.began.Before(since) {
		p.due = true
	}
}

// Rescope makes a new pass due, because this one's entries were weighed against a narrower scope.
func (p *Pass) Rescope() {
	if p.count > 0 {
		p.due = true
	}
}

// AtFirstFiles reports that pages must still wait for the next file.
func (p *Pass) AtFirstFiles() bool { return p.read < firstFiles }

// PagesTurn reports that a page should be requested before the next file.
func (p *Pass) PagesTurn() bool { return p.pagesTurn }

// PageRequested ends the pages' turn.
func (p *Pass) PageRequested() { p.pagesTurn = false }

// Given returns the files that are seeds themselves, in order of URL.
func (p *Pass) Given() (given []storage.Sitemap) {
	for _, file := range p.files {
		if file.Given {
			given = append(given, *file)
		}
	}
	slices.SortFunc(given, func(a, b storage.Sitemap) int { return cmp.Compare(a.URL, b.URL) })
	return given
}

// Begin starts a new pass, with the files that are seeds and those that robots.txt names.
func (p *Pass) Begin(given, named []string) (toSave []storage.Sitemap) {
	p.progress = progress{began: time.Now().UTC()}
	confined, _ := p.add(storage.Sitemap{Seed: p.seed, Depth: p.depth, Confined: true}, given)
	free, _ := p.add(storage.Sitemap{Seed: p.seed, Depth: p.depth}, named)
	return append(confined, free...)
}

// add puts the files that parent names into the pass. It reports whether any was in it already, or found no room.
func (p *Pass) add(parent storage.Sitemap, urls []string) (toSave []storage.Sitemap, leftOut bool) {
	for _, url := range urls {
		file := p.files[url]
		switch {
		case p.includes(file) && file.Confined && !parent.Confined:
			p.release(file)
		case p.includes(file), p.count >= maxFiles:
			leftOut = true
			continue
		default:
			file = p.enter(parent, url)
		}
		toSave = append(toSave, *file)
	}
	return toSave, leftOut
}

func (p *Pass) enter(parent storage.Sitemap, url string) *storage.Sitemap {
	file := p.files[url]
	if file == nil {
		file = &storage.Sitemap{Origin: p.origin, URL: url}
	}
	if !file.Given {
		file.Seed = parent.Seed
		file.Depth = parent.Depth
	}
	file.Confined = parent.Confined
	file.Done = false
	p.appendFile(file)
	p.pending = append(p.pending, file)
	return file
}

// appendFile makes a file the last of this pass.
func (p *Pass) appendFile(file *storage.Sitemap) {
	file.Round = p.began
	file.Settings = p.settings
	file.Order = p.count
	p.files[file.URL] = file
	p.count++
}

// release lets a file speak for its whole origin, now that robots.txt turns out to lead to it. If it has been read, it is read again.
func (p *Pass) release(file *storage.Sitemap) {
	if file.Done {
		p.pending = append(p.pending, file)
	}
	file.Confined = false
	file.Done = false
}

// Released reports that robots.txt leads to a file in this pass, if only through an index.
func (p *Pass) Released(url string) bool {
	file := p.files[url]
	return p.includes(file) && !file.Confined
}

// WasRead reports whether a URL has been read to its end as a sitemap, and if so what came of it.
func (p *Pass) WasRead(url string) (note string, read bool) {
	file := p.files[url]
	if file == nil || !file.Done || file.Read.IsZero() {
		return "", false
	}
	return file.Note, true
}

// Next returns the file to read now, or nil. Hand it to Finish when it has been tried.
func (p *Pass) Next() *storage.Sitemap {
	if p.reading || len(p.pending) == 0 {
		return nil
	}
	file := p.pending[0]
	p.pending = p.pending[1:]
	p.reading = true
	return file
}

// Finish records the reading of the file that Next returned.
func (p *Pass) Finish(file *storage.Sitemap, r *Reading) (toSave []storage.Sitemap) {
	p.reading = false
	p.pagesTurn = true
	return p.record(file, r)
}

// AddSeed records the reading of a seed that has turned out to be a sitemap or feed.
func (p *Pass) AddSeed(r *Reading) (toSave []storage.Sitemap) {
	file := r.File
	p.appendFile(&file)
	p.pending = slices.DeleteFunc(p.pending, func(other *storage.Sitemap) bool { return other.URL == file.URL })
	return p.record(&file, r)
}

// record notes how a file went, and adds the files that it names. It may add to the reading's Problem.
func (p *Pass) record(file *storage.Sitemap, r *Reading) (toSave []storage.Sitemap) {
	p.read++
	switch {
	case r.reachedPages():
		p.barren = 0
	case len(r.Children) == 0:
		p.barren++
	}
	if r.Started() && r.Problem == "" {
		file.Read = r.Began
	}
	file.Done = true
	toSave, leftOut := p.add(*file, r.Children)
	if leftOut && r.Problem == "" {
		r.Problem = "sitemaps that it names were not read again, or were past the limit of 50,000"
	}
	file.Note = r.Note()
	file.Barren = p.barren
	toSave = append(toSave, *file)
	if p.barren < maxBarren {
		return toSave
	}
	for _, rest := range p.pending {
		rest.Done = true
		rest.Note = "not read: the 10 before it had nothing in scope"
		toSave = append(toSave, *rest)
	}
	p.pending = nil
	return toSave
}
