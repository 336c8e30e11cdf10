package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/heedbot/heedbot/storage"
)

// A Verification is what [Verify] found.
type Verification struct {
	Rows, Stale int
	// Damage says which files are missing, changed or added.
	Damage []string
}

// Verify checks a dataset against its checksums and against the removals of
// the stores that it came from. It calls stale for each row that has since been
// erased, or has lost text to a publisher's mark.
func Verify(dir string, from []storage.Reader, stale func(RemovedRow) error) (v Verification, err error) {
	m, err := readManifest(dir)
	if err != nil {
		return v, err
	}
	removed, err := removedSince(m, from)
	if err != nil {
		return v, fmt.Errorf("%s: %w", dir, err)
	}
	for _, f := range m.Files {
		path := filepath.Join(dir, f.Path)
		if problem := check(path, f); problem != "" {
			v.Damage = append(v.Damage, f.Path+" "+problem)
			continue
		}
		if f.Rows == 0 {
			continue
		}
		err := readShard(path, func(row rowKey) error {
			v.Rows++
			r, found := removed[row.URL]
			if !found {
				return nil
			}
			now, err := r.store.Lookup(row.URL)
			if err != nil {
				return err
			}
			// A publisher may have lifted the refusal, so that the same text is stored again.
			if now.SHA256 == row.SHA256 && !r.Partial {
				return nil
			}
			v.Stale++
			return stale(newRemovedRow(r.Removal))
		})
		if err != nil {
			return v, err
		}
	}
	// Loaders go by pattern, so a shard that was added would be trained on.
	shards, _ := os.ReadDir(filepath.Join(dir, "data"))
	for _, shard := range shards {
		if path := "data/" + shard.Name(); !m.lists(path) && shard.Name()[0] != '.' {
			v.Damage = append(v.Damage, path+" is not in the manifest")
		}
	}
	return v, nil
}

type removal struct {
	storage.Removal
	store storage.Reader
}

func removedSince(m manifest, from []storage.Reader) (map[string]removal, error) {
	removed := map[string]removal{}
	missing := slices.Clone(m.Crawls)
	for _, store := range from {
		summary, err := store.Summary()
		if err != nil {
			return nil, err
		}
		missing = slices.DeleteFunc(missing, func(first time.Time) bool { return first.Equal(summary.Run.First) })
		for r, err := range storage.Removals(store) {
			if err != nil {
				return nil, err
			}
			if r.Date.After(m.Exported) {
				removed[r.URL] = removal{r, store}
			}
		}
	}
	if len(missing) > 0 {
		return nil, errors.New("it was exported from a crawl that is not among those given, whose removals cannot be checked; name each of its data folders with --data")
	}
	return removed, nil
}

func check(path string, want file) (problem string) {
	in, err := os.Open(path)
	if err != nil {
		return "is missing, or cannot be opened"
	}
	defer in.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, in); err != nil || hex.EncodeToString(sum.Sum(nil)) != want.SHA256 {
		return "does not match its checksum"
	}
	return ""
}
