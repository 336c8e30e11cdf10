package storage

import (
	"maps"
	"time"
)

// KeepQuiet notes that no host of a registrable domain or IP address may be asked before that time.
// It forgets the times that have passed.
func (tx *Tx) KeepQuiet(server string, until time.Time) {
	quiets := readQuiets(tx.view)
	quiets[server] = until
	put(tx.bucket(metaBucket), quietsKey, &quiets)
}

// Quiets returns the times given to [Tx.KeepQuiet] that have yet to pass, by server.
func (s *Store) Quiets() (quiets map[string]time.Time, err error) {
	err = s.view(func(v *view) { quiets = readQuiets(v) })
	return quiets, err
}

func readQuiets(v *view) map[string]time.Time {
	quiets := map[string]time.Time{}
	decode(v.bucket(metaBucket), quietsKey, &quiets)
	now := time.Now()
	maps.DeleteFunc(quiets, func(_ string, until time.Time) bool { return !until.After(now) })
	return quiets
}
