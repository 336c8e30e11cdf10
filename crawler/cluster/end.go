package cluster

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/heedbot/heedbot/storage"

	"github.com/nats-io/nats.go/jetstream"
)

// A state is a worker's answer to whether it is done. It is asked for, since a published one could be stale.
type state struct {
	Session string `json:"session"`
	// Idle says that it has nothing to fetch and nothing to send.
	Idle       bool `json:"idle"`
	Rechecking bool `json:"rechecking"`
	// Run is when the store's latest run began, in Unix nanoseconds.
	Run      int64 `json:"run"`
	Received int64 `json:"received"`
	Answered bool  `json:"answered"`
}

// An end records that a run is over, for the workers that took part. A later run has other sessions.
type end struct {
	Sessions []string `json:"sessions"`
	Runs     []int64  `json:"runs"`
	Answered bool     `json:"answered"`
}

const endKey = "end"

func (w *Worker) state(ctx context.Context) state {
	ctx, cancel := call(ctx)
	defer cancel()
	s := state{Session: w.session, Received: w.received.Load(), Rechecking: w.rechecking, Idle: w.crawler.Idle(ctx)}
	summary, err := w.store.Summary() // after Idle, so that every link found is counted
	s.Idle = s.Idle && (w.rechecking || err == nil && summary.Outbox == 0)
	s.Answered, s.Run = summary.Run.Answered, summary.Run.Started.UnixNano()
	return s
}

// awaitEnd returns once the whole crawl is done, or ctx is. Shard 0 finds that out for all.
func (w *Worker) awaitEnd(ctx context.Context, before storage.Run) (last end, done bool) {
	for told := time.Now(); pause(ctx, leaseLife/40); {
		_ = w.inBucket(ctx, w.endBucket(), func(ctx context.Context, bucket jetstream.KeyValue) error { // if it fails, the next round tries again
			entry, err := bucket.Get(ctx, endKey)
			if err == nil {
				err = json.Unmarshal(entry.Value(), &last)
			}
			return err
		})
		if slices.Contains(last.Sessions, w.session) {
			return last, true
		}
		if !w.state(ctx).Idle {
			told = time.Now()
			continue
		}
		// It was killed between the end and hearing of it, and the others have left.
		if before.Ended.IsZero() && slices.Contains(last.Runs, before.Started.UnixNano()) && len(w.absent(ctx)) == w.Shards-1 {
			return last, true
		}
		if w.Shard == 0 {
			w.declareEnd(ctx)
		}
		if time.Since(told) > 3*leaseLife {
			told = time.Now().Add(30 * leaseLife)
			w.Log.Info("this shard is idle, and waits for the others", "not answering", w.absent(ctx))
		}
	}
	return last, false
}

// awaitRechecks ends a recheck once no other shard's could want a turn of this one's hosts.
func (w *Worker) awaitRechecks(ctx context.Context) error {
	for pause(ctx, leaseLife/40) {
		if w.state(ctx).Idle && !slices.ContainsFunc(w.poll(ctx), func(s state) bool { return s.Rechecking && !s.Idle }) {
			w.crawler.Finish()
		}
	}
	return nil
}

// declareEnd records the end if every worker is idle before and after the
// stream is seen empty, and took in nothing between. Then no link is in flight.
func (w *Worker) declareEnd(ctx context.Context) {
	before := w.poll(ctx)
	if slices.ContainsFunc(before, func(s state) bool { return !s.Idle || s.Rechecking }) {
		return
	}
	if waiting, err := w.inStream(ctx); err != nil || waiting > 0 || !slices.Equal(before, w.poll(ctx)) {
		return
	}
	var over end
	for _, s := range before {
		over.Sessions, over.Runs, over.Answered = append(over.Sessions, s.Session), append(over.Runs, s.Run), over.Answered || s.Answered
	}
	_ = w.inBucket(ctx, w.endBucket(), func(ctx context.Context, bucket jetstream.KeyValue) error { // if it fails, the next round tries again
		value, err := json.Marshal(over)
		if err == nil {
			_, err = bucket.Put(ctx, endKey, value)
		}
		return err
	})
}

// poll asks every shard. One that does not answer gets the zero state.
func (w *Worker) poll(ctx context.Context) []state {
	ctx, cancel := call(ctx)
	defer cancel()
	states := make([]state, w.Shards)
	var asking sync.WaitGroup
	for shard := range states {
		asking.Go(func() {
			if s, err := ask[bool, state](ctx, w.bus, w.subject("state", shard), true); err == nil {
				states[shard] = s
			}
		})
	}
	asking.Wait()
	return states
}

func (w *Worker) absent(ctx context.Context) (shards []int) {
	for shard, s := range w.poll(ctx) {
		if s.Session == "" {
			shards = append(shards, shard)
		}
	}
	return shards
}
