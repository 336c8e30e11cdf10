package storage

import (
	"encoding/binary"
	"time"
)

// ticksPerDoubling is how many ticks are kept each time that a crawl's age doubles.
const ticksPerDoubling = 128

// A Tick holds the store's totals as they were at about one time.
type Tick struct {
	At time.Time
	Counts
}

// tick records the totals in the timeline. The step between ticks grows with the
// crawl's age, so that a year of them takes little room.
func (tx *Tx) tick() {
	run := &tx.summary.Run
	if run.First.IsZero() {
		return
	}
	now := time.Now()
	step := time.Second
	for now.Sub(run.First) > 2*ticksPerDoubling*step {
		step *= 2
	}
	put(tx.bucket(timelineBucket), number(uint64(now.Truncate(step).Unix())), &tx.summary.Counts)
}

// Timeline returns the totals over all runs, oldest first.
func (s *Store) Timeline() (ticks []Tick, err error) {
	err = s.view(func(v *view) {
		eachJSON(v.bucket(timelineBucket), nil, nil, func(key []byte, counts Counts) bool {
			ticks = append(ticks, Tick{At: time.Unix(int64(binary.BigEndian.Uint64(key)), 0).UTC(), Counts: counts})
			return true
		})
	})
	return ticks, err
}
