package cluster

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/storage"
)

func (r *rig) forget(shard int, urls ...string) {
	var request storage.ForgetRequest
	for _, url := range urls {
		takedown, err := storage.ParseTakedown(url)
		ok(r, err)
		request.Takedowns = append(request.Takedowns, takedown)
	}
	_, err := r.stores[shard].Forget(request)
	ok(r, err)
}

func TestFolderMustHaveEveryTakedown(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.fan(3)
	var earlier []string // They sort before the one that is missing, and fill more than one answer.
	for n := range 2 * takedownBytes / 1000 {
		earlier = append(earlier, fmt.Sprintf("%s/1/%01000d", r.sites[1], n))
	}
	r.forget(0, append(earlier, r.sites[1]+"/2")...)
	r.forget(1, earlier...)
	first := r.start(r.join(0), r.stores[0])
	if err := r.start(r.join(1), r.stores[1])(); err == nil || !strings.Contains(err.Error(), "heedbot forget --file") {
		t.Fatalf("got %v", err)
	}
	r.forget(1, r.sites[1]+"/2")
	ok(t, errors.Join(r.start(r.join(1), r.stores[1])(), first()))
	r.wantStored(1, 2)
}

func TestTakedownsReachTheShardsOfTheirHosts(t *testing.T) {
	const shards = 5
	for takedown, want := range map[storage.Takedown]int{
		"example.org": 1, "*.example.org": 1, "example.org:81/a": 1, "[::1]": 1, "github.io": 1, "*.a.github.io": 1,
		"*.github.io": shards, "*.co.uk": shards,
	} {
		got := 0
		for shard := range shards {
			if reaches(takedown, shard, shards) {
				got++
			}
		}
		if got != want {
			t.Errorf("%s reaches %d shards, want %d", takedown, got, want)
		}
	}
}
