package storage

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/heedbot/heedbot/policy"

	bolt "go.etcd.io/bbolt"
)

// A Class orders a host's tasks: lower classes go first.
type Class uint8

// The classes, whose numbers are part of the store's format.
const (
	ClassRedirect Class = 10
	// These two start ranges, for folders that have a rate of their own.
	classSlowRevisit Class = 20
	classSlowNew     Class = classSlowRevisit + slowClasses
	ClassRevisit     Class = classSlowNew + slowClasses
	ClassNew         Class = 110
	// classVariant holds URLs that differ from several others only in their query.
	classVariant Class = 120

	slowClasses = 40
)

// Slowed returns the class in which a task of this class waits for its folder's turn.
func (c Class) Slowed(folder string) Class {
	offset := Class(crc32.ChecksumIEEE([]byte(folder)) % slowClasses)
	if c.Revisit() {
		return classSlowRevisit + offset
	}
	return classSlowNew + offset
}

// Slow reports a class that Slowed returns.
func (c Class) Slow() bool { return classSlowRevisit <= c && c < ClassRevisit }

// Revisit reports a class of URLs that have been requested before.
func (c Class) Revisit() bool { return c == ClassRevisit || classSlowRevisit <= c && c < classSlowNew }

// fewVariants is how many queries of one path are queued as ordinary URLs.
const fewVariants = 4

// A Task is a URL in the frontier.
type Task struct {
	URL   string
	Seed  uint32
	Depth int
	Hops  int // redirects that led here
	Class Class
	// Clean is set when URL has parameters that are to be dropped. Such a task is
	// not fetched: it queues Clean, provided that robots.txt allows URL too.
	Clean string
	// Again marks a URL that already has a decision; Whole rules out a conditional request.
	Again, Whole bool
	// Prior is the URL's decision when the task was read, if it had one.
	Prior *Page
	// Forgotten is set if a takedown covers it.
	Forgotten *policy.Reason
	// Listings are what sitemaps said of it then.
	Listings []Listing

	key []byte
}

// A lane is the part of a host's queue with one class, seed and origin, so
// that a seed at its limit or an origin that is down is passed over in one seek.
type lane [1 + 4 + 2]byte

func (t *Task) lane() (l lane) {
	l[0] = byte(t.Class)
	binary.BigEndian.PutUint32(l[1:], t.Seed)
	binary.BigEndian.PutUint16(l[5:], uint16(crc32.ChecksumIEEE([]byte(originOf(t.URL)))))
	return l
}

const (
	flagAgain = 1 << iota
	flagWhole
)

func (t *Task) encode(host string) []byte {
	var flags byte
	if t.Again {
		flags |= flagAgain
	}
	if t.Whole {
		flags |= flagWhole
	}
	value := binary.AppendUvarint(append(make([]byte, 0, len(t.URL)), flags, byte(t.Hops)), uint64(t.Depth))
	value = append(value, urlKey(t.URL)[len(host)+1:]...)
	if t.Clean != "" {
		value = append(append(value, 0), t.Clean...)
	}
	return value
}

func decodeTask(host string, key, value []byte) Task {
	l := key[len(host)+1:]
	depth, n := binary.Uvarint(value[2:])
	rest, clean, _ := bytes.Cut(value[2+n:], []byte{0})
	return Task{
		URL: joinURL(host, rest), Clean: string(clean), Depth: int(depth), Hops: int(value[1]),
		Class: Class(l[0]), Seed: binary.BigEndian.Uint32(l[1:]),
		Again: value[0]&flagAgain != 0, Whole: value[0]&flagWhole != 0, key: key,
	}
}

// seenKey makes all the spellings of one clean URL count as one, and apart from that URL itself.
func (t *Task) seenKey() []byte {
	if t.Clean != "" {
		return append(urlKey(t.Clean), 0)
	}
	return urlKey(t.URL)
}

// Discover queues a URL unless it has been seen before. If it has, nearer says that it was at a greater depth.
func (tx *Tx) Discover(t Task) (queued, nearer bool) {
	if t.Clean != "" && tx.seen.Get(urlKey(t.Clean)) != nil {
		return false, false
	}
	key := t.seenKey()
	before := tx.seen.Get(key)
	known, _ := binary.Uvarint(before)
	if nearer = t.Depth < int(known); before == nil || nearer {
		tx.check(tx.seen.Put(key, binary.AppendUvarint(nil, uint64(t.Depth))))
	}
	if before != nil {
		return false, nearer
	}
	if t.Class == ClassNew && t.Depth > 0 && tx.manyVariants(key) {
		t.Class = classVariant
	}
	tx.Enqueue(t)
	return true, false
}

func (tx *Tx) manyVariants(key []byte) bool {
	query := bytes.IndexByte(key, '?')
	if query < 0 {
		return false
	}
	n := 0
	tx.check(each(tx.seen, key[:query+1], nil, func(_, _ []byte) (bool, error) {
		n++
		return n <= fewVariants, nil
	}))
	return n > fewVariants
}

