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

	// Balance sums up the shard's positions. Counted says that the worker's version has them.
	Counted bool   `json:"counted"`
	Balance uint64 `json:"balance"`
	// Auditing says that the worker has yet to hear all from some shard, or to act on a lost stream.
	Auditing bool `json:"auditing"`
	// Unkept says that an earlier version sent links from this shard without
	// keeping them, and MayLackUnkept that such links to it may have been lost.
	Unkept        bool `json:"unkept"`
	MayLackUnkept bool `json:"may_lack_unkept"`
	// Audit is only in the answer to an auditor.
	Audit *audit `json:"audit,omitempty"`
}

// A question asks a worker for its state.
type question struct {
	// Auditor is the asking shard, if it wants an audit.
	Auditor *int `json:"auditor,omitempty"`
	// Takedowns asks for the takedowns that follow After as well.
	Takedowns bool             `json:"takedowns,omitempty"`
	After     storage.Takedown `json:"after,omitempty"`
}

func (s state) busyRechecking() bool { return s.Rechecking && !s.Idle }

func (s state) holdsUpCrawl() bool { return !s.Idle || s.Rechecking || s.Auditing }

// allReceived reports that every shard has all the links that the others have sent it.
func allReceived(states []state) bool {
	var balance uint64
	for shard, s := range states {
		if !s.Counted {
			return true // With a worker of an earlier version, an empty stream is all that can be known.
		}
		if s.Unkept && anotherMayLackUnkept(states, shard) {
			return false
		}
		balance += s.Balance
	}
	return balance == 0
}

func anotherMayLackUnkept(states []state, shard int) bool {
	mayLack := func(s state) bool { return s.MayLackUnkept }
	return slices.ContainsFunc(states[:shard], mayLack) || slices.ContainsFunc(states[shard+1:], mayLack)
}

// state returns this worker's state. Any goroutine may call it.
func (w *Worker) state(ctx context.Context, c *crawler.Crawler, store *storage.Store, q question) state {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	// The order of these reads matters. A message that arrives after the first
	// changes the next state's Received, pages that are to be fetched again are
	// queued before the legacy changes, and the outbox is read late so that it
	// holds every link that the crawler found before it fell idle.
	received := w.inbound.received.Load()
	metAll := w.metAll.Load()
	legacy := w.positions.currentLegacy()
	crawlerIdle := c.Idle(ctx)
	summary, err := store.Summary()

	allSent := err == nil && summary.Outbox == 0
	streamLost := w.lostLegacyStream(legacy)
	answer, err := w.answerAudit(store, q)
	if err != nil {
		return state{} // That counts as no answer. If the store cannot be read, the crawl reports it.
	}
	return state{
		Session:    w.session,
		Idle:       crawlerIdle && (w.rechecking || allSent),
		Rechecking: w.rechecking,
		Run:        summary.Run.Started.UnixNano(),
		Received:   received,
		Answered:   summary.Run.Answered,

		Counted:       true,
		Balance:       w.positions.balance(w.Shard),
		Auditing:      !metAll || legacy.Unkept && streamLost,
		Unkept:        legacy.Unkept,
		MayLackUnkept: !legacy.Inherited || streamLost,
		Audit:         answer,
	}
}

// answerAudit returns nil unless the question is another shard's audit.
func (w *Worker) answerAudit(store *storage.Store, q question) (answer *audit, err error) {
	if q.Auditor == nil {
		return nil, nil
	}
	answer = &audit{Shards: w.Shards, Received: w.positions.with(*q.Auditor).Received}
	if q.Takedowns {
		answer.Takedowns, err = w.takedownsFor(store, *q.Auditor, q.After)
	}
	return answer, err
}

// An end records that a run is over, for the workers that took part. A later run
// has other sessions, so the record does not end that one.
type end struct {
	Sessions []string `json:"sessions"`
	Runs     []int64  `json:"runs"`
	Answered bool     `json:"answered"`
	// Balances holds each shard's. Earlier versions leave it out.
	Balances []uint64 `json:"balances"`
}

// agreesWith tells a shard's folder from a copy that was made earlier in the same run.
func (e end) agreesWith(shard int, s state) bool {
	return e.Balances == nil || shard < len(e.Balances) && e.Balances[shard] == s.Balance
}

const endKey = "end"

// An endWatcher finds out when the work of all shards is done. It runs on one
// goroutine of its own.
type endWatcher struct {
	bus     *bus
	session string
	state   func(context.Context) state

	last     end // the latest record that was read
	refusals trouble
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
		own := e.state(ctx)
		if !own.Idle {
			nextNotice = time.Now().Add(3 * leaseLife)
			continue
		}
		if e.missedEnd(ctx, previous, own) {
			return e.last, true
		}
		if e.bus.Shard == 0 {
			e.refusals.note(ctx, e.declareEnd(ctx))
		}
		if time.Now().After(nextNotice) {
			nextNotice = time.Now().Add(33 * leaseLife)
			waiting, _ := e.bus.waitingMessages(ctx) // The lease reports a server that does not answer.
			e.bus.Log.Info("this shard is idle, and waits for the others; the crawl ends only when all are running", "not answering", e.absentShards(ctx), "messages in the stream", waiting)
		}
	}
	return e.last, false
}

// missedEnd reports that the previous run was killed after the crawl had ended
// but before it heard so, and that all the other workers have since left.
func (e *endWatcher) missedEnd(ctx context.Context, previous storage.Run, own state) bool {
	killed := previous.Ended.IsZero()
	tookPart := slices.Contains(e.last.Runs, previous.Started.UnixNano())
	return killed && tookPart && e.last.agreesWith(e.bus.Shard, own) && len(e.absentShards(ctx)) == e.bus.Shards-1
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
// stream is seen empty, received nothing in between, and has every link that was
// sent to it. A failure is harmless, since the caller tries again.
func (e *endWatcher) declareEnd(ctx context.Context) error {
	states := e.poll(ctx)
	if slices.ContainsFunc(states, state.holdsUpCrawl) || !allReceived(states) {
		return nil
	}
	if waiting, err := e.bus.waitingMessages(ctx); err != nil || waiting > 0 {
		return err
	}
	if !slices.Equal(states, e.poll(ctx)) {
		return nil
	}
	var record end
	for _, s := range states {
		record.Sessions = append(record.Sessions, s.Session)
		record.Runs = append(record.Runs, s.Run)
		record.Balances = append(record.Balances, s.Balance)
		record.Answered = record.Answered || s.Answered
	}
	return e.bus.inBucket(ctx, e.bus.endBucket(), func(ctx context.Context, bucket jetstream.KeyValue) error {
		value, err := json.Marshal(record)
		if err != nil {
			return err
		}
		_, err = bucket.Put(ctx, endKey, value)
		return err
	})
}

func (e *endWatcher) poll(ctx context.Context) []state {
	return e.bus.poll(ctx, func(int) question { return question{} })
}

// poll asks every shard for its state. One that does not answer gets the zero state.
func (b *bus) poll(ctx context.Context, questionFor func(shard int) question) []state {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	states := make([]state, b.Shards)
	var asking sync.WaitGroup
	for shard := range states {
		asking.Go(func() {
			if s, err := ask[question, state](ctx, b, b.subject("state", shard), questionFor(shard)); err == nil {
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
