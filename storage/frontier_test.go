package storage

import (
	"strings"
	"testing"
)

func TestLanesTakeTurnsInClassOrder(t *testing.T) {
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
		if ok(t, err); len(tasks) == 0 {
			break
		}
		held[tasks[0].URL] = true
		order = append(order, tasks[0].URL[strings.LastIndex(tasks[0].URL, "/")+1:])
	}
	if got, want := strings.Join(order, " "), "r a1 b1 a2 b2 a3"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestQueuedURLTakesItsLeastDepth(t *testing.T) {
	s := filled(t, 0)
	ok(t, s.Update(func(tx *Tx) {
		for _, depth := range []int{5, 2, 4} {
			tx.Discover(Task{URL: "http://h.test/", Depth: depth})
		}
	}))
	tasks, err := s.Next(&Cursor{Host: "h.test", Held: func(string) bool { return false }, Room: func(*Task) int { return 9 }}, 9)
	if ok(t, err); len(tasks) != 1 || tasks[0].Depth != 2 {
		t.Errorf("got %+v", tasks)
	}
}
