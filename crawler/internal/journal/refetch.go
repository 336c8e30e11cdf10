package journal

import "github.com/heedbot/heedbot/storage"

// A Refetch queues a host's fetched pages to be fetched whole, for their links.
// Like a [Review], it must be submitted again until it is finished.
type Refetch struct {
	Host string
	// after is the last URL that has been looked at.
	after string
}

// Finished reports, after a commit, that no page is left.
func (e *Refetch) Finished() bool { return e.after == "" }

func (e *Refetch) apply(b *batch) {
	var pages []*storage.Page
	pages, e.after = b.tx.Survey(e.Host, e.after)
	for _, p := range pages {
		if !mayHaveGivenLinks(p) {
			continue
		}
		t := again(p)
		t.Again = true
		t.Whole = true
		if !b.tx.Requeue(t) {
			b.tx.Enqueue(t) // The visit that it waits for may get a 304, which has no links.
		}
		b.givenWork[e.Host] = true
	}
}

func mayHaveGivenLinks(p *storage.Page) bool {
	return p.Counted && p.Outcome != storage.Failed && p.Outcome != storage.Blocked
}
