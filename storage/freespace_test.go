package storage

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
)

// The pages that are taken for clean are used and freed again, in one process and across several.
func TestNoTextHidesAmongTheCleanPages(t *testing.T) {
	defer func(was int64) { littleSpace = was }(littleSpace)
	littleSpace = 0
	dir, dice := folderWith(t, lived(t)), rand.New(rand.NewPCG(7, 7))
	for round := range 12 {
		host := fmt.Sprintf("round%d.test", round)
		edited(t, dir, func(s *Store) {
			if len(s.db.free.clean) == 0 {
				t.Fatal("no page is known to be clean")
			}
			for n := range 1 + dice.IntN(6) {
				url := fmt.Sprint("https://", host, "/", n)
				ok(t, s.Update(func(tx *Tx) { visit(t, tx, Page{URL: url}, "<title>Title of "+host+"</title>"+noise(dice, 900)) }))
			}
		})
		edited(t, dir, func(s *Store) {
			ok(t, s.Update(func(tx *Tx) {
				visit(t, tx, Page{URL: "https://" + host + "/last"}, "<title>Title of "+host+"</title>text")
			}))
			_, err := s.Forget(ForgetRequest{Takedowns: []Takedown{Takedown(host)}})
			ok(t, err)
			if holds(t, dir, "Title of "+host) {
				t.Fatalf("round %d has left text", round)
			}
		})
	}
}

func TestNoPageIsCleanAfterACommitThatWasCutShort(t *testing.T) {
	defer func(was int64) { littleSpace = was }(littleSpace)
	littleSpace = 0
	edited(t, folderWith(t, lived(t)), func(s *Store) {
		// This is the file as a commit finds it, just before it writes to free pages.
		var file []byte
		err := s.db.transact(true, func(v *view) {
			v.check(s.db.beginWriting(v.file))
			file, _ = os.ReadFile(s.db.path)
			v.check(errors.New("the disk has failed"))
		})
		if err == nil || len(s.db.free.clean) > 0 {
			t.Errorf("after a failure: %v, and %d clean pages", err, len(s.db.free.clean))
		}
		edited(t, folderWith(t, file), func(s *Store) {
			if len(s.db.free.clean) > 0 {
				t.Errorf("after a crash: %d clean pages", len(s.db.free.clean))
			}
		})
	})
}
