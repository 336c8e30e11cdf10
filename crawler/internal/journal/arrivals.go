package journal

import "github.com/heedbot/heedbot/storage"

// Arrivals queues links from other shards, as far as this shard's own seeds reach them.
type Arrivals []storage.Link

func (e Arrivals) apply(b *batch) {
	for _, link := range e {
		b.arrive(link)
	}
}

func (b *batch) arrive(link storage.Link) {
	table, links := b.options.Seeds, b.options.Links
	id := b.tx.SeedID(link.Seed)
	// Only a seed's own redirect is at depth 0, and the sender has judged that it moves the scope.
	movesScope := link.Depth == 0 && link.Hops > 0
	if seed := table.Get(id); seed != nil && movesScope {
		b.keepAnchor(table.AddAnchor(seed, links.Clean(link.URL, nil)))
	}
	t, reached := links.Task(id, link.URL, link.Depth, nil)
	if !reached {
		links.Count(0, 1)
		return
	}
	t.Hops = link.Hops
	if t.Hops > 0 {
		t.Class = storage.ClassRedirect
	}
	b.discover(t)
}
