package crawler

import (
	"time"

	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/pace"
)

// A recorder hands one host's entries to the journal, and keeps count of those that are not yet on disk.
type recorder struct {
	*services
	name  string
	pace  *pace.Host
	state *journal.Host

	// queued is the length of the host's queue at its last commit.
	queued      int
	uncommitted int
	// resting says that the store knows that the host is leaving memory.
	resting bool
}

// commit has an entry saved along with the host's pace. It then calls done, in a turn of the host. Either may be nil.
func (r *recorder) commit(entry journal.Entry, done func()) {
	r.reserve()
	r.submit(entry, done)
}

// commitNow is commit for what a crash must not lose, and so does not wait for other entries.
func (r *recorder) commitNow(entry journal.Entry) {
	r.commit(entry, nil)
	r.journal.Flush()
}

// savePace commits the host's pace alone.
func (r *recorder) savePace() { r.commit(nil, nil) }

// reserve is the first half of commit. It keeps the host in memory until an entry has been submitted and saved.
func (r *recorder) reserve() {
	r.state.Set(r.pace.State(), r.pace.Problem())
	r.uncommitted++
	r.resting = false
}

// submit is the second half of commit. It is the only method that may be called outside the host's turn.
func (r *recorder) submit(entry journal.Entry, done func()) {
	r.journal.Submit(r.state, entry, func(queued int) {
		r.hosts.Post(r.name, func(*host) {
			r.queued = queued
			r.uncommitted--
			if done != nil {
				done()
			}
		})
	})
}

// rest tells the store that the host is leaving memory, and has work again at wake.
func (r *recorder) rest(wake time.Time) {
	r.commit(journal.Rest{Host: r.name, Since: time.Now(), Wake: wake}, func() { r.resting = true })
}
