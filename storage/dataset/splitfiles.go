package dataset

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

// shardPattern matches the shards of one split, and of no other, since no split's name holds a hyphen.
func shardPattern(split string, f Format) string {
	return shardFolder + "/" + split + "-*" + f.extension()
}

// A splitWriter writes one split's rows, in as many shards as they need.
type splitWriter struct {
	SplitSize
	dir     string
	options *Options

	files []file
	shard *output // nil between shards
	rows  rowWriter
}

func (w *splitWriter) add(row *Row) error {
	if w.shard == nil {
		shard, err := create(w.dir, fmt.Sprint(shardFolder, "/", w.Name, "-", len(w.files)))
		if err != nil {
			return err
		}
		w.shard = shard
		w.rows = w.options.newRowWriter(shard)
	}
	w.Rows++
	w.shard.Rows++
	if err := w.rows.write(row); err != nil {
		return err
	}
	if w.shard.Bytes+int64(w.shard.Buffered()) < w.options.ShardBytes {
		return nil
	}
	return w.endShard()
}

func (w *splitWriter) endShard() error {
	if w.shard == nil {
		return nil
	}
	closeErr := w.rows.Close()
	f, err := w.shard.finish()
	w.files = append(w.files, f)
	w.shard = nil
	return cmp.Or(closeErr, err)
}

// finish returns the shards. A shard's name includes their number, which is known only now.
func (w *splitWriter) finish() ([]file, error) {
	if err := w.endShard(); err != nil {
		return nil, err
	}
	for i := range w.files {
		f := &w.files[i]
		name := fmt.Sprintf("%s/%s-%05d-of-%05d%s", shardFolder, w.Name, i, len(w.files), w.options.Format.extension())
		if err := os.Rename(filepath.Join(w.dir, f.Path), filepath.Join(w.dir, name)); err != nil {
			return nil, err
		}
		f.Path = name
	}
	return w.files, nil
}
