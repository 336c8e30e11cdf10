package cluster

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

// A state is a worker's answer to whether it is done. Workers ask each other for
// it, because a published state could be stale.
type state struct {
	Session string `json:"session"`
	// Idle says that the worker has nothing to fetch and nothing to send.
	Idle       bool `json:"idle"`
	Rechecking bool `json:"rechecking"`
	// Run is when the store's latest run began, in Unix nanoseconds.
	Run      int64 `json:"run"`
	Received int64 `json:"received"`
	Answered bool  `json:"answered"`
}

func (s state) busyRechecking() bool { return s.Rechecking && !s.Idle }

func (s state) holdsUpCrawl() bool { return !s.Idle || s.Rechecking }

// state returns this worker's state. Any goroutine may call it.
func (w *Worker) state(ctx context.Context, c *crawler.Crawler, store *storage.Store) state {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	// The order of these three reads matters. A message that arrives after the
	// first changes the next state's Received, and the outbox is read last so
	// that it holds every link that the crawler found before it fell idle.
	received := w.inbound.received.Load()
	crawlerIdle := c.Idle(ctx)
	summary, err := store.Summary()

	allSent := err == nil && summary.Outbox == 0
	return state{
		Session:    w.session,
		Idle:       crawlerIdle && (w.rechecking || allSent),
		Rechecking: w.rechecking,
		Run:        summary.Run.Started.UnixNano(),
		Received:   received,
		Answered:   summary.Run.Answered,
	}
}

// An end records that a run is over, for the workers that took part. A later run
// has other sessions, so the record does not end that one.
type end struct {
	Sessions []string `json:"sessions"`
	Runs     []int64  `json:"runs"`
	Answered bool     `json:"answered"`
}

const endKey = "end"

// An endWatcher finds out when the work of all shards is done. It runs on one
// goroutine of its own.
type endWatcher struct {
	bus     *bus
	session string
	state   func(context.Context) state

	last end // the latest record that was read
}

// awaitCrawl returns once the whole crawl is done, or ctx is. Shard 0 finds that
// out for all. previous is the store's run before this one.
func (e *endWatcher) awaitCrawl(ctx context.Context, previous storage.Run) (last end, done bool) {
	nextNotice := time.Now().Add(3 * leaseLife)
	for pause(ctx, leaseLife/40) {
		e.readEnd(ctx)
		if slices.Contains(e.last.Sessions, e.session) {
			return e.last, true
		}
		if !e.state(ctx).Idle {
			nextNotice = time.Now().Add(3 * leaseLife)
			continue
		}
		if e.missedEnd(ctx, previous) {
			return e.last, true
		}
		if e.bus.Shard == 0 {
			e.declareEnd(ctx)
		}
		if time.Now().After(nextNotice) {
			nextNotice = time.Now().Add(33 * leaseLife)
			e.bus.Log.Info("this shard is idle, and waits for the others", "not answering", e.absentShards(ctx))
		}
	}
	return e.last, false
}

// missedEnd reports that the previous run was killed after the crawl had ended
// but before it heard so, and that all the other workers have since left.
func (e *endWatcher) missedEnd(ctx context.Context, previous storage.Run) bool {
	killed := previous.Ended.IsZero()
	tookPart := slices.Contains(e.last.Runs, previous.Started.UnixNano())
	return killed && tookPart && len(e.absentShards(ctx)) == e.bus.Shards-1
}

// rechecksDone reports that this shard's recheck is done, and that no other
// shard's recheck could still want a turn at one of its hosts.
func (e *endWatcher) rechecksDone(ctx context.Context) bool {
	return e.state(ctx).Idle && !slices.ContainsFunc(e.poll(ctx), state.busyRechecking)
}

// readEnd refreshes e.last. A failure is harmless, since the caller tries again.
func (e *endWatcher) readEnd(ctx context.Context) {
	_ = e.bus.inBucket(ctx, e.bus.endBucket(), func(ctx context.Context, bucket jetstream.KeyValue) error {
		entry, err := bucket.Get(ctx, endKey)
		if err != nil {
			return err
		}
		return json.Unmarshal(entry.Value(), &e.last)
	})
}

// declareEnd records the end if every worker is idle both before and after the
// stream is seen empty, and received nothing in between. Then no link is in
// flight. A failure is harmless, since the caller tries again.
func (e *endWatcher) declareEnd(ctx context.Context) {
	states := e.poll(ctx)
	if slices.ContainsFunc(states, state.holdsUpCrawl) {
		return
	}
	if waiting, err := e.bus.waitingMessages(ctx); err != nil || waiting > 0 {
		return
	}
	if !slices.Equal(states, e.poll(ctx)) {
		return
	}
	var record end
	for _, s := range states {
		record.Sessions = append(record.Sessions, s.Session)
		record.Runs = append(record.Runs, s.Run)
		record.Answered = record.Answered || s.Answered
	}
	_ = e.bus.inBucket(ctx, e.bus.endBucket(), func(ctx context.Context, bucket jetstream.KeyValue) error {
		value, err := json.Marshal(record)
		if err != nil {
			return err
		}
		_, err = bucket.Put(ctx, endKey, value)
		return err
	})
}

// poll asks every shard for its state. One that does not answer gets the zero state.
func (e *endWatcher) poll(ctx context.Context) []state {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	states := make([]state, e.bus.Shards)
	var asking sync.WaitGroup
	for shard := range states {
		asking.Go(func() {
			if s, err := ask[bool, state](ctx, e.bus, e.bus.subject("state", shard), true); err == nil {
				states[shard] = s
			}
		})
	}
	asking.Wait()
	return states
}

// absentShards returns the shards that do not answer.
func (e *endWatcher) absentShards(ctx context.Context) (shards []int) {
	for shard, s := range e.poll(ctx) {
		if s.Session == "" {
			shards = append(shards, shard)
		}
	}
	return shards
}
