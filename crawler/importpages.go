package crawler

import (
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/archive"
	"github.com/heedbot/heedbot/crawler/internal/instant"
	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/crawler/internal/warc"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

const (
	// maxLicenceRounds bounds how often one page sends for licences: its site's, and then its own.
	maxLicenceRounds = 3
	// A buffer that a large body has grown is not kept for the next.
	largestBuffer = 2 << 20
)

// A fileImport takes one archive's pages to the journal. Its reader decides what needs no body, and the pool the rest.
type fileImport struct {
	*importer
	file *archiveFile
	// today is when the file's sites began to be asked. It is zero if they are not.
	today   time.Time
	inPool  sync.WaitGroup
	unruled atomic.Int64
}

var bodyBuffers = sync.Pool{New: func() any { return new([]byte) }}

// importPages is an import's second pass, over one file. Its error is the store's.
func (im *importer) importPages(file *archiveFile) error {
	f := &fileImport{importer: im, file: file}
	if !im.cfg.Offline {
		if err := f.askSites(); err != nil {
			return err
		}
	}
	gauge := im.meter.gauge(file)
	defer gauge.finish()
	err := f.eachResponse(func(r *warc.Reader, res *warc.Response) error {
		gauge.moveTo(r.Offset())
		return f.take(r, res)
	})
	f.inPool.Wait()
	file.Unruled = int(f.unruled.Load())
	if err == nil && file.damage == nil && im.ctx.Err() == nil {
		file.Revision = im.known.Revision
		file.Settings = im.importSettings()
		im.submit(journal.Archive(file.Archive))
	}
	return err
}

// eachResponse reads the file until it ends, is found damaged, or use returns an error.
func (f *fileImport) eachResponse(use func(*warc.Reader, *warc.Response) error) error {
	r, err := warc.Open(f.file.path)
	if err != nil {
		f.noteDamage(f.file, err)
		return nil
	}
	defer r.Close()
	for f.ctx.Err() == nil {
		res, err := r.Next()
		// What has been added since the first pass may be bound by site files that it did not see.
		if errors.Is(err, io.EOF) || err == nil && r.Offset() >= f.file.size {
			break
		}
		if err != nil {
			f.noteDamage(f.file, err)
			break
		}
		if err := use(r, res); err != nil {
			return err
		}
	}
	return nil
}

// askSites brings today's files of each origin of which the archive has a page that could be stored.
func (f *fileImport) askSites() error {
	var origins []string
	listed := map[string]bool{}
	err := f.eachResponse(func(_ *warc.Reader, res *warc.Response) error {
		if !visit.WantsPage(res.URL, res.Status, res.Header, f.cfg.PDF) {
			return nil
		}
		page, _, err := f.pageOf(res)
		if page == nil || listed[scope.Origin(page.URL)] {
			return err
		}
		if err := page.Open(f.versions); err != nil {
			return err
		}
		if !page.IsRefused() {
			origin := strings.Clone(scope.Origin(page.URL))
			listed[origin] = true
			origins = append(origins, origin)
		}
		return nil
	})
	if err != nil {
		return err
	}
	f.today = time.Now()
	f.meter.sites.Add(int64(len(origins)))
	f.inquirer.askAll(origins, func(origin string) {
		f.versions.Refresh(origin)
		f.meter.sitesAsked.Add(1)
	})
	return nil
}

// pageOf returns the page that a response is, or else nil and why it gets no decision.
func (f *fileImport) pageOf(res *warc.Response) (*archive.Page, passedOver, error) {
	url, err := policy.ResolveURL("", res.URL)
	now := time.Now().UTC()
	isDated := !res.Date.IsZero() && res.Date.Before(now.Add(journal.ClockSkew))
	if err != nil || policy.HoldsMarkedText(url) || !isDated {
		return nil, unusableRecord, nil
	}
	if !archive.IsPage(url, res.Header) {
		return nil, noPage, nil
	}
	if isSiteFile, err := f.versions.IsSiteFile(url, res.Header); isSiteFile || err != nil {
		return nil, noPage, err
	}
	if !f.shard.Owns(storage.HostOf(url)) {
		return nil, otherShard, nil
	}
	t := storage.Task{URL: url}
	if err := f.store.FillIn(&t); err != nil {
		return nil, noPage, err
	}
	switch {
	case t.Forgotten != nil:
		return nil, takenDown, nil
	case journal.Supersedes(t.Prior, res.Date):
		return nil, superseded, nil
	}
	page := &archive.Page{URL: url, Date: instant.Earlier(res.Date, now), Prior: t.Prior, Today: f.today}
	page.Selection = f.seeds.Selection(nil, url)
	page.Listings = policyListings(t.Listings)
	if f.cfg.PDF || visit.IsStoredPDF(t.Prior) {
		page.PDF = f.ctx
	}
	return page, noPage, nil
}

// take is the path of one record. Its error is the store's.
func (f *fileImport) take(r *warc.Reader, res *warc.Response) error {
	page, why, err := f.pageOf(res)
	if page == nil {
		f.tally.passOver(why)
		return err
	}
	page.LeaveOut(f.inquirer.problem(scope.Origin(page.URL)))
	if err := page.Open(f.versions); err != nil {
		return err
	}
	if settled := page.Settle(&visit.Reply{Status: res.Status, Header: res.Header}); settled != nil {
		f.record(settled)
		return nil
	}
	buffer := bodyBuffers.Get().(*[]byte)
	reply, isPage := page.ReadReply(r, res, *buffer, f.cfg.MaxPageSize)
	if !isPage {
		return nil
	}
	decide := func() {
		if err := f.decide(page, &reply); err != nil {
			f.fail(err)
		}
		if cap(reply.Body) > cap(*buffer) && cap(reply.Body) <= largestBuffer {
			*buffer = reply.Body
		}
		bodyBuffers.Put(buffer)
	}
	f.inPool.Add(1)
	if begun := f.pool.run(reply.Body, decide, f.inPool.Done); !begun {
		f.inPool.Done()
	}
	return nil
}

// decide runs in the pool. It waits there for the licences that a page names, which few do.
func (f *fileImport) decide(page *archive.Page, reply *visit.Reply) error {
	origin := scope.Origin(page.URL)
	for round := 1; ; round++ {
		decision, err := page.Decide(reply)
		if err != nil {
			return err
		}
		if decision.Action != visit.FetchLicences {
			f.record(decision)
			return nil
		}
		for _, licence := range decision.Verdict.Needs {
			if problem := f.inquirer.askLicence(origin, licence); problem != "" {
				page.LeaveOut("its licence " + licence.URL + " cannot be read for now: " + problem)
			}
		}
		if round == maxLicenceRounds {
			page.LeaveOut("its site's pages name too many licences to keep")
		}
		f.versions.Refresh(origin)
		if err := page.Open(f.versions); err != nil {
			return err
		}
	}
}

func (f *fileImport) record(d *archive.Decision) {
	// Once the run is stopping, a site may seem silent, or a PDF unreadable, only because nobody waited for it.
	if (d.Unruled || d.Verdict.Skipped != "") && f.ctx.Err() != nil {
		return
	}
	if d.Panicked {
		f.log.Error("page left out", "url", d.Page.URL, "why", d.Page.Detail)
	}
	entry := &journal.Archived{Decision: journal.Decision{Action: d.Action, Page: d.Page, Permitted: d.Verdict.Permitted}}
	entry.Settings = d.Settings
	if home := f.seeds.Home(&storage.Task{URL: d.Page.URL}); home != nil {
		entry.Page.License = home.Reach.License
	}
	if d.Unruled {
		f.unruled.Add(1)
	}
	f.tally.count(d)
	f.submit(entry)
}
