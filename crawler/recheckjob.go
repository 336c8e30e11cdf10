package crawler

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/named"
)

// A recheckJob asks again about some stored documents, within any run. It goes past
// the frontier, so it neither waits for what is queued there nor uses it up.
// It hands each host a [hostRecheck]. Any goroutine may use it.
type recheckJob struct {
	*services
	names named.Set
	// since is when the job was made. No site file or sitemap from before then holds for it.
	since time.Time
	kept  journal.Kept
	// done is closed once every host has finished, and all that came of it is committed.
	done      chan struct{}
	cancelled atomic.Bool

	mu sync.Mutex
	// waiting lists the hosts that have yet to begin, and active counts those that have yet to finish.
	waiting []string
	active  int
}

func newRecheckJob(s *services, names named.Set) (*recheckJob, error) {
	hosts, err := names.Hosts(s.store)
	if err != nil {
		return nil, err
	}
	return &recheckJob{services: s, names: names, since: time.Now().UTC(), done: make(chan struct{}), waiting: hosts}, nil
}

// start must be called once, while the run's services may be used.
func (j *recheckJob) start() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.handOut()
}

// hostFinished gives a host's place to the next.
func (j *recheckJob) hostFinished() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.active--
	j.handOut()
}

// handOut lets as many hosts begin as there is room for. The caller holds the lock.
func (j *recheckJob) handOut() {
	if j.cancelled.Load() {
		return
	}
	// These hosts are in memory beside the crawl's own, so they get only a part of its room.
	room := max(1, j.admission.size/4)
	for len(j.waiting) > 0 && j.active < room {
		j.hosts.Post(j.waiting[0], func(h *host) { h.beginRecheck(j) })
		j.waiting = j.waiting[1:]
		j.active++
	}
	if j.active == 0 {
		close(j.done)
	}
}

// cancel sends the hosts back to their crawl.
func (j *recheckJob) cancel() {
	j.cancelled.Store(true)
	j.hosts.Broadcast(nil)
}

func (j *recheckJob) isDone() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}
