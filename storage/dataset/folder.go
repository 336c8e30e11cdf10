package dataset

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/heedbot/heedbot/storage"
)

// Options describes a dataset folder.
type Options struct {
	Selection
	Format Format // Parquet if empty
	// Force replaces an earlier export in the folder.
	Force bool
	// ShardBytes is the size at which a shard ends; 256 MB if zero.
	ShardBytes int64
	// Key signs the manifest, if it is set.
	Key ed25519.PrivateKey
}

// ErrEmpty reports that no row was selected, and so nothing was written.
var ErrEmpty = errors.New("no rows to export")

// Write makes a dataset in dir: shards, a Hugging Face card, Croissant
// metadata, the evidence for its rows, the removals so far and a manifest.
// A new folder appears whole or not at all. For one that exists, see [ErrUnfinished].
func Write(ctx context.Context, from []storage.Reader, dir string, o Options) (Tally, error) {
	o.Format = cmp.Or(o.Format, Parquet)
	o.ShardBytes = cmp.Or(o.ShardBytes, 256e6)
	if o.Format != Parquet && o.Format != JSONL {
		return Tally{}, fmt.Errorf("unknown format %q; use parquet or jsonl", o.Format)
	}
	if o.Key != nil && len(o.Key) != ed25519.PrivateKeySize {
		return Tally{}, errKeySize
	}
	stage, err := newStage(dir, o.Force)
	if err != nil {
		return Tally{}, err
	}
	defer stage.discard()
	w := writer{Options: o, from: from, dir: stage.draft, facts: newFacts(stage.name())}
	w.manifest = manifest{Generator: generator, Exported: time.Now().UTC(), Format: o.Format, Selection: o.Selection}
	// The marks come before the first row, so that whatever is erased during the export follows them.
	if err := w.markLedgers(); err != nil {
		return w.Tally, err
	}
	if err := w.shards(ctx); err != nil {
		return w.Tally, err
	}
	if err := w.describe(); err != nil {
		return w.Tally, err
	}
	if err := w.seal(); err != nil {
		return w.Tally, err
	}
	if err := ctx.Err(); err != nil {
		return w.Tally, err
	}
	return w.Tally, stage.publish(w.manifest)
}

type writer struct {
	Options
	manifest
	from  []storage.Reader
	dir   string
	facts *facts

	shard    *output
	rows     rowWriter
	evidence *evidenceWriter
}

func (w *writer) markLedgers() error {
	for _, store := range w.from {
		mark, err := markLedger(store)
		if err != nil {
			return err
		}
		w.Crawls = append(w.Crawls, mark.Crawl)
		w.Ledgers = append(w.Ledgers, mark)
	}
	return nil
}

// shards writes the rows, and the evidence that they rest on.
func (w *writer) shards(ctx context.Context) (err error) {
	if err := os.Mkdir(filepath.Join(w.dir, shardFolder), 0o755); err != nil {
		return err
	}
	w.evidence, err = newEvidenceWriter(w.dir)
	if err != nil {
		return err
	}
	selection := w.Options.Selection
	w.Tally, err = selection.rows(ctx, w.from, w.add)
	evidence, evidenceErr := w.evidence.finish()
	err = cmp.Or(err, w.endShard(), evidenceErr)
	if err != nil {
		return err
	}
	if w.Tally.Rows == 0 {
		return ErrEmpty
	}
	// A shard's name includes the number of shards, which is known only now.
	for i := range w.Files {
		f := &w.Files[i]
		name := fmt.Sprintf("data/train-%05d-of-%05d%s", i, len(w.Files), w.Options.Format.extension())
		if err := os.Rename(filepath.Join(w.dir, f.Path), filepath.Join(w.dir, name)); err != nil {
			return err
		}
		f.Path = name
	}
	w.Files = append(w.Files, evidence)
	return nil
}

func (w *writer) add(row Row, source provenance) error {
	if err := w.evidence.add(source); err != nil {
		return err
	}
	if w.shard == nil {
		shard, err := create(w.dir, fmt.Sprint("data/", len(w.Files)))
		if err != nil {
			return err
		}
		w.shard = shard
		w.rows = w.Options.Format.newWriter(shard)
	}
	w.facts.add(row)
	w.shard.Rows++
	if err := w.rows.write(row); err != nil {
		return err
	}
	if w.shard.Bytes+int64(w.shard.Buffered()) < w.ShardBytes {
		return nil
	}
	return w.endShard()
}

func (w *writer) endShard() error {
	if w.shard == nil {
		return nil
	}
	closeErr := w.rows.Close()
	f, err := w.shard.finish()
	w.Files = append(w.Files, f)
	w.shard = nil
	return cmp.Or(closeErr, err)
}

// describe writes the files that the manifest lists after the shards.
func (w *writer) describe() (err error) {
	w.facts.Crawl, err = storage.Total(w.from...)
	if err != nil {
		return err
	}
	w.Incomplete = slices.ContainsFunc(w.from, hasMetDamage)
	for _, part := range []struct {
		name  string
		write func(io.Writer) error
	}{
		{"croissant.json", func(out io.Writer) error { return writeJSON(out, newCroissant(w.facts, w.manifest)) }},
		{"README.md", func(out io.Writer) error { return writeCard(out, w.facts, w.manifest) }},
		{"removed.jsonl", func(out io.Writer) error {
			lines := newEncoder(out)
			return Removed(w.from, func(row RemovedRow) error { return lines.Encode(row) })
		}},
	} {
		f, err := writeFile(w.dir, part.name, part.write)
		if err != nil {
			return err
		}
		w.Files = append(w.Files, f)
	}
	return nil
}

// hasMetDamage reports a reader that goes on past damage, and has done so. Any other fails the export.
func hasMetDamage(r storage.Reader) bool {
	tolerant, isTolerant := r.(interface{ Damage() *storage.DamageError })
	return isTolerant && tolerant.Damage() != nil
}

// seal writes the manifest, and its signature if there is a key.
func (w *writer) seal() error {
	_, err := writeFile(w.dir, manifestName, func(out io.Writer) error { return writeJSON(out, w.manifest) })
	if err != nil || w.Key == nil {
		return err
	}
	return sign(w.dir, w.Key)
}

func writeJSON[T any](w io.Writer, value T) error {
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	return out.Encode(value)
}
