package policy

import (
	"slices"
	"time"

	"github.com/heedbot/heedbot/policy/internal/robots"
)

// maxTimedRules bounds the rates and windows that are checked before every request.
const maxTimedRules = 64

// rates holds Crawl-delay, Request-rate and Visit-time.
type rates struct {
	gaps    []robots.Rate
	folders []folder
	visits  []robots.Window
}

type folder struct {
	name    string
	pattern robots.Pattern
}

func (r *robotsRules) readRates(agent string) {
	always := robots.Rate{Gap: r.file.robots.Delay(agent)}
	for _, line := range r.file.robots.For(agent, robots.RequestRate) {
		rate, ok := robots.ParseRate(line.Value)
		switch {
		case !ok:
			r.warn(line, "skipped: write a rate as requests per period, such as 30/1m")
		case len(r.gaps) == maxTimedRules:
			r.warn(line, "too many rates; this one applies to the whole site, all day")
			fallthrough
		case rate == robots.Rate{Gap: rate.Gap}:
			always.Gap = max(always.Gap, rate.Gap)
		default:
			r.gaps = append(r.gaps, rate)
			if rate.Folder != "" && !slices.ContainsFunc(r.folders, func(f folder) bool { return f.name == rate.Folder }) {
				r.folders = append(r.folders, folder{rate.Folder, robots.Compile(rate.Folder)})
			}
		}
	}
	r.gaps = append(r.gaps, always)
	for _, line := range r.file.robots.For(agent, robots.VisitTime) {
		if window, _, ok := robots.ParseWindow(line.Value); !ok {
			r.warn(line, "skipped: write a window in UTC, such as 2300-0500")
		} else if len(r.visits) < maxTimedRules {
			r.visits = append(r.visits, window)
		}
	}
}

// Next returns the first time, from on, at which Crawl-delay and Request-rate
// let a request follow one that ended at last. An empty folder asks about the
// whole site; one of [Site.Folders] asks about requests within it.
func (s *Site) Next(folder string, last, from time.Time) time.Time {
	if s.robots == nil {
		return from
	}
	// Leaving one window may mean entering another; they can chain round the clock for days.
	for range 8 * maxTimedRules {
		before := from
		for _, rate := range s.robots.gaps {
			if rate.Folder == folder {
				from = rate.Next(last, from)
			}
		}
		if from.Equal(before) {
			break
		}
	}
	return from
}

// Folders returns the folders around url that have a Request-rate of their own.
func (s *Site) Folders(url string) (names []string) {
	if s.robots == nil {
		return nil
	}
	path := target(url)
	for _, f := range s.robots.folders {
		if f.pattern.Match(path) {
			names = append(names, f.name)
		}
	}
	return names
}

// Opens returns the first time, from on, that lies in one of the site's Visit-time windows.
func (s *Site) Opens(from time.Time) time.Time {
	if s.robots == nil || len(s.robots.visits) == 0 {
		return from
	}
	first := s.robots.visits[0].Opens(from)
	for _, window := range s.robots.visits[1:] {
		if at := window.Opens(from); at.Before(first) {
			first = at
		}
	}
	return first
}
