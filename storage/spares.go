package storage

import (
	"os"
	"strings"
)

// spares keeps a second copy of what neither the web nor the rest of the store
// could bring back: the takedowns, and the record of the runs. Only a repair reads it.
type spares struct{ view *view }

// No takedown starts with a space.
var (
	spareCountKey = []byte(" count")
	spareRunKey   = []byte(" run")
)

// A spareCount tells a repair whether it has found every takedown.
type spareCount struct {
	Takedowns int `json:"takedowns"`
	// Padding keeps the bucket out of the directory's page, where bbolt puts the takedowns themselves while they are few.
	Padding string `json:"padding"`
}

// fill copies what the store has.
func (s spares) fill(run *Run) {
	s.keepRun(run)
	takedowns := s.view.bucket(takedownBucket)
	list := listTakedowns(s.view, nil)
	for _, t := range list {
		takedowns.Put([]byte(t), takedowns.Get([]byte(t))) // That seals it.
		s.view.bucket(spareBucket).Put([]byte(t), nil)
	}
	s.count(len(list))
}

func (s spares) keepRun(run *Run) { put(s.view.bucket(spareBucket), spareRunKey, run) }

// add copies takedowns that were not in force, and remove drops some that were.
func (s spares) add(takedowns []Takedown) {
	for _, t := range takedowns {
		s.view.bucket(spareBucket).Put([]byte(t), nil)
	}
	s.count(s.counted() + len(takedowns))
}

func (s spares) remove(takedowns []Takedown) {
	for _, t := range takedowns {
		s.view.bucket(spareBucket).Delete([]byte(t))
	}
	s.count(s.counted() - len(takedowns))
}

// counted returns how many takedowns are in force, or -1 if that is lost.
func (s spares) counted() int {
	count := spareCount{Takedowns: -1}
	decode(s.view.bucket(spareBucket), spareCountKey, &count)
	return count.Takedowns
}

func (s spares) count(takedowns int) {
	put(s.view.bucket(spareBucket), spareCountKey, &spareCount{takedowns, strings.Repeat(" ", os.Getpagesize()/4)})
}

func (s spares) takedowns() (list []Takedown) {
	s.view.bucket(spareBucket).Each(nil, nil, func(key, _ []byte) bool {
		if key[0] != ' ' {
			list = append(list, Takedown(key))
		}
		return true
	})
	return list
}