// Enqueue queues a URL that has been seen before.
func (tx *Tx) Enqueue(t Task) {
	h := tx.Host(HostOf(t.URL))
	l := t.lane()
	key := append(append(append(make([]byte, 0, len(h.Name)+1+len(l)+8), h.Name...), 0), l[:]...)
	tx.check(tx.queue.Put(binary.BigEndian.AppendUint64(key, tx.sequence(tx.queue)), t.encode(h.Name)))
	if h.Queued++; t.Class.Revisit() {
		h.Revisits++
	}
	h.Rested = never
	tx.summary.Queued++
}

// Done takes a task that [Store.Next] returned out of the frontier.
// Requested says that it counts toward the page limits.
func (tx *Tx) Done(t Task, requested bool) {
	h := tx.Host(HostOf(t.URL))
	tx.check(tx.queue.Delete(t.key))
	if h.Queued--; t.Class.Revisit() {
		h.Revisits--
	}
	tx.summary.Queued--
	if requested {
		h.Requested++
		tx.summary.Requested++
	}
	if t.Clean != "" {
		// Another spelling may be allowed where this one was not.
		tx.check(tx.seen.Delete(t.seenKey()))
	}
}

// A Cursor reads one host's queue, giving its lanes turns.
type Cursor struct {
	Host string
	// Held reports the URLs that the caller already has; they stay queued until they are Done.
	Held func(url string) bool
	// Room says how many tasks may be taken from the lane that starts with head.
	Room func(head *Task) int

	last lane
}

// Next returns up to limit tasks, all of the lowest class that has any to give.
func (s *Store) Next(cur *Cursor, limit int) (tasks []Task, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		r := queueReader{Cursor: cur, c: tx.Bucket(queueBucket).Cursor(), prefix: hostPrefix(cur.Host), limit: limit}
		for first, ok := r.laneFrom(nil); ok && len(r.tasks) == 0; first, ok = r.laneFrom(past(first[:1])) {
			r.readClass(first)
		}
		tasks = r.tasks
		for i := range tasks {
			if err := fillIn(tx, &tasks[i]); err != nil {
				return err
			}
		}
		return nil
	})
	return tasks, err
}

// fillIn adds what has been learnt of a URL since it was queued.
func fillIn(tx *bolt.Tx, t *Task) error {
	key := urlKey(t.URL)
	if depth, n := binary.Uvarint(tx.Bucket(seenBucket).Get(key)); n > 0 && depth > 0 {
		t.Depth = min(t.Depth, int(depth))
	}
	record, err := readPage(tx.Bucket(pageBucket), key)
	if err != nil {
		return err
	}
	if record != nil {
		t.Prior = &record.Page
	}
	t.Forgotten = forgotten(tx, t.URL)
	t.Listings, err = readListings(tx, t.URL)
	return err
}

type queueReader struct {
	*Cursor
	c      *bolt.Cursor
	prefix []byte
	limit  int
	tasks  []Task
}

// past returns a key beyond every key that starts with the given part of a lane.
func past(part []byte) []byte {
	return append(bytes.Clone(part), bytes.Repeat([]byte{0xff}, len(lane{})+8)...)
}

func (r *queueReader) key(rest []byte) []byte { return append(bytes.Clone(r.prefix), rest...) }

func (r *queueReader) laneFrom(start []byte) (lane, bool) {
	k, _ := r.c.Seek(r.key(start))
	if !bytes.HasPrefix(k, r.prefix) {
		return lane{}, false
	}
	return lane(k[len(r.prefix):]), true
}

// readClass goes once round the lanes of first's class, starting after the one that was read last.
func (r *queueReader) readClass(first lane) {
	following := func(l lane) lane {
		if next, ok := r.laneFrom(past(l[:])); ok && next[0] == first[0] {
			return next
		}
		return first
	}
	start := first
	if r.last[0] == first[0] {
		start = following(r.last)
	}
	for l := start; ; {
		r.readLane(l)
		if l = following(l); l == start || len(r.tasks) >= r.limit {
			return
		}
	}
}

func (r *queueReader) readLane(l lane) {
	prefix, room := r.key(l[:]), -1
	for k, v := r.c.Seek(prefix); room != 0 && len(r.tasks) < r.limit && bytes.HasPrefix(k, prefix); k, v = r.c.Next() {
		t := decodeTask(r.Host, k, v)
		if r.Held(t.URL) {
			continue
		}
		if room < 0 {
			if room = r.Room(&t); room <= 0 {
				return
			}
			if t.Class == classVariant {
				room = min(room, fewVariants) // an article may be queued at any moment
			}
		}
		t.key = bytes.Clone(k)
		r.tasks, r.last = append(r.tasks, t), l
		room--
	}
}
