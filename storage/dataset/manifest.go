package dataset

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	stdhash "hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	manifestName = "manifest.json"
	shardFolder  = "data"
	generator    = "heedbot"
)

// ErrNotDataset reports a folder that [Write] did not make.
var ErrNotDataset = errors.New("not a dataset that heedbot exported")

// manifest lists a dataset's files. Add fields to it, and change none.
type manifest struct {
	Generator string `json:"generator"`
	// Exported is when the export began.
	Exported time.Time `json:"exported"`
	// Crawls identifies the stores by when their first runs began.
	Crawls []time.Time `json:"crawls"`
	// Ledgers says how far each store's ledger had come. An older manifest has only Exported to go by.
	Ledgers   []ledgerMark `json:"ledgers,omitempty"`
	Format    Format       `json:"format"`
	Selection Selection    `json:"selection"`
	Report
	// Incomplete says that a store was damaged, so that rows or evidence may be missing.
	Incomplete bool   `json:"incomplete,omitempty"`
	Files      []file `json:"files"`
	// Unfinished marks the manifest that stands in a folder while its files are replaced.
	Unfinished bool `json:"unfinished,omitempty"`
}

type file struct {
	Path   string `json:"path"` // with forward slashes
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
	Rows   int    `json:"rows,omitempty"` // only in a shard
}

// Recognise returns an error that wraps [ErrNotDataset] unless dir holds a dataset.
func Recognise(dir string) error {
	_, err := readManifest(dir)
	return err
}

func readManifest(dir string) (manifest, error) {
	data, err := manifestBytes(dir)
	if err != nil {
		return manifest{}, err
	}
	return parseManifest(dir, data)
}

func manifestBytes(dir string) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err != nil {
		return nil, fmt.Errorf("%s is %w: %w", dir, ErrNotDataset, err)
	}
	return data, nil
}

func parseManifest(dir string, data []byte) (m manifest, err error) {
	if err := json.Unmarshal(data, &m); err != nil || !m.isValid() {
		return m, fmt.Errorf("%s is %w: its %s is not ours, or is damaged", dir, ErrNotDataset, manifestName)
	}
	return m, nil
}

// isValid reports whether heedbot wrote the manifest, and whether it lists files, all inside its folder.
func (m manifest) isValid() bool {
	isOutside := func(f file) bool { return !filepath.IsLocal(f.Path) }
	return m.Generator == generator && len(m.Files) > 0 && !slices.ContainsFunc(m.Files, isOutside)
}

// filledSplits returns the splits that have rows. A loader fails on any other.
func (m manifest) filledSplits() []SplitSize {
	return slices.DeleteFunc(slices.Clone(m.Splits), func(s SplitSize) bool { return s.Rows == 0 })
}

func (m manifest) lists(path string) bool {
	return slices.ContainsFunc(m.Files, func(f file) bool { return f.Path == path })
}

// An output is a file being written, and measured.
type output struct {
	*bufio.Writer
	file
	disk *os.File
	sum  stdhash.Hash
}

func create(dir, path string) (*output, error) {
	disk, err := os.Create(filepath.Join(dir, path))
	o := &output{file: file{Path: path}, disk: disk, sum: sha256.New()}
	o.Writer = bufio.NewWriterSize(io.MultiWriter(disk, o.sum, (*counter)(&o.Bytes)), 64<<10)
	return o, err
}

// writeFile makes a whole file, and returns its line for the manifest.
func writeFile(dir, path string, write func(io.Writer) error) (file, error) {
	out, err := create(dir, path)
	if err != nil {
		return file{}, err
	}
	writeErr := write(out)
	f, finishErr := out.finish()
	return f, cmp.Or(writeErr, finishErr)
}

func (o *output) finish() (file, error) {
	err := o.Flush()
	if err == nil {
		err = o.disk.Sync()
	}
	o.SHA256 = hex.EncodeToString(o.sum.Sum(nil))
	return o.file, errors.Join(err, o.disk.Close())
}

type counter int64

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}
