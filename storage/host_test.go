package storage

import (
	"errors"
	"fmt"
	"testing"

	bolt "go.etcd.io/bbolt"
)

func TestHostsComeBackInOrderWithTheirOwnRecords(t *testing.T) {
	const n = 2*4*chunk + 1 // more than two calls of HostsAfter return
	name := func(i int) string { return fmt.Sprintf("h%05d.test", i) }
	s := filled(t, 0)
	ok(t, s.Update(func(tx *Tx) {
		for i := range n {
			tx.Host(name(i)).Problem = "problem of " + name(i)
		}
	}))
	got := 0
	for h, err := range Hosts(s) {
		ok(t, err)
		if h.Name != name(got) || h.Problem != "problem of "+name(got) {
			t.Fatalf("host %d is %+v", got, h)
		}
		got++
	}
	if got != n {
		t.Errorf("got %d hosts, want %d", got, n)
	}
}

func TestUnreadableHostRecordIsDamage(t *testing.T) {
	s := filled(t, 3)
	ok(t, s.db.bolt.Update(func(tx *bolt.Tx) error {
		return tx.Bucket(hostBucket.name).Put([]byte("h1.test"), []byte("not JSON"))
	}))
	if _, err := s.HostsAfter(""); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v, want ErrDamaged", err)
	}
}
