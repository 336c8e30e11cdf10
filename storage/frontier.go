package storage

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/heedbot/heedbot/policy"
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
	// [Store.FillIn] sets the rest. Prior is the URL's decision, if it has one.
	Prior *Page
	// PriorSize is that of its stored text, in bytes.
	PriorSize int
	// Forgotten is set if a takedown covers it.
	Forgotten *policy.Reason
	// Listings are what sitemaps say of it.
	Listings []Listing

	key []byte
}

// A lane is the part of a host's queue with one class, seed and origin, so
// that a seed at its limit or an origin that is down is passed over in one seek.
type lane [1 + 4 + 2]byte

func (l lane) class() Class { return Class(l[0]) }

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

// taskKeyBytes is what follows the host's prefix in a task's key: its lane and its number.
const taskKeyBytes = len(lane{}) + 8

func isTaskKey(key []byte) bool {
	host, rest, _ := bytes.Cut(key, []byte{0})
	return isHost(host) && len(rest) == taskKeyBytes
}

func isTask(value []byte) bool {
	if len(value) < 2 || value[0] > flagAgain|flagWhole {
		return false
	}
	_, n := binary.Uvarint(value[2:])
	return n > 0 && isRestOfURL(value[2+n:])
}

// eachTask is [bucket.Each] for the queue. A task's key lasts only as long as the transaction.
func eachTask(queue *bucket, prefix, after []byte, visit func(Task) bool) {
	queue.Each(prefix, after, func(key, value []byte) bool {
		if !isTask(value) {
			queue.view.note(queueBucket.describe(key))
			return true
		}
		return visit(decodeTask(key, value))
	})
}

func decodeTask(key, value []byte) Task {
	host := string(key[:len(key)-taskKeyBytes-1])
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
// A URL that a takedown covers is only noted, so that it can be queued if the takedown is lifted.
func (tx *Tx) Discover(t Task) (queued, nearer bool) {
	if t.Clean != "" && tx.seen.has(urlKey(t.Clean)) {
		return false, false
	}
	key := t.seenKey()
	isNew, nearer := tx.seen.note(key, sighting{depth: t.Depth, seed: t.Seed})
	if !isNew {
		return false, nearer
	}
	// A seed still gets a decision, since the operator has asked for it by name.
	if t.Depth > 0 && t.Clean == "" && forgotten(tx.view, t.URL) != nil {
		tx.seen.drop(&t)
		return false, false
	}
	if t.Class == ClassNew && t.Depth > 0 && tx.seen.hasManyVariants(key) {
		t.Class = classVariant
	}
	tx.Enqueue(t)
	return true, false
}

// Enqueue queues a URL that has been seen before. A lane gives its tasks in the order in which they were queued.
func (tx *Tx) Enqueue(t Task) {
	h := tx.Host(HostOf(t.URL))
	l := t.lane()
	key := make([]byte, 0, len(h.Name)+1+len(l)+8)
	key = append(key, h.Name...)
	key = append(key, 0)
	key = append(key, l[:]...)
	key = binary.BigEndian.AppendUint64(key, tx.queue.bucket.NextSequence())
	tx.queue.Put(key, t.encode(h.Name))
	h.Queued++
	if t.Class.Revisit() {
		h.Revisits++
	}
	h.Rested = never
	tx.summary.Queued++
}

// Done takes a task that was read from the frontier out of it.
// Requested says that it counts toward the page limits.
func (tx *Tx) Done(t Task, requested bool) {
	h := tx.Host(HostOf(t.URL))
	// A takedown or a repair may have taken it out since it was read.
	wasQueued := tx.queue.Delete(t.key)
	if wasQueued {
		h.Queued--
		if t.Class.Revisit() {
			h.Revisits--
		}
		tx.summary.Queued--
	}
	if requested {
		h.Requested++
		tx.summary.Requested++
	}
	if t.Clean != "" {
		// Another spelling may be allowed where this one was not.
		tx.seen.Delete(t.seenKey())
	}
}
