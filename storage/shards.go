package storage

import (
	"fmt"
	"slices"
	"strings"
)

// MissingShards names the shards of the readers' crawls that none of them holds,
// such as `shard 1 and shard 2 of the crawl "news"`. It returns "" if none is missing.
func MissingShards(readers ...Reader) (string, error) {
	var crawls []Shard // each as its shard 0
	held := map[Shard]bool{}
	for _, r := range readers {
		summary, err := r.Summary()
		if err != nil {
			return "", err
		}
		shard := summary.Run.Shard
		held[shard] = true
		shard.Index = 0
		if !slices.Contains(crawls, shard) {
			crawls = append(crawls, shard)
		}
	}
	var parts []string
	for _, crawl := range crawls {
		var missing []int
		for shard := crawl; shard.Index < crawl.Count; shard.Index++ {
			if !held[shard] {
				missing = append(missing, shard.Index)
			}
		}
		if len(missing) > 0 {
			parts = append(parts, fmt.Sprintf("%s of the crawl %q", nameShards(missing), crawl.Crawl))
		}
	}
	return strings.Join(parts, "; "), nil
}

// longestRun is the most shards in a row that are named one by one.
const longestRun = 8

// nameShards lists sorted shards in words.
func nameShards(shards []int) string {
	var names []string
	for len(shards) > 0 {
		run := 1
		for run < len(shards) && shards[run] == shards[0]+run {
			run++
		}
		name := fmt.Sprint("shard ", shards[0])
		if run > longestRun {
			name += fmt.Sprint(" to shard ", shards[run-1])
		} else {
			run = 1
		}
		names = append(names, name)
		shards = shards[run:]
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
