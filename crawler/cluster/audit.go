package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

// resendChunk is the most links that are sent again to one shard in one round.
const resendChunk = 32 << 10

var errDiscarded = errors.New("it discards them before they are read; raise its limits on size and age")

// An auditor asks the other shards what they have received from this one, and
// sends again what they lack. So neither the stream nor another shard's folder
// has to be trusted. It runs on one goroutine of its own.
type auditor struct {
	bus       *bus
	store     *storage.Store
	positions *positions
	crawler   *crawler.Crawler
	// metAll is set once every other shard has been audited.
	metAll *atomic.Bool

	peers     []peer
	saidOlder bool
}

// A peer is what an auditor remembers of another shard.
type peer struct {
	// met says that all of its takedowns have been checked. Until then, checked is the last that has.
	met     bool
	checked storage.Takedown
	// chunk is how many links were last sent again, and from where. It is 0 while none are missing.
	chunk int
	from  storage.Position
}

// run audits until ctx ends.
func (a *auditor) run(ctx context.Context) error {
	a.peers = make([]peer, a.bus.Shards)
	a.peers[a.bus.Shard].met = true
	refusals := trouble{bus: a.bus, what: "the stream does not take the links that must be sent again"}
	for wait := time.Duration(0); pause(ctx, wait); wait = a.interval() {
		refusal, err := a.round(ctx)
		if err != nil && ctx.Err() == nil {
			return err
		}
		refusals.note(ctx, refusal)
		a.metAll.Store(!slices.ContainsFunc(a.peers, func(p peer) bool { return !p.met }))
	}
	return nil
}

// interval grows with the cluster, so that a worker gets at most 100 audits a second.
func (a *auditor) interval() time.Duration {
	least := time.Duration(a.bus.Shards) * 10 * time.Millisecond
	if slices.ContainsFunc(a.peers, func(p peer) bool { return !p.met || p.chunk > 0 }) {
		return max(least, leaseLife/40)
	}
	return max(least, leaseLife/10)
}

// round audits each shard that answers. NATS's refusal is worth another try; any other error is not.
func (a *auditor) round(ctx context.Context) (refusal, err error) {
	// The order of these three reads matters. A worker notes links before it
	// acknowledges them, so it lacks any that were sent, have left the stream,
	// and are not in its answer.
	sent := make([]storage.Position, a.bus.Shards)
	for shard := range sent {
		sent[shard] = a.positions.with(shard).Sent
	}
	waiting, err := a.bus.waitingBySubject(ctx)
	if err != nil {
		return nil, nil // The lease and keepStreams report that.
	}
	states := a.bus.poll(ctx, a.questionFor)

	for shard, s := range states {
		if shard == a.bus.Shard || s.Session == "" {
			continue
		}
		if err := a.checkPeer(shard, s); err != nil {
			return nil, err
		}
		if s.Audit == nil || waiting[a.bus.subject("links", shard)] > 0 {
			continue
		}
		refused, err := a.repair(ctx, shard, sent[shard], s.Audit.Received)
		if err != nil {
			return nil, err
		}
		refusal = cmp.Or(refusal, refused)
	}
	return refusal, nil
}

func (a *auditor) questionFor(shard int) question {
	p := a.peers[shard]
	return question{Auditor: &a.bus.Shard, Takedowns: !p.met, After: p.checked}
}

// checkPeer acts on all of a shard's state but its position.
func (a *auditor) checkPeer(shard int, s state) error {
	if s.Audit == nil {
		a.peers[shard].met = true // Its version answers no audits.
		return nil
	}
	if s.Audit.Shards != a.bus.Shards {
		return a.bus.wrongCount(strconv.Itoa(s.Audit.Shards))
	}
	if err := a.checkTakedowns(shard, s.Audit.Takedowns); err != nil {
		return err
	}
	legacy := a.positions.currentLegacy()
	if legacy.Unkept && (s.MayLackUnkept || a.bus.lostLegacyStream(legacy)) {
		return a.refetch(shard)
	}
	return nil
}

