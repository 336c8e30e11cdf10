package storage

import "encoding/hex"

// The index of digests has the start of each text's hash, in the order of the documents. An index in
// order of hash would have each commit rewrite a page for each document. This one is only appended
// to, and so small that a search can read all of it. Entries of erased documents stay, and lead nowhere.
const (
	digestBytes    = 4
	digestsInGroup = 448 // Two groups fill a page.
)

// A digestIndex holds the group that a transaction is adding to.
type digestIndex struct {
	view    *view
	group   uint64
	digests []byte
}

func digestOf(sha256 string) (digest [digestBytes]byte) {
	_, _ = hex.Decode(digest[:], []byte(sha256[:min(len(sha256), 2*digestBytes)])) // What is no hash matches nothing.
	return digest
}

func (x *digestIndex) add(document uint64, sha256 string) {
	if group := document / digestsInGroup; x.digests == nil || group != x.group {
		x.flush()
		x.group = group
		x.digests = make([]byte, digestsInGroup*digestBytes)
		copy(x.digests, x.view.bucket(digestBucket).Get(number(group)))
	}
	digest := digestOf(sha256)
	copy(x.digests[document%digestsInGroup*digestBytes:], digest[:])
}

func (x *digestIndex) flush() {
	if x.digests == nil {
		return
	}
	b := x.view.bucket(digestBucket)
	b.Fill(1)
	b.Put(number(x.group), x.digests)
}
