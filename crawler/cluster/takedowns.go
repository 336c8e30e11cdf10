package cluster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

// takedownBytes is about the most that one answer holds of takedowns.
const takedownBytes = 128 << 10

// takedownsFor returns those of a store's takedowns that follow after, and reach
// the hosts of another shard. It returns as many as fit in an answer.
func (b *bus) takedownsFor(store *storage.Store, shard int, after storage.Takedown) (next []storage.Takedown, err error) {
	all, err := store.Takedowns()
	room := min(takedownBytes, int(b.conn.MaxPayload())/8) // JSON can take six bytes for one.
	for _, t := range all {
		if room > 0 && t > after && reaches(t, shard, b.Shards) {
			next = append(next, t)
			room -= len(t)
		}
	}
	return next, err
}

// reaches reports that a takedown can cover a host of that shard.
func reaches(t storage.Takedown, shard, shards int) bool {
	rest, isWildcard := strings.CutPrefix(string(t), "*.")
	host := storage.HostOf("http://" + rest)
	// Below a public suffix, such as github.io, each name is a domain of its own.
	spansDomains := isWildcard && crawler.DomainOf("a."+host) != crawler.DomainOf(host)
	return spansDomains || shardOf(host, shards) == shard
}

// checkTakedowns keeps a new or restored folder from storing again what was forgotten.
func (a *auditor) checkTakedowns(shard int, theirs []storage.Takedown) error {
	if len(theirs) == 0 {
		a.peers[shard].met = true
		return nil
	}
	ours, err := a.store.Takedowns()
	if err != nil {
		return err
	}
	for _, t := range theirs {
		if _, found := slices.BinarySearch(ours, t); !found {
			return fmt.Errorf("shard %[1]d has forgotten %[2]q, but this data folder, which may hold such pages, has not; "+
				"save what heedbot forget --list prints for shard %[1]d, give it to heedbot forget --file for this folder, and start this worker again. "+
				"If that takedown has been lifted, run heedbot forget --undo on every shard instead", shard, t)
		}
		a.peers[shard].checked = t
	}
	return nil
}
