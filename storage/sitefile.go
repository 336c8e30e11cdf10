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
	ref := f.File.Ref()
	put(tx, tx.btx.Bucket(fileBucket), pairKey(f.Origin, string(ref.Kind)+" "+ref.URL), &f)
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
