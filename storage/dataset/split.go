package dataset

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"slices"
)

// A Split is a share of a dataset's rows, in files of its own.
type Split struct {
	Name string `json:"name"`
	// Share is above 0, and at most 1.
	Share float64 `json:"share"`
}

// A SplitSize says how many rows a split got.
type SplitSize struct {
	Split
	Rows int `json:"rows"`
}

const (
	trainSplit, validationSplit, testSplit = "train", "validation", "test"
	// Each split holds a row group in memory.
	maxSplits = 10
	// roundingError lets 0.7, 0.2 and 0.1 add up to 1.
	roundingError = 1e-9
)

// splitName keeps to what Hugging Face takes, in one case, since some file systems know no other.
var splitName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

func (s Split) validate() error {
	switch isShare := 0 < s.Share && s.Share <= 1; {
	case !splitName.MatchString(s.Name):
		return fmt.Errorf("%q cannot name a split; use up to 40 lower-case letters, digits and _, with a letter first", s.Name)
	case s.Name == "all":
		return fmt.Errorf("%q cannot name a split, since loaders take it to mean every split; use another name", s.Name)
	case !isShare:
		return fmt.Errorf("the split %s cannot have a share of %v; use one above 0 and up to 1, such as 0.05", s.Name, s.Share)
	}
	return nil
}

// A splitter lays its splits side by side, from 0 to 1, and a row belongs to the one that its id's hash falls in.
// Validation is first and test is last, so that neither moves when another is added or resized.
type splitter []Split

func newSplitter(asked []Split) (splitter, error) {
	if len(asked) > maxSplits {
		return nil, fmt.Errorf("%d splits are too many; use %d at most", len(asked), maxSplits)
	}
	var all splitter
	rest := 1.0
	for _, s := range asked {
		if err := s.validate(); err != nil {
			return nil, err
		}
		if all.has(s.Name) {
			return nil, fmt.Errorf("the split %s is named twice; give it one share", s.Name)
		}
		all = append(all, s)
		rest -= s.Share
	}
	switch {
	case rest < -roundingError:
		return nil, fmt.Errorf("the splits' shares add up to %.9g; make that 1 or less, and train takes the rest", 1-rest)
	case rest > roundingError && all.has(trainSplit):
		return nil, fmt.Errorf("the splits' shares add up to %.9g; make that 1, or leave out train, which takes the rest", 1-rest)
	case rest > roundingError:
		all = append(all, Split{trainSplit, math.Round(rest/roundingError) / (1 / roundingError)})
	}
	rank := map[string]int{validationSplit: -1, trainSplit: 1, testSplit: 2}
	slices.SortFunc(all, func(a, b Split) int { return cmp.Or(rank[a.Name]-rank[b.Name], cmp.Compare(a.Name, b.Name)) })
	return all, nil
}

func (all splitter) has(name string) bool {
	return slices.ContainsFunc(all, func(s Split) bool { return s.Name == name })
}

// of returns the name of a row's split. The manual promises this hash, so it must never change.
func (all splitter) of(id string) string {
	sum := sha256.Sum256([]byte(id))
	point := float64(binary.BigEndian.Uint32(sum[:])) / (1 << 32)
	end := 0.0
	for _, s := range all {
		end += s.Share
		if point < end {
			return s.Name
		}
	}
	return all[len(all)-1].Name
}

// trainFirst returns the splits in the order in which people expect them.
func (all splitter) trainFirst() []Split {
	at := slices.IndexFunc(all, func(s Split) bool { return s.Name == trainSplit })
	if at < 0 {
		return all
	}
	return slices.Concat(all[at:at+1], all[:at], all[at+1:])
}
