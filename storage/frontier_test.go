package storage

import (
	"fmt"
	"path"
	"strings"
	"testing"
)

// drain reads a queue to its end, and returns the last segment of each URL.
func drain(t *testing.T, s *Store, cursor *Cursor) string {
	t.Helper()
	if cursor.Skip == nil {
		cursor.Skip = map[string]bool{}
	}
	var order []string
	for {
		tasks, err := s.Queued(cursor, 16)
		ok(t, err)
		if len(tasks) == 0 {
			return strings.Join(order, " ")
		}
		for _, task := range tasks {
			cursor.Skip[task.URL] = true
			order = append(order, path.Base(task.URL))
		}
	}
}

func TestLanesTakeTurnsInClassOrder(t *testing.T) {
	s := filled(t, 0)
	ok(t, s.Update(func(tx *Tx) {
		for n := range laneShare + 1 {
			tx.Discover(Task{URL: fmt.Sprint("http://h.test:81/a", n), Seed: 1, Class: ClassNew})
		}
		tx.Discover(Task{URL: "http://h.test:81/b", Seed: 2, Class: ClassNew})
		tx.Discover(Task{URL: "https://h.test/r", Class: ClassRedirect})
		tx.Discover(Task{URL: "https://h.test.org/other", Class: ClassRedirect})
	}))
	if got, want := drain(t, s, &Cursor{Host: "h.test"}), "r a0 a1 a2 a3 a4 a5 a6 a7 b a8"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALaneThatIsPassedOverReturnsAtRewind(t *testing.T) {
	s := filled(t, 0)
	redirect := Task{URL: "http://h.test/r", Class: ClassRedirect}
	ok(t, s.Update(func(tx *Tx) {
		tx.Discover(redirect)
		tx.Discover(Task{URL: "http://h.test/a", Class: ClassNew})
	}))
	cursor := &Cursor{Host: "h.test"}
	cursor.PassOver(&redirect)
	if got := drain(t, s, cursor); got != "a" {
		t.Errorf("got %q, want a alone", got)
	}
	cursor.Rewind()
	if got := drain(t, s, cursor); got != "r" {
		t.Errorf("after Rewind got %q, want r", got)
	}
}

func TestQueuedURLTakesItsLeastDepth(t *testing.T) {
	s := filled(t, 0)
	ok(t, s.Update(func(tx *Tx) {
		for _, depth := range []int{5, 2, 4} {
			tx.Discover(Task{URL: "http://h.test/", Depth: depth})
		}
	}))
	tasks, err := s.Queued(&Cursor{Host: "h.test"}, 9)
	ok(t, err)
	if len(tasks) != 1 {
		t.Fatalf("got %+v", tasks)
	}
	ok(t, s.FillIn(&tasks[0]))
	if tasks[0].Depth != 2 {
		t.Errorf("got %+v", tasks[0])
	}
}

func TestOnlyADecidedURLIsRequeuedAndOnlyOnce(t *testing.T) {
	s := filled(t, 1)
	var got []bool
	ok(t, s.Update(func(tx *Tx) {
		for _, url := range []string{"https://h0.test/0", "https://h0.test/0", "https://h0.test/unknown"} {
			got = append(got, tx.Requeue(Task{URL: url, Class: ClassRevisit}))
		}
	}))
	if fmt.Sprint(got) != "[true false false]" {
		t.Errorf("Requeue reported %v", got)
	}
	if queued := drain(t, s, &Cursor{Host: "h0.test"}); queued != "0" {
		t.Errorf("queued %q", queued)
	}
}

func TestOnlyTakingATaskEndsItsLanesTurn(t *testing.T) {
	s := filled(t, 0)
	first := Task{URL: "http://h.test/a", Seed: 1, Class: ClassNew}
	ok(t, s.Update(func(tx *Tx) {
		tx.Discover(first)
		tx.Discover(Task{URL: "http://h.test/b", Seed: 2, Class: ClassNew})
		tx.Discover(Task{URL: "http://h.test/c", Seed: 3, Class: ClassNew})
		tx.Discover(Task{URL: "http://h.test/r", Class: ClassRedirect})
	}))
	cursor := &Cursor{Host: "h.test"}
	cursor.Take(&first)
	for range 2 {
		cursor.Rewind()
		clear(cursor.Skip)
		if got, want := drain(t, s, cursor), "r b c a"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAStalledLaneGivesOneTaskUntilItIsServed(t *testing.T) {
	s := filled(t, 0)
	task := Task{URL: "http://h.test/0", Class: ClassNew}
	ok(t, s.Update(func(tx *Tx) {
		for n := range 3 {
			tx.Discover(Task{URL: fmt.Sprint("http://h.test/", n), Class: ClassNew})
		}
	}))
	cursor := &Cursor{Host: "h.test"}
	read := func() int {
		cursor.Rewind()
		tasks, err := s.Queued(cursor, 16)
		ok(t, err)
		return len(tasks)
	}
	cursor.Stall(&task)
	waiting := read()
	cursor.Take(&task)
	if served := read(); waiting != 1 || served != 3 {
		t.Errorf("read %d and then %d tasks, want 1 and 3", waiting, served)
	}
}