// refetch finds again the links that an earlier version sent without keeping them.
func (a *auditor) refetch(shard int) error {
	err := a.crawler.Refetch()
	if errors.Is(err, crawler.ErrNotRunning) {
		return nil
	}
	if err != nil {
		return err
	}
	a.bus.Log.Warn(fmt.Sprintf("shard %d may lack links that an earlier version of heedbot sent and did not keep; this shard fetches its pages once more to find them", shard))
	return a.positions.changeLegacy(func(l *storage.Legacy) { l.Unkept = false })
}

// repair sends a shard what it lacks. All up to sent had left the stream when it was at received.
func (a *auditor) repair(ctx context.Context, shard int, sent, received storage.Position) (refusal, err error) {
	p := &a.peers[shard]
	foreign, err := a.isForeign(shard, received)
	switch {
	case err != nil:
		return nil, err
	case foreign:
		return a.startOver(ctx, shard, received)
	case received.Count >= sent.Count:
		p.chunk = 0
		return nil, nil
	case a.positions.currentLegacy().Unkept:
		// Whatever lost these links may have lost unkept ones too. The kept ones
		// wait for the next round, so that the crawl cannot end in between.
		return nil, a.refetch(shard)
	case p.chunk == 0:
		a.bus.Log.Warn(fmt.Sprintf("shard %d has no record of some links that it was sent; sending them again", shard), "links", sent.Count-received.Count)
		p.chunk = resendChunk
	case received == p.from && p.chunk == 1:
		refusal = errDiscarded
	case received == p.from:
		p.chunk = max(1, p.chunk/8) // A stream that was set to discard old messages may have dropped the first.
	default:
		p.chunk = min(resendChunk, 2*p.chunk)
	}
	p.from = received
	batch, err := a.positions.exchange.SentAfter(shard, received.Count, p.chunk)
	if err != nil {
		return nil, err
	}
	taken, refused := a.bus.publishLinks(ctx, shard, batch)
	if taken == 0 {
		refusal = cmp.Or(refused, refusal)
	}
	return refusal, nil
}

// isForeign reports a position that this folder's series for the shard cannot pass through.
func (a *auditor) isForeign(shard int, at storage.Position) (bool, error) {
	summary, err := a.store.Summary()
	if err != nil {
		return false, err
	}
	sent := a.positions.with(shard).Sent
	switch {
	case at.Count > sent.Count:
		// Links are published before they leave the outbox.
		return at.Count > sent.Count+uint64(summary.Outbox), nil
	case at.Count == sent.Count:
		return at != sent, nil
	}
	next, err := a.positions.exchange.SentAfter(shard, at.Count, 1)
	return next.Start != at, err
}

// startOver sends a shard back to the beginning of this folder's series.
func (a *auditor) startOver(ctx context.Context, shard int, foreign storage.Position) (refusal, err error) {
	a.peers[shard].chunk = resendChunk
	if !a.saidOlder {
		a.saidOlder = true
		a.bus.Log.Warn(fmt.Sprintf("this data folder is new or an older copy, since shard %d has links that it never sent; what it has lost is crawled again. "+
			"If --data is wrong, stop this worker and start it with its own folder", shard))
	}
	// What an earlier version sent to this shard may be lost as well.
	if err := a.positions.changeLegacy(func(l *storage.Legacy) { l.Inherited = false }); err != nil {
		return nil, err
	}
	return a.bus.publishMessage(ctx, shard, message{Start: &storage.Position{}, Replaces: &foreign}), nil
}

// waitingBySubject counts the messages in the stream for each shard's subject.
func (b *bus) waitingBySubject(ctx context.Context) (map[string]uint64, error) {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	stream, err := b.js.Stream(ctx, b.linkStream())
	if err != nil {
		return nil, err
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(b.linkSubjects()))
	if err != nil {
		return nil, err
	}
	return info.State.Subjects, nil
}

// An audit is the part of a worker's state that is for one other shard's auditor.
type audit struct {
	Shards int `json:"shards"`
	// Received is how far the worker has come in the auditor's series.
	Received storage.Position `json:"received"`
	// Takedowns holds the worker's next takedowns for the auditor's hosts, if it asked for them and any are left.
	Takedowns []storage.Takedown `json:"takedowns,omitempty"`
}
