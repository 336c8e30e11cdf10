package storage

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	bolt "go.etcd.io/bbolt"
)

// formatVersion changes when an older heedbot would misread the file.
const formatVersion = 1

// Every key that belongs to a host starts with its name and a zero byte, so a
// commit touches few pages however large the store grows.
var (
	metaBucket     = []byte("meta")
	hostBucket     = []byte("hosts")     // name → Host
	seedBucket     = []byte("seeds")     // URL key → Seed
	seenBucket     = []byte("seen")      // URL key → least depth
	queueBucket    = []byte("queue")     // host, lane, sequence → Task
	pageBucket     = []byte("pages")     // URL key → Page
	textBucket     = []byte("documents") // sequence → a document's fields and zstd frame
	fileBucket     = []byte("files")     // origin key, kind, URL → SiteFile
	sitemapBucket  = []byte("sitemaps")  // origin key, URL → Sitemap
	listingBucket  = []byte("listings")  // URL key, sitemap → Listing
	removalBucket  = []byte("removals")  // sequence → Removal
	expiryBucket   = []byte("expiries")  // unavailable_after, URL key → nothing
	takedownBucket = []byte("takedowns") // Takedown → pending or settled
	timelineBucket = []byte("timeline")  // time → Counts
	outboxBucket   = []byte("outbox")    // sequence → Link
	// A store gets this one when it first needs it.
	shapeBucket = []byte("shapes") // host → what is known of its traps

	buckets = [][]byte{
		metaBucket, hostBucket, seedBucket, seenBucket, queueBucket, pageBucket, textBucket, fileBucket, sitemapBucket, listingBucket,
		removalBucket, expiryBucket, takedownBucket, timelineBucket, outboxBucket,
	}

	formatKey  = []byte("format")
	summaryKey = []byte("summary")
	quietsKey  = []byte("quiets")
)

func writeFormat(tx *bolt.Tx) error {
	for _, name := range buckets {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	return tx.Bucket(metaBucket).Put(formatKey, []byte(strconv.Itoa(formatVersion)))
}

// probeKeys is how many keys of each bucket are read to look for damage when a
// store is opened. That covers all of a small store, and takes a few
// milliseconds in a large one.
const probeKeys = 20_000

func checkFormat(tx *bolt.Tx) error {
	path := tx.DB().Path()
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Size() < tx.Size() {
		return damage(fmt.Sprintf("it was cut short, to %d of %d bytes", info.Size(), tx.Size()))
	}
	meta := tx.Bucket(metaBucket)
	if meta == nil {
		return damage("it is not a heedbot store")
	}
	version, err := strconv.Atoi(string(meta.Get(formatKey)))
	if err != nil {
		return damage("it names no format version")
	}
	if version > formatVersion {
		return fmt.Errorf("%s has format %d, which is newer than this heedbot reads (%d); upgrade heedbot", path, version, formatVersion)
	}
	for _, name := range buckets {
		bucket := tx.Bucket(name)
		if bucket == nil {
			return damage("it has no " + string(name))
		}
		c := bucket.Cursor()
		k, _ := c.First()
		for n := 0; k != nil && n < probeKeys; n++ {
			k, _ = c.Next()
		}
	}
	return nil
}

// HostOf returns the host name of a canonical URL, without its port.
func HostOf(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	if strings.HasPrefix(rest, "[") {
		return rest[:strings.IndexByte(rest, ']')+1]
	}
	if end := strings.IndexAny(rest, ":/"); end >= 0 {
		return rest[:end]
	}
	return rest
}

func originOf(url string) string {
	at := strings.Index(url, "://") + len("://")
	if slash := strings.IndexByte(url[at:], '/'); slash >= 0 {
		return url[:at+slash]
	}
	return url
}

func hostPrefix(host string) []byte { return append([]byte(host), 0) }

// urlKey is the host, a zero byte, one letter for the scheme, then port and path.
func urlKey(url string) []byte {
	host := HostOf(url)
	scheme, rest, _ := strings.Cut(url, "://")
	letter := byte('h')
	if scheme == "https" {
		letter = 's'
	}
	key := make([]byte, 0, len(rest)+3)
	key = append(key, host...)
	key = append(key, 0, letter)
	return append(key, rest[len(host):]...)
}

// keyURL is the inverse of urlKey.
func keyURL(key []byte) string {
	host, rest, _ := bytes.Cut(key, []byte{0})
	return joinURL(string(host), rest)
}

// joinURL rebuilds a URL from its host and the part of its key after the host.
func joinURL(host string, rest []byte) string {
	if rest[0] == 's' {
		return "https://" + host + string(rest[1:])
	}
	return "http://" + host + string(rest[1:])
}

// number encodes n so that keys sort in numerical order.
func number(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

// decode reads a JSON record; a missing one leaves into as it is.
func decode[T any](value []byte, into *T) error {
	if value != nil && json.Unmarshal(value, into) != nil {
		return damage("a record cannot be read")
	}
	return nil
}

// each calls visit for the keys that have prefix and follow after, until it returns false.
func each(b *bolt.Bucket, prefix, after []byte, visit func(k, v []byte) (bool, error)) error {
	c := b.Cursor()
	start := prefix
	if after != nil {
		start = append(after[:len(after):len(after)], 0)
	}
	for k, v := c.Seek(start); k != nil && bytes.HasPrefix(k, prefix); k, v = c.Next() {
		if more, err := visit(k, v); err != nil || !more {
			return err
		}
	}
	return nil
}
