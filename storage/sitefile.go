package storage

import (
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/heedbot/heedbot/policy"
)

// A SiteFile is a file of rules, such as robots.txt, as parsed. Its body is never stored.
type SiteFile struct {
	// Origin is the site that the rules are for. The file itself may lie elsewhere.
	Origin  string       `json:"-"`
	Fetched time.Time    `json:"fetched"`
	File    *policy.File `json:"file"`
}

// SaveFile keeps a site file in place of its last version.
func (tx *Tx) SaveFile(f SiteFile) {
	put(tx, tx.btx.Bucket(fileBucket), f.key(), &f)
}

// DropFile forgets a site file.
func (tx *Tx) DropFile(f SiteFile) { tx.check(tx.btx.Bucket(fileBucket).Delete(f.key())) }

func (f SiteFile) key() []byte {
	ref := f.File.Ref()
	return pairKey(f.Origin, string(ref.Kind)+" "+ref.URL)
}

func readWarnings(tx *bolt.Tx, origin string) (warnings []string, err error) {
	err = each(tx.Bucket(fileBucket), pairKey(origin, ""), nil, func(_, v []byte) (bool, error) {
		var f SiteFile
		if err := decode(v, &f); err != nil {
			return false, err
		}
		warnings = append(warnings, f.File.Warnings()...)
		return true, nil
	})
	return warnings, err
}

// Files returns the site files of all of a host's origins, however old.
func (s *Store) Files(host string) (files []SiteFile, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		return each(tx.Bucket(fileBucket), hostPrefix(host), nil, func(k, v []byte) (bool, error) {
			origin, _ := splitPair(k)
			files = append(files, SiteFile{Origin: origin})
			return true, decode(v, &files[len(files)-1])
		})
	})
	return files, err
}
