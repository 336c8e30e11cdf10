package storage

import (
	"bytes"
	"fmt"
	"os"
	"testing"
	"time"
)

func TestSentLinksCanBeHadAgainFromAnyPosition(t *testing.T) {
	s := filled(t, 0)
	exchange, err := s.BeginExchange()
	ok(t, err)
	ok(t, s.Update(func(tx *Tx) {
		for n := range 101 {
			tx.Send(Link{URL: fmt.Sprint("https://a.test/", n), Seed: "https://b.test/", Depth: n})
		}
	}))
	links, err := s.Outbox(200)
	ok(t, err)
	at := func(count int) Position { return Position{}.After(links[:count]...) }
	ok(t, exchange.KeepSent(map[int]LinkBatch{1: {Links: links[:3]}, 2: {Links: links[100:]}}))
	for first := 3; first < 100; first += 10 {
		ok(t, exchange.KeepSent(map[int]LinkBatch{1: {Start: at(first), Links: links[first:min(100, first+10)]}}))
	}
	ok(t, exchange.MarkReceived(map[int]Position{1: at(2)}))
	_, err = s.Repair(RepairRequest{})
	ok(t, err)

	for count := range 100 {
		batch, err := exchange.SentAfter(1, uint64(count), 4)
		ok(t, err)
		if batch.Start != at(count) || batch.Start.After(batch.Links...) != at(min(100, count+4)) {
			t.Errorf("after %d: got %+v", count, batch)
		}
	}
	exchange, err = s.BeginExchange()
	ok(t, err)
	positions, _, err := exchange.Load()
	ok(t, err)
	if want := (Positions{Sent: at(100), Received: at(2)}); positions[1] != want {
		t.Errorf("got %+v, want %+v", positions[1], want)
	}
	if left, err := s.Outbox(10); err != nil || len(left) > 0 {
		t.Errorf("the outbox holds %v, %v", left, err)
	}
}

func TestMarkedTextInAnEarlierOutboxIsErased(t *testing.T) {
	s := filled(t, 0)
	const marked = "https://a.test/x%3Ey%3C/a%3E%3Cp%20mlnoindex%3Ewithheld"
	ok(t, s.Update(func(tx *Tx) {
		tx.Run().First = time.Now()
		tx.Send(Link{URL: marked})
		tx.Send(Link{URL: "https://a.test/plain"})
	}))
	exchange, err := s.BeginExchange()
	ok(t, err)
	_, legacy, err := exchange.Load()
	ok(t, err)
	ok(t, s.Purge())
	links, err := s.Outbox(10)
	ok(t, err)
	file, err := os.ReadFile(s.db.path)
	ok(t, err)
	if len(links) != 1 || legacy.Unkept || bytes.Contains(file, []byte("withheld")) {
		t.Errorf("the outbox holds %v, the legacy is %+v, or the text is still in the file", links, legacy)
	}
}

func TestPositionsNeverChange(t *testing.T) {
	got := Position{}.After(Link{Number: 7, URL: "https://a.test/", Seed: "https://b.test/", Depth: 1, Hops: 2})
	if want := (Position{Count: 1, Hash: 11847281143407889015}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
