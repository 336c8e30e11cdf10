package pace

import (
	"fmt"
	"time"
)

const (
	// MaxExhausted is how many pages in a row may use up their tries before their host is set aside.
	MaxExhausted = 3
	// MaxWalls is the same for pages that are blocked.
	MaxWalls = 10
	// FirstAside is how long a host is set aside at first. The wait doubles each time.
	FirstAside   = 15 * time.Minute
	longestAside = 24 * time.Hour
	firstBackoff = time.Second
)

// Problem says why the host's queue is not moving, or is empty.
func (h *Host) Problem() string { return h.problem }

// Failing reports that the host's last request failed.
func (h *Host) Failing() bool { return h.state.Failures > 0 }

// Walled reports that the host's last page was blocked.
func (h *Host) Walled() bool { return h.state.Walls > 0 }

// BackOff quiets the host after a failure: for as long as it asked, or else twice as long as the last time.
func (h *Host) BackOff(asked time.Duration) {
	gap := asked
	if gap <= 0 {
		gap = backoff(h.state.Failures)
	}
	h.state.Failures++
	h.quietUntil(h.state.Last.Add(gap), askedToWait)
}

// backoff returns the wait after a failure that follows so many others.
func backoff(failures int) time.Duration { return min(firstBackoff<<min(failures, 16), FirstAside) }

// ResetBackoff makes the next failure count as the first.
func (h *Host) ResetBackoff() { h.state.Failures = 0 }

// PageAnswered notes a page that was neither blocked nor used up its tries.
func (h *Host) PageAnswered() {
	h.state.Walls = 0
	h.state.Exhausted = 0
	h.state.AsideFor = 0
	h.problem = ""
}

// PageBlocked notes a page that was behind a wall.
func (h *Host) PageBlocked(problem string) {
	h.state.Walls++
	if h.state.Walls >= MaxWalls {
		h.SetAside(fmt.Sprintf("%d pages in a row were blocked, the last with %s", MaxWalls, problem))
	}
}

// PageExhausted notes a page that has used up its tries.
func (h *Host) PageExhausted(problem string) {
	h.state.Exhausted++
	if h.state.Exhausted >= MaxExhausted {
		h.SetAside(fmt.Sprintf("%d pages in a row failed, the last with %s", MaxExhausted, problem))
	}
}

// SetAside leaves the whole host alone for a while, and returns until when.
func (h *Host) SetAside(why string) time.Time {
	h.state.Aside = h.nextAside(why)
	h.state.Exhausted = 0
	h.state.Walls = 0
	h.settings.Log.Warn("host set aside", "host", h.name, "for", h.state.AsideFor, "why", why)
	return h.state.Aside
}

// SetOriginAside returns until when to leave one origin alone. The host's other origins go on.
func (h *Host) SetOriginAside(origin, why string) time.Time {
	until := h.nextAside(why)
	h.settings.Log.Warn("site set aside", "site", origin, "for", h.state.AsideFor, "why", why)
	return until
}

func (h *Host) nextAside(why string) time.Time {
	h.problem = why
	h.state.Failures = 0
	h.state.AsideFor = min(max(FirstAside, 2*h.state.AsideFor), longestAside)
	return time.Now().Add(h.state.AsideFor)
}

// Bar leaves the host out for a cause that no retry changes, such as a private address.
func (h *Host) Bar(why string) {
	h.barred = true
	h.problem = why
	h.settings.Log.Warn("host left out", "host", h.name, "why", why)
}

// Barred reports that the host has been left out.
func (h *Host) Barred() bool { return h.barred }
