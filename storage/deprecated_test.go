package storage

import (
	"strings"
	"testing"

	"github.com/heedbot/heedbot/policy"
)

func TestNextGivesLanesTurnsInClassOrder(t *testing.T) {
	s := filled(t, 0)
	ok(t, s.Update(func(tx *Tx) {
		for _, path := range strings.Fields("a1 a2 a3 b1 b2 c1 a1") {
			tx.Discover(Task{URL: "http://h.test:81/" + path, Seed: uint32(path[0]), Class: ClassNew})
		}
		tx.Discover(Task{URL: "https://h.test/r", Class: ClassRedirect})
		tx.Discover(Task{URL: "https://h.test.org/other", Class: ClassRedirect})
	}))
	held := map[string]bool{}
	cursor := Cursor{Host: "h.test", Held: func(url string) bool { return held[url] }, Room: func(head *Task) int {
		if head.Seed == 'c' {
			return 0
		}
		return 1
	}}
	var order []string
	for {
		tasks, err := s.Next(&cursor, 1)
		ok(t, err)
		if len(tasks) == 0 {
			break
		}
		held[tasks[0].URL] = true
		order = append(order, tasks[0].URL[strings.LastIndex(tasks[0].URL, "/")+1:])
	}
	if got, want := strings.Join(order, " "), "r a1 b1 a2 b2 a3"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReviewErasesAndRequeues(t *testing.T) {
	s := filled(t, 7)
	const refused, due = "https://h0.test/0", "https://h0.test/3"
	by := Reviewer{
		Refuse: func(url string) []policy.Reason {
			if url != refused {
				return nil
			}
			return []policy.Reason{{Signal: policy.SignalRobots}}
		},
		Due: func(p *Page) *Task {
			if p.URL != due {
				return nil
			}
			return &Task{Class: ClassRevisit}
		},
	}
	var foreseen []string
	ok(t, s.Update(func(tx *Tx) {
		tx.Rehearse(func(r Removal) { foreseen = append(foreseen, r.URL) })
		tx.Review("h0.test", "", by)
	}))
	wantDocuments(t, s, 7)
	if len(foreseen) != 1 || foreseen[0] != refused {
		t.Errorf("foresaw %q", foreseen)
	}

	ok(t, s.Update(func(tx *Tx) { tx.Review("h0.test", "", by) }))
	wantDocuments(t, s, 6)
	if got := drain(t, s, &Cursor{Host: "h0.test"}); got != "3" {
		t.Errorf("queued %q, want 3 alone", got)
	}
}
