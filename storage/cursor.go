package storage

import (
	"bytes"
)

// laneShare is how many tasks one lane gives before the next has its turn.
const laneShare = 8

// A Cursor reads one host's queue. The queue has a lane for each class, seed
// and origin, and the lanes of a class take turns.
type Cursor struct {
	Host string
	// Skip lists the URLs that the caller already has. They stay queued until they are Done.
	Skip map[string]bool

	// Held and Room are for [Store.Next] alone. Held does the work of Skip, and
	// Room says how many tasks may be taken from the lane that starts with head.
	Held func(url string) bool
	Room func(head *Task) int

	// served holds, for each class, the lane that a task was last taken from.
	served map[Class]lane
	// stalled holds the lanes that give only their first task.
	stalled map[lane]bool

	// The rest holds until Rewind. last is the lane that was read last, and no class below lowest has a task to give.
	passed map[lane]bool
	last   lane
	lowest Class
}

// Take notes that a task's lane has had its turn. After [Cursor.Rewind], its class starts at the next lane.
func (cur *Cursor) Take(t *Task) {
	if cur.served == nil {
		cur.served = map[Class]lane{}
	}
	l := t.lane()
	cur.served[t.Class] = l
	delete(cur.stalled, l)
}

// PassOver leaves out a task's lane until [Cursor.Rewind].
func (cur *Cursor) PassOver(t *Task) {
	if cur.passed == nil {
		cur.passed = map[lane]bool{}
	}
	cur.passed[t.lane()] = true
}

// Stall is for a lane that is likely to wait long. It gives only its first task, until one is taken from it.
func (cur *Cursor) Stall(t *Task) {
	if cur.stalled == nil {
		cur.stalled = map[lane]bool{}
	}
	cur.stalled[t.lane()] = true
}

// Rewind has the cursor look at every lane again, also at those that it passed over or found empty.
func (cur *Cursor) Rewind() {
	clear(cur.passed)
	cur.last = lane{}
	cur.lowest = 0
}

// share returns how many tasks to read at once from the lane that starts with head.
func (cur *Cursor) share(head *Task) int {
	// In a slow lane too, the second task would only have to wait.
	if cur.stalled[head.lane()] || head.Class.Slow() {
		return 1
	}
	return laneShare
}

// Queued returns up to limit tasks, all of the lowest class that has any to
// give. They are as they were queued: see [Store.FillIn].
func (s *Store) Queued(cur *Cursor, limit int) (tasks []Task, err error) {
	skip := func(url string) bool { return cur.Skip[url] }
	err = s.view(func(v *view) { tasks = newQueueReader(v, cur, limit, skip, cur.share).read() })
	return tasks, err
}

// FillIn adds to a task what has been learnt of its URL since it was queued.
func (s *Store) FillIn(t *Task) error {
	return s.view(func(v *view) { fillIn(v, t) })
}

func fillIn(v *view, t *Task) {
	key := urlKey(t.URL)
	if seen := decodeSighting(v.bucket(seenBucket).Get(key)); seen.depth > 0 {
		t.Depth = min(t.Depth, seen.depth)
	}
	if record := readPage(v, key); record != nil {
		t.Prior = &record.Page
		t.PriorSize = record.Size
	}
	t.Forgotten = forgotten(v, t.URL)
	t.Listings = readListings(v, t.URL)
}

// A queueReader is one reading of a queue, in one transaction.
type queueReader struct {
	cursor *Cursor
	queue  *bucket
	prefix []byte
	limit  int
	skip   func(url string) bool
	share  func(head *Task) int
	tasks  []Task
}

func newQueueReader(v *view, cur *Cursor, limit int, skip func(string) bool, share func(*Task) int) *queueReader {
	return &queueReader{
		cursor: cur, queue: v.bucket(queueBucket), prefix: hostPrefix(cur.Host),
		limit: limit, skip: skip, share: share,
	}
}

func (r *queueReader) read() []Task {
	first, found := r.laneFrom([]byte{byte(r.cursor.lowest)})
	for found {
		r.cursor.lowest = first.class()
		r.readClass(first)
		if len(r.tasks) > 0 {
			break
		}
		first, found = r.laneFrom(past(first[:1]))
	}
	return r.tasks
}

// past returns a key beyond every key that starts with the given part of a lane.
func past(part []byte) []byte {
	return append(bytes.Clone(part), bytes.Repeat([]byte{0xff}, len(lane{})+8)...)
}

func (r *queueReader) key(rest []byte) []byte { return append(bytes.Clone(r.prefix), rest...) }

func (r *queueReader) laneFrom(start []byte) (l lane, found bool) {
	r.queue.EachFrom(r.prefix, r.key(start), func(key, _ []byte) bool {
		l, found = lane(key[len(r.prefix):]), true
		return false
	})
	return l, found
}

// readClass goes once through the lanes of first's class, starting after the one that was read or served last.
func (r *queueReader) readClass(first lane) {
	following := func(l lane) lane {
		if next, ok := r.laneFrom(past(l[:])); ok && next.class() == first.class() {
			return next
		}
		return first
	}
	start := first
	if r.cursor.last.class() == first.class() {
		start = following(r.cursor.last)
	} else if served, has := r.cursor.served[first.class()]; has {
		start = following(served)
	}
	for l := start; ; {
		if !r.cursor.passed[l] {
			r.readLane(l)
		}
		l = following(l)
		if l == start || len(r.tasks) >= r.limit {
			return
		}
	}
}

func (r *queueReader) readLane(l lane) {
	taken, share := 0, 0
	eachTask(r.queue, r.key(l[:]), nil, func(t Task) bool {
		if len(r.tasks) >= r.limit {
			return false
		}
		if r.skip(t.URL) {
			return true
		}
		if taken == 0 {
			share = r.share(&t)
		}
		if t.Class == classVariant {
			share = min(share, fewVariants) // An article may be queued at any moment, and goes first.
		}
		if share <= 0 {
			return false
		}
		t.key = bytes.Clone(t.key)
		r.tasks = append(r.tasks, t)
		r.cursor.last = l
		taken++
		return taken != share
	})
}
