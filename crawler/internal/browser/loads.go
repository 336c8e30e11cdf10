package browser

import (
	"context"
	"errors"
	"sync"
	"time"
)

// maxRepeats is how often a page may load one thing. After that it gets the last answer
// again, so that polling neither burdens the host nor uses up the page's requests.
const maxRepeats = 3

// loads passes one page's requests to [Job.Load], within the caps. It is safe for concurrent use.
type loads struct {
	fetch func(context.Context, Request) (Response, error)
	// fail ends the render.
	fail func(error)

	mu        sync.Mutex
	started   int
	finished  int
	bytes     int
	resources map[resource]history
	// pastWaits is the time in which a load was pending, up to lastChange.
	pastWaits  time.Duration
	lastChange time.Time
}

// A resource is what makes two requests the same.
type resource struct {
	url, accept, origin string
	kind                Kind
}

// A history tells how often a resource was asked for, and of the latest load.
type history struct {
	count  int
	latest *answer
}

// An answer is the outcome of a load. It is set when done is closed.
type answer struct {
	done     chan struct{}
	response Response
	err      error
}

func newLoads(fetch func(context.Context, Request) (Response, error), fail func(error)) *loads {
	return &loads{fetch: fetch, fail: fail, resources: map[resource]history{}}
}

func (ls *loads) load(ctx context.Context, r Request) (Response, error) {
	if ls.fetch == nil || ctx.Err() != nil {
		return Response{}, errors.New("the page loads nothing")
	}
	a, fresh, err := ls.begin(r)
	if err != nil {
		ls.fail(err)
		return Response{}, err
	}
	if fresh {
		a.response, a.err = ls.fetch(ctx, r)
		ls.finish(a)
	}
	<-a.done
	return a.response, a.err
}

// begin returns the answer to a request, and whether it is the caller who must load it.
func (ls *loads) begin(r Request) (a *answer, fresh bool, err error) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	key := resource{url: r.URL, accept: r.Header.Get("Accept"), origin: r.Header.Get("Origin"), kind: r.Kind}
	past := ls.resources[key]
	if past.count == maxRepeats {
		return past.latest, false, nil
	}
	if ls.started == maxRequests {
		return nil, false, pageError(Requests, "the page made more than %d requests", maxRequests)
	}
	ls.tallyWait()
	ls.started++
	a = &answer{done: make(chan struct{})}
	ls.resources[key] = history{count: past.count + 1, latest: a}
	return a, true, nil
}

func (ls *loads) finish(a *answer) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	ls.tallyWait()
	ls.finished++
	ls.bytes += len(a.response.Body)
	if ls.bytes > maxLoadedBytes {
		a.err = pageError(Bytes, "the page loaded more than %d MiB of scripts and data", maxLoadedBytes/mib)
		ls.fail(a.err)
	}
	close(a.done)
}

// tallyWait brings pastWaits up to now. The caller holds the lock.
func (ls *loads) tallyWait() {
	now := time.Now()
	if ls.started > ls.finished {
		ls.pastWaits += now.Sub(ls.lastChange)
	}
	ls.lastChange = now
}

// waited returns for how long a load has been pending, in all.
func (ls *loads) waited() time.Duration {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	ls.tallyWait()
	return ls.pastWaits
}

// count returns how many loads have begun.
func (ls *loads) count() int {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	return ls.started
}

// pending reports whether a load is under way.
func (ls *loads) pending() bool {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	return ls.started > ls.finished
}
