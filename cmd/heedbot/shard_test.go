package main

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/storage"
)

func TestCommandsNameTheShardsThatTheyLack(t *testing.T) {
	var data []string
	for _, index := range []int{0, 2, 1} {
		dir := t.TempDir()
		store, err := storage.Create(dir)
		if err != nil {
			t.Fatal(err)
		}
		err = store.Update(func(tx *storage.Tx) { tx.Run().Shard = storage.Shard{Crawl: "news", Index: index, Count: 3} })
		if err != nil || store.Close() != nil {
			t.Fatal("cannot prepare the store: ", err)
		}
		data = append(data, "--data", dir)
	}
	for _, command := range []string{"export", "export --removed", "status --json", "why https://a.test/", "report --out -", "forget a.test --quiet"} {
		for folders, want := range map[int]bool{2: true, 3: false} {
			var stderr bytes.Buffer
			status := run(slices.Concat(strings.Fields(command), data[:2*folders]), io.Discard, &stderr)
			if status != 0 || strings.Contains(stderr.String(), "shard 1") != want {
				t.Errorf("%s with %d folders: exit status %d, %s", command, folders, status, &stderr)
			}
		}
	}
	var stderr bytes.Buffer
	run(slices.Concat([]string{"forget", "--list"}, data[:2]), io.Discard, &stderr)
	if !strings.Contains(stderr.String(), "leaves out shard 1 and shard 2") {
		t.Errorf("forget --list, which erases nothing, says %s", &stderr)
	}
}
