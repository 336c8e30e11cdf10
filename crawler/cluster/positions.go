package cluster

import (
	"slices"
	"sync"

	"github.com/heedbot/heedbot/storage"
)

// positions holds how far a shard has come with each of the others. It is never
// ahead of the store, which is written first. Any goroutine may use it.
type positions struct {
	exchange *storage.Exchange

	mu     sync.Mutex
	of     map[int]storage.Positions
	legacy storage.Legacy
}

func loadPositions(store *storage.Store) (*positions, error) {
	exchange, err := store.BeginExchange()
	if err != nil {
		return nil, err
	}
	of, legacy, err := exchange.Load()
	return &positions{exchange: exchange, of: of, legacy: legacy}, err
}

func (p *positions) with(shard int) storage.Positions {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.of[shard]
}

// keepSent moves published links out of the outbox.
func (p *positions) keepSent(batches map[int]storage.LinkBatch) error {
	if len(batches) == 0 {
		return nil
	}
	// The lock is held throughout, so that whoever has seen the outbox empty sees these positions.
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.exchange.KeepSent(batches); err != nil {
		return err
	}
	for shard, batch := range batches {
		p.of[shard] = storage.Positions{Sent: batch.Start.After(batch.Links...), Received: p.of[shard].Received}
	}
	return nil
}

func (p *positions) markReceived(received map[int]storage.Position) error {
	if len(received) == 0 {
		return nil
	}
	if err := p.exchange.MarkReceived(received); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for shard, position := range received {
		p.of[shard] = storage.Positions{Sent: p.of[shard].Sent, Received: position}
	}
	return nil
}

// balance sums up the positions of shard self in one number. Each series counts
// for its sender and against its receiver, so the balances of all shards add up
// to zero, modulo 2^64, just when each has received what the others have sent.
func (p *positions) balance(self int) (sum uint64) {
	weigh := func(sender int, at storage.Position) uint64 { return at.Hash * uint64(2*sender+1) }
	p.mu.Lock()
	defer p.mu.Unlock()
	for shard, at := range p.of {
		sum += weigh(self, at.Sent) - weigh(shard, at.Received)
	}
	return sum
}

func (p *positions) currentLegacy() storage.Legacy {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.legacy
}

func (p *positions) changeLegacy(change func(*storage.Legacy)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	changed := p.legacy
	change(&changed)
	if changed == p.legacy {
		return nil
	}
	if err := p.exchange.SetLegacy(changed); err != nil {
		return err
	}
	p.legacy = changed
	return nil
}

// maxSpans bounds the gaps that are remembered for each sender. What is forgotten is sent again.
const maxSpans = 64

// A span is a stretch of one sender's series that has been queued.
type span struct{ start, end storage.Position }

// A series follows the links from one shard. They may come twice or out of
// order, as when a worker was killed before it had acknowledged some.
type series struct {
	// received is the position up to which no link is missing.
	received storage.Position
	// ahead holds what has come beyond a gap.
	ahead []span
}

// add notes that a message's links have been queued.
func (s *series) add(m message) {
	if m.Replaces != nil && *m.Replaces == s.received {
		s.received = storage.Position{}
	}
	path := make([]storage.Position, 1, len(m.Links)+1)
	path[0] = *m.Start
	for i, link := range m.Links {
		path = append(path, path[i].After(link))
	}
	whole := span{start: path[0], end: path[len(m.Links)]}
	joinsReceived := slices.Contains(path, s.received)
	var apart []span
	for _, other := range s.ahead {
		if !slices.Contains(path, other.start) && !slices.Contains(path, other.end) {
			apart = append(apart, other)
			continue
		}
		if other.start.Count < whole.start.Count {
			whole.start = other.start
		}
		if other.end.Count > whole.end.Count {
			whole.end = other.end
		}
	}
	if joinsReceived || whole.start == s.received {
		s.received = whole.end
	} else {
		apart = append(apart, whole)
	}
	s.ahead = apart[max(0, len(apart)-maxSpans):]
}
