package journal

import (
	"slices"

	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/storage"
)

// A batch is one open transaction, with the steps that several kinds of entry share.
type batch struct {
	*Journal
	tx *storage.Tx
	// weight is that of all that the transaction has been given so far.
	weight int
	// givenWork lists the hosts for which the transaction has queued a URL.
	givenWork map[string]bool
	// foreseen collects the removals of a dry run, until they are tallied.
	foreseen []storage.Removal
}

// update runs fill in one transaction, and returns the hosts that it has given work.
func (j *Journal) update(fill func(*batch)) (givenWork map[string]bool, err error) {
	givenWork = map[string]bool{}
	err = j.options.Store.Update(func(tx *storage.Tx) {
		b := &batch{Journal: j, tx: tx, givenWork: givenWork}
		if j.options.Purpose.isDryRun() {
			tx.DryRun(&b.foreseen)
		}
		fill(b)
	})
	return givenWork, err
}

func (b *batch) add(s *submission) {
	if s.host != nil {
		s.record = s.host.save(b)
	}
	if s.entry != nil {
		s.entry.apply(b)
		s.entry = nil // A large entry's memory is better spent on the commit.
	}
	b.weight += s.weight
	b.tally.foresee(b.foreseen)
	b.foreseen = nil
}

func (b *batch) noteTotals(answered bool) {
	run := b.tx.Run()
	run.Answered = run.Answered || answered
	outside := b.options.Links.Outside()
	run.OutsideLinks += outside - b.outsideSaved
	b.outsideSaved = outside
}

// discover queues a URL if it is new, or sends it to the shard that owns its host.
func (b *batch) discover(t storage.Task) {
	host := storage.HostOf(t.URL)
	if !b.options.Owns(host) {
		b.tx.Send(storage.Link{URL: t.URL, Seed: b.options.Seeds.Get(t.Seed).URL, Depth: t.Depth, Hops: t.Hops})
		return
	}
	queued, nearer := b.tx.Discover(t)
	if queued {
		b.givenWork[host] = true
	}
	if !nearer {
		return
	}
	// A shorter way to a page at the depth limit brings its links within reach.
	if p := b.tx.Decision(t.URL); p != nil && b.stoppedByDepth(p) {
		b.requeue(storage.Task{URL: t.URL, Seed: t.Seed, Depth: t.Depth, Class: classAgain(p), Whole: true})
	}
}

func (b *batch) stoppedByDepth(p *storage.Page) bool {
	seed := b.options.Seeds.Get(p.Seed)
	return seed != nil && p.Dropped && p.Depth >= seed.Reach.MaxDepth
}

// requeue queues a decided URL for another visit.
func (b *batch) requeue(t storage.Task) {
	if b.tx.Requeue(t) {
		b.weight += weighURL(t.URL)
		b.givenWork[storage.HostOf(t.URL)] = true
	}
}

// again returns the task that visits a decided page as it was visited before.
func again(p *storage.Page) storage.Task {
	return storage.Task{URL: p.URL, Seed: p.Seed, Depth: p.Depth, Class: classAgain(p)}
}

// classAgain keeps a URL that was never requested under the page limits.
func classAgain(p *storage.Page) storage.Class {
	if p.Counted {
		return storage.ClassRevisit
	}
	return storage.ClassNew
}

// keepAnchor saves a seed's wider scope. The anchor may be nil.
func (b *batch) keepAnchor(anchor *seeds.Anchor) {
	if anchor == nil {
		return
	}
	record := b.tx.Seed(anchor.Seed.URL)
	if !slices.Contains(record.Anchors, anchor.URL) {
		record.Anchors = append(record.Anchors, anchor.URL)
	}
}
