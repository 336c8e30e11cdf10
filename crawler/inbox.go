package crawler

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
)

// A delivery is what a request for a site file or sitemap came to.
type delivery struct {
	// file is nil for a sitemap, and for a site file whose rules stay unknown.
	file *policy.File
	// unseen says that a wall hid the site file, or that an optional one could not be had.
	// Its last version then still holds. Without one, file is what policy assumes.
	unseen bool
	// standsIn says that file is such a last version.
	standsIn bool
	// status is 0 if no answer came.
	status  int
	problem string
}

// unread says, for the record, why a site file was not read and what came of that. It is empty if the site answered.
func (d delivery) unread() string {
	if !d.unseen && d.status != 0 {
		return ""
	}
	why := "could not be read (" + cmp.Or(d.problem, "no answer came") + ")"
	if d.standsIn {
		return why + ", so its last version stayed in force"
	}
	return why + ", so no rule was taken from it"
}

// An inbox holds the requests for the site files and sitemaps that one host
// serves. Any host may have asked for them, and the results go back to it.
type inbox struct {
	*services
	name     string
	pace     *pace.Host
	recorder *recorder
	sender   *sender
	files    *siteFiles

	requests []*request
}

func (b *inbox) add(r *request) { b.requests = append(b.requests, r) }

func (b *inbox) remove(r *request) {
	b.requests = slices.DeleteFunc(b.requests, func(other *request) bool { return other == r })
}

func (b *inbox) isEmpty() bool { return len(b.requests) == 0 }

// ownAndUntried counts the requests that the host has made of itself, and that have not been sent yet.
func (b *inbox) ownAndUntried() (n int) {
	for _, r := range b.requests {
		if r.from == b.name && r.hops == 0 && r.tries == 0 {
			n++
		}
	}
	return n
}

// next returns a request that may be sent now, or else when one may, if that is known.
func (b *inbox) next() (r *request, wake time.Time) {
	return firstDue(b.requests, b.turnOf)
}

// turnOf returns when a request may be sent. That is the zero time if it has to
// wait for robots.txt, or if it cannot be sent at all and has been answered so.
func (b *inbox) turnOf(r *request, now time.Time) time.Time {
	origin := b.files.cache.Origin(r.url)
	switch {
	case b.pace.Barred():
		b.deliver(r, delivery{problem: b.pace.Problem()})
	case !b.policy.Site().Allows(r.url):
		b.deliver(r, delivery{problem: "its host is in deny_hosts"})
	case r.isForRobots():
		return b.sender.turnOf(r, now)
	case origin.IsAside():
		_, problem := origin.Aside()
		b.deliver(r, delivery{problem: problem})
	case !b.files.obtainRobots(origin):
		// Its arrival will wake the host.
	case !origin.Site().Allows(r.url):
		b.deliver(r, delivery{file: assumedFile(r, http.StatusForbidden), problem: "robots.txt forbids it"})
	default:
		at := b.sender.turnOf(r, now)
		if r.from == b.name || at.Sub(now) <= max(0, b.cfg.MaxWait) {
			return at
		}
		b.deliver(r, delivery{problem: tooFarOff})
	}
	return time.Time{}
}

// assumedFile returns what policy takes a site file to be after that status, or nil if its rules then stay unknown.
func assumedFile(r *request, status int) *policy.File {
	if r.kind != forSiteFile {
		return nil
	}
	file, _ := policy.ParseFile(r.file, status, nil)
	return file
}

// fetch sends a request. It stays for another try, moves on to the target of a redirect, or is answered.
func (b *inbox) fetch(r *request) {
	resp := b.sender.send(r)
	defer resp.release()
	b.recorder.savePace()
	again := r.tries.spend(resp.Outcome)
	if again && !b.ranOutOfTime(r, resp.Outcome) {
		return
	}
	got := delivery{status: resp.Status, problem: resp.Problem}
	switch {
	case resp.Outcome == visit.Answered && resp.Redirects():
		target, problem := resp.Target(r.url, r.hops)
		r.metCookie = r.metCookie || resp.SetsCookie()
		if problem == "" {
			b.forward(r, target)
			return
		}
		got.problem = problem
		if r.isForRobots() && r.metCookie && r.hops >= visit.MaxHops {
			got.problem = cookieBounce
			b.findings.bounced(r.from)
		}
	case r.kind == forSitemap:
		got.problem = cmp.Or(resp.Problem, visit.StatusText(resp.Status))
	default:
		got = readSiteFile(r, &resp.Reply)
	}
	// One broken path should not make the host's pages wait ever longer.
	b.pace.ResetBackoff()
	b.deliver(r, got)
}

// ranOutOfTime reports a sitemap that failed by using up its time, as another try would too.
func (b *inbox) ranOutOfTime(r *request, outcome visit.Outcome) bool {
	return outcome == visit.Transient && r.kind == forSitemap && r.reader.outlasted(sitemapTimeouts*b.cfg.Timeout)
}

func readSiteFile(r *request, reply *visit.Reply) delivery {
	got := delivery{file: reply.SiteFile(r.file), unseen: reply.Outcome == visit.Walled, status: reply.Status, problem: reply.Problem}
	if got.file == nil && reply.Outcome == visit.Answered {
		got.problem = visit.StatusText(reply.Status)
	}
	return got
}

func (b *inbox) forward(r *request, target string) {
	b.remove(r)
	r.url = target
	r.hops++
	post(b.services, r)
}

// deliver posts a request's result to the host that asked.
func (b *inbox) deliver(r *request, got delivery) {
	b.remove(r)
	if got.file == nil {
		// Policy knows which kinds of file a site can do without.
		got.file = assumedFile(r, 0)
		got.unseen = got.unseen || got.file != nil
	}
	b.hosts.Post(r.from, func(h *host) { r.done(h, got) })
}
