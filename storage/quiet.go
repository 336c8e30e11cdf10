package storage

import (
	"maps"
	"time"

	bolt "go.etcd.io/bbolt"
)

// KeepQuiet notes that no host of a registrable domain or IP address may be asked before that time.
// It forgets the times that have passed.
func (tx *Tx) KeepQuiet(server string, until time.Time) {
	quiets, err := readQuiets(tx.btx)
	tx.check(err)
	quiets[server] = until
	put(tx, tx.btx.Bucket(metaBucket), quietsKey, &quiets)
}

// Quiets returns the times given to [Tx.KeepQuiet] that have yet to pass, by server.
func (s *Store) Quiets() (quiets map[string]time.Time, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		quiets, err = readQuiets(tx)
		return err
	})
	return quiets, err
}

func readQuiets(tx *bolt.Tx) (map[string]time.Time, error) {
	quiets := map[string]time.Time{}
	err := decode(tx.Bucket(metaBucket).Get(quietsKey), &quiets)
	now := time.Now()
	maps.DeleteFunc(quiets, func(_ string, until time.Time) bool { return !until.After(now) })
	return quiets, err
}
