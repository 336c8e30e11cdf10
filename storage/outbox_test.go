package storage

import (
	"slices"
	"testing"
)

func TestMarkSentRemovesOnlyTheGivenLinks(t *testing.T) {
	s := filled(t, 0)
	ok(t, s.Update(func(tx *Tx) {
		for _, url := range []string{"https://a.test/", "https://b.test/", "https://c.test/"} {
			tx.Send(Link{URL: url})
		}
	}))
	links, err := s.Outbox(10)
	ok(t, err)
	if len(links) != 3 {
		t.Fatalf("the outbox holds %+v, want 3 links", links)
	}

	ok(t, s.MarkSent([]Link{links[0], links[2]}))

	left, err := s.Outbox(10)
	ok(t, err)
	if want := links[1:2]; !slices.Equal(left, want) {
		t.Errorf("the outbox holds %+v, want %+v", left, want)
	}
	summary, err := s.Summary()
	ok(t, err)
	if summary.Outbox != 1 {
		t.Errorf("the summary counts %d links in the outbox, want 1", summary.Outbox)
	}
}
