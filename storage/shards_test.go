package storage

import "testing"

func TestMissingShardsAreNamed(t *testing.T) {
	for want, shards := range map[string][]Shard{
		``:                         {{}, {"a", 1, 2}, {"a", 0, 2}},
		`shard 1 of the crawl "a"`: {{"a", 0, 3}, {"a", 2, 3}, {"a", 2, 3}},
		`shard 0, shard 1 and shard 3 to shard 59 of the crawl "a"`: {{"a", 2, 60}},
		`shard 1 of the crawl "a"; shard 0 of the crawl "b"`:        {{"a", 0, 2}, {"b", 1, 2}},
	} {
		var readers []Reader
		for _, shard := range shards {
			s := filled(t, 0)
			ok(t, s.Update(func(tx *Tx) { tx.Run().Shard = shard }))
			readers = append(readers, s)
		}
		if got, err := MissingShards(readers...); got != want || err != nil {
			t.Errorf("%v: got %q, %v; want %q", shards, got, err, want)
		}
	}
}
