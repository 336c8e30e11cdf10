package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/heedbot/heedbot/storage"
)

const (
	maxFailures     = 200
	maxFailingHosts = 50
	maxUnconfirmed  = 50
	maxStalled      = 100
	// maxSearched bounds each of the two searches through the decisions.
	maxSearched = 100_000
)

type failure struct{ URL, Outcome, Cause string }

type failures struct {
	// Pages are failed or blocked. Unconfirmed ones are stored, but their last revisit failed.
	Pages, Unconfirmed []failure
	// Stalled holds some of the StalledCount hosts that have a problem.
	Stalled      []host
	StalledCount int
}

func findFailures(from []storage.Reader, hosts []host) (f failures, err error) {
	var failing []host
	for _, h := range hosts {
		if h.Problem != "" {
			f.Stalled = append(f.Stalled, h)
		}
		if h.Failed+h.Blocked > 0 || h.retry {
			failing = append(failing, h)
		}
	}
	slices.SortStableFunc(f.Stalled, func(a, b host) int { return cmp.Compare(b.Queued, a.Queued) })
	f.StalledCount = len(f.Stalled)
	f.Stalled = f.Stalled[:min(len(f.Stalled), maxStalled)]

	slices.SortStableFunc(failing, func(a, b host) int { return cmp.Compare(b.Failed+b.Blocked, a.Failed+a.Blocked) })
	failing = failing[:min(len(failing), maxFailingHosts)]
	for i, h := range failing {
		// Each host gets an equal part of the room that is left, so that one cannot fill the list.
		room := (maxFailures - len(f.Pages)) / (len(failing) - i)
		toSearch := maxSearched / len(failing)
		err := h.eachPage(func(p storage.Page) bool {
			if p.Outcome == storage.Failed || p.Outcome == storage.Blocked {
				f.Pages = append(f.Pages, failure{p.URL, string(p.Outcome), cause(p)})
				room--
			}
			f.noteUnconfirmed(p)
			toSearch--
			return room > 0 && toSearch > 0
		})
		if err != nil {
			return f, err
		}
	}
	// No count says which hosts have unconfirmed documents.
	for _, r := range from {
		toSearch := maxSearched / len(from)
		for p, err := range storage.Pages(r) {
			if err != nil {
				return f, err
			}
			f.noteUnconfirmed(p)
			toSearch--
			if toSearch <= 0 || len(f.Unconfirmed) == maxUnconfirmed {
				break
			}
		}
	}
	return f, nil
}

func (f *failures) noteUnconfirmed(p storage.Page) {
	if p.Unconfirmed == "" || len(f.Unconfirmed) == maxUnconfirmed {
		return
	}
	if line := (failure{p.URL, "unconfirmed", p.Unconfirmed}); !slices.Contains(f.Unconfirmed, line) {
		f.Unconfirmed = append(f.Unconfirmed, line)
	}
}

func cause(p storage.Page) string {
	if p.Detail == "" && p.Status != 0 {
		return fmt.Sprintf("HTTP %d", p.Status)
	}
	return p.Detail
}
