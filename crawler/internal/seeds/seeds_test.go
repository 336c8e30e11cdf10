package seeds_test

import (
	"testing"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/policy/pattern"
	"github.com/heedbot/heedbot/storage"
)

// tableOf gives the URLs the IDs 1, 2 and so on.
func tableOf(reach *seeds.Reach, urls ...string) *seeds.Table {
	table := seeds.NewTable(len(urls), nil)
	for i, url := range urls {
		table.Add(url, reach, &storage.Seed{ID: uint32(i + 1)})
	}
	table.Index()
	return table
}

func patterns(t *testing.T, written ...string) pattern.List {
	t.Helper()
	compiled, err := pattern.Compile(written...)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func TestStoreChoosesPagesButNotLinks(t *testing.T) {
	table := tableOf(&seeds.Reach{Scope: scope.Host, MaxDepth: 1, Store: patterns(t, `re:^/\d+$`)}, "http://a.test/")
	seed := table.Get(1)
	if !table.Stores(seed, "http://a.test/12") || table.Stores(seed, "http://a.test/") {
		t.Error("only a page that matches is stored, even if it is the seed")
	}
	if table.Home(&storage.Task{URL: "http://a.test/index", Seed: 1, Depth: 1}) != seed {
		t.Error("a page that is not stored is still visited")
	}
	if !table.Stores(nil, "http://b.test/") {
		t.Error("a page whose seed has left the config keeps its text")
	}
}

func TestALinkFindsTheSeedThatReachesIt(t *testing.T) {
	table := tableOf(&seeds.Reach{Scope: scope.Prefix, MaxDepth: 2}, "http://a.test/docs/", "http://b.test/")
	table.AddAnchor(table.Get(2), "http://moved.test/")
	for _, c := range []struct {
		url   string
		depth int
		want  *seeds.Seed
	}{
		{"http://a.test/docs/x", 2, table.Get(1)},
		{"http://a.test/docs/x", 3, nil},
		{"http://a.test/blog/", 1, nil},
		{"http://b.test/x", 1, table.Get(2)},
		{"http://moved.test/x", 1, table.Get(2)},
	} {
		if got := table.Home(&storage.Task{URL: c.url, Seed: 1, Depth: c.depth}); got != c.want {
			t.Errorf("%s at depth %d: got %v, want %v", c.url, c.depth, got, c.want)
		}
	}
}

func TestWhatOneSeedLeavesUnusedGoesToAnother(t *testing.T) {
	table := tableOf(&seeds.Reach{Scope: scope.Host}, "http://a.test/", "http://b.test/")
	limits := seeds.NewLimits(table, 10, 0, 0)
	takeAll := func() (taken int) {
		for limits.ForHost(0).Take(table.Get(1)) {
			taken++
		}
		return taken
	}
	limits.ForHost(0).Take(table.Get(2))
	if got := takeAll(); got != 5 || limits.Reached() {
		t.Errorf("took %d at first, want 5 and the limit not yet reached", got)
	}
	if !limits.ShareOut() {
		t.Fatal("nothing was shared out")
	}
	if got := takeAll(); got != 4 || !limits.Reached() || limits.ShareOut() {
		t.Errorf("took %d more, want 4 and the limit reached", got)
	}
}

func TestOnlyAWiderReachWidens(t *testing.T) {
	base := seeds.Reach{Scope: scope.Prefix, MaxDepth: 5, Exclude: patterns(t, "/x")}
	for name, c := range map[string]struct {
		reach seeds.Reach
		want  bool
	}{
		"the same":       {base, false},
		"a wider scope":  {seeds.Reach{Scope: scope.Host, MaxDepth: 5, Exclude: base.Exclude}, true},
		"deeper":         {seeds.Reach{Scope: scope.Prefix, MaxDepth: 6, Exclude: base.Exclude}, true},
		"less deep":      {seeds.Reach{Scope: scope.Prefix, MaxDepth: 4, Exclude: base.Exclude}, false},
		"other patterns": {seeds.Reach{Scope: scope.Prefix, MaxDepth: 5}, true},
	} {
		if got := seeds.Widens(base.Note(), c.reach.Note()); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
