package crawler

import (
	"time"

	"github.com/heedbot/heedbot/storage"
)

const (
	// An fsync for each page would allow under 200 pages a second. With a
	// hundred busy hosts, a group of this size also gives each host's leaves several changes a write.
	groupSize = 384
	// linger is how long a change waits for company, and so about what a crash can cost.
	linger = 50 * time.Millisecond
)

// A change is applied whole or not at all.
type change struct {
	apply func(*storage.Tx)
	// committed is posted to host once the change is on disk.
	host      string
	committed func(*host)
	saved     chan struct{} // closed then
}

// The writer commits the changes of all hosts, in groups.
type writer struct {
	*Crawler
	changes chan change
	hurry   chan struct{}
	done    chan error
	// queuedOn lists the hosts that the open transaction has given work.
	queuedOn     map[string]struct{}
	outsideSaved int64
}

func startWriter(c *Crawler) *writer {
	w := &writer{
		Crawler: c, changes: make(chan change, groupSize), hurry: make(chan struct{}, 1),
		done: make(chan error), queuedOn: map[string]struct{}{},
	}
	go func() {
		var err error
		for first := range w.changes {
			// After a failure, go on receiving so that no worker blocks.
			if group := w.gather(first); err == nil {
				if err = w.commit(group); err != nil {
					c.fail(err)
				}
			}
		}
		w.done <- err
	}()
	return w
}

func (w *writer) submit(ch change) {
	w.hosts.Hold(1)
	w.changes <- ch
}

// await has a change made, and waits until it is on disk or the crawl stops.
func (w *writer) await(apply func(*storage.Tx)) {
	saved := make(chan struct{})
	w.submit(change{apply: apply, saved: saved})
	select {
	case <-saved:
	case <-w.ctx.Done():
	}
}

// flush ends the lingering, for a host that cannot go on before its changes are committed.
func (w *writer) flush() {
	select {
	case w.hurry <- struct{}{}:
	default:
	}
}

func (w *writer) close() error {
	close(w.changes)
	return <-w.done
}

func (w *writer) gather(first change) []change {
	group := []change{first}
	timer := time.NewTimer(linger)
	defer timer.Stop()
	for waiting := first.saved == nil; len(group) < groupSize && (waiting || len(w.changes) > 0); {
		select {
		case ch, open := <-w.changes:
			if !open {
				return group
			}
			group, waiting = append(group, ch), waiting && ch.saved == nil
		case <-w.hurry:
			waiting = false
		case <-timer.C:
			waiting = false
		}
	}
	return group
}

func (w *writer) commit(group []change) error {
	began := time.Now()
	err := w.store.Update(func(tx *storage.Tx) {
		if w.dryRun {
			tx.Rehearse(w.foresee)
		}
		for _, ch := range group {
			ch.apply(tx)
		}
		run, outside := tx.Run(), w.outside.Load()
		run.Answered = run.Answered || w.answers.Load() > 0
		run.OutsideLinks += int(outside - w.outsideSaved)
		w.outsideSaved = outside
	})
	if err != nil {
		return err
	}
	if w.cfg.Observer != nil {
		w.cfg.Observer.Committed(time.Since(began))
	}
	for _, ch := range group {
		if ch.committed != nil {
			w.hosts.Post(ch.host, ch.committed)
		}
		if ch.saved != nil {
			close(ch.saved)
		}
	}
	for name := range w.queuedOn {
		w.offer(name)
	}
	clear(w.queuedOn)
	w.hosts.Hold(-len(group))
	return nil
}

// discover queues the links that are new. It runs inside a change.
func (w *writer) discover(tx *storage.Tx, links []storage.Task) {
	for _, link := range links {
		if sent, isForeign := w.foreign(link); isForeign {
			tx.Send(sent)
			continue
		}
		queued, nearer := tx.Discover(link)
		if nearer {
			// A shorter way to a page at the depth limit brings its links within reach.
			tx.Reconsider(link.URL, func(p *storage.Page) *storage.Task {
				if s := w.seeds.get(p.Seed); s == nil || !p.Dropped || p.Depth < s.Reach.MaxDepth {
					return nil
				}
				queued = true
				return &storage.Task{Seed: link.Seed, Depth: link.Depth, Class: classAgain(p), Whole: true}
			})
		}
		if queued {
			w.queuedOn[storage.HostOf(link.URL)] = struct{}{}
		}
	}
}
