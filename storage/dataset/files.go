package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// checkFile says what is wrong with a file that the manifest lists, if anything is.
func checkFile(path string, want file) (problem string) {
	// Opening a named pipe would wait for ever. A link to a file is fine, as in Hugging Face's cache.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "is not a file"
	}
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

// strays describes what lies in a dataset's folder and must not.
func strays(dir string, m manifest) (problems []string, err error) {
	// Loaders go by pattern, and some patterns match hidden files and enter folders.
	shards, err := os.ReadDir(filepath.Join(dir, shardFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, shard := range shards {
		if path := shardFolder + "/" + shard.Name(); !m.lists(path) {
			problems = append(problems, path+" is not in the manifest, and a loader may read it (move it away: an export leaves it there)")
		}
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if isDraft(entry) {
			problems = append(problems, entry.Name()+" is the draft of an unfinished export, and may hold erased text")
		}
	}
	return problems, nil
}
