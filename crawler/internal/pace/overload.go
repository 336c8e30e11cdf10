package pace

import (
	"slices"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/instant"
)

const (
	// OverloadedHosts is how many hosts must answer 429 or 503 before their server is taken to mean it.
	OverloadedHosts = 3
	// A complaint stands for this long beyond the delay. Among the many hosts of a CDN, a few in a day mean nothing.
	complaintLife = time.Minute
)

// overload is what a shared server's hosts have said of its load.
type overload struct {
	complaints []complaint
	quiet      time.Time
	// quieted counts the times that it has been quieted since it last answered well.
	quieted int
}

// A complaint is one host's 429 or 503.
type complaint struct {
	host string
	// until is the end of its Retry-After, and expires when it stops counting.
	until, expires time.Time
}

func (o *overload) dropExpired(now time.Time) {
	o.complaints = slices.DeleteFunc(o.complaints, func(c complaint) bool { return !c.expires.After(now) })
}

func (o *overload) isForgotten(now time.Time) bool {
	o.dropExpired(now)
	return len(o.complaints) == 0 && now.Sub(o.quiet) > complaintLife
}

// KeepQuiet holds back all hosts of a server, as an earlier run did.
func (ss *Servers) KeepQuiet(name string, until time.Time) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	ss.server(name).quiet = until
}

// Quiet returns until when all hosts of the server are held back. That may be past, or the zero time.
func (t *Ticket) Quiet() time.Time {
	ss := t.servers
	ss.mu.Lock()
	defer ss.mu.Unlock()
	return ss.server(t.name).quiet
}

// Served notes an answer that shows the overload to be over.
func (t *Ticket) Served() {
	ss := t.servers
	ss.mu.Lock()
	defer ss.mu.Unlock()
	ss.server(t.name).quieted = 0
}

// Complain notes a 429 or 503, with the wait that it asked for. It reports whether that has quieted the whole server.
func (t *Ticket) Complain(asked time.Duration) (quieted bool) {
	ss := t.servers
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s, now := ss.server(t.name), time.Now()
	s.dropExpired(now)
	s.complaints = slices.DeleteFunc(s.complaints, func(c complaint) bool { return c.host == t.host })
	life := complaintLife + ss.delay
	s.complaints = append(s.complaints, complaint{host: t.host, until: now.Add(asked), expires: now.Add(life)})
	if len(s.complaints) < OverloadedHosts {
		return false
	}
	// The middle wait counts, so that no single host can silence its neighbours for long.
	slices.SortFunc(s.complaints, func(a, b complaint) int { return a.until.Compare(b.until) })
	until := instant.Earlier(s.complaints[OverloadedHosts/2].until, now.Add(longestAside))
	s.quiet = instant.Latest(s.quiet, until, now.Add(ss.delay+backoff(s.quieted)))
	s.quieted++
	s.complaints = nil
	return true
}
