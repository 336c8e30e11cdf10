package policy

import (
	"time"

	"github.com/heedbot/heedbot/policy/internal/weburl"
)

// Site holds the rules of one origin (scheme, host and port) for one agent.
// It is immutable and safe for concurrent use.
//
// Its methods take URLs as ResolveURL returns them, and judge by the files it
// was given. Ask Needs first: a missing file refuses nothing.
type Site struct {
	policy   *Policy
	robots   *robotsRules // nil without a robots.txt
	listings []Listing
}

// Site compiles an origin's files. Of two files of a kind, the later counts.
func (p *Policy) Site(files ...*File) *Site {
	site := &Site{policy: p}
	for _, file := range files {
		if file != nil && file.ref.Kind == FileRobots {
			site.robots = newRobotsRules(file, p)
		}
	}
	return site
}

// Needs returns the files that are still missing before url can be judged.
func (s *Site) Needs(url string) []FileRef {
	origin, _ := weburl.Split(url)
	if s.robots != nil && s.robots.origin == origin {
		return nil
	}
	return []FileRef{{Kind: FileRobots, URL: origin + robotsPath}}
}

// beforeFetch lists the signals that keep a URL from being requested.
var beforeFetch = []func(*Site, string) []Reason{(*Site).disallowed, (*Site).deletions}

// Access returns the verdict on url before it is fetched. The page itself may
// yet override a directive, so only Fetch is final.
func (s *Site) Access(url string) Verdict {
	v := s.access(url)
	s.presets(url).apply(&v, time.Time{})
	return v
}

func (s *Site) access(url string) Verdict {
	v := Verdict{Fetch: true, Store: true, Follow: true}
	for _, find := range beforeFetch {
		for _, r := range find(s, url) {
			if s.policy.heeds(r.Signal) {
				v.Fetch, v.Store, v.Follow = false, false, false
				v.addReason(r)
			}
		}
	}
	return v
}

func (s *Site) disallowed(url string) []Reason {
	if line, ok := s.robots.forbids(url); ok {
		return []Reason{robotsReason(SignalRobots, line)}
	}
	return nil
}

// Allows reports whether robots.txt lets url be requested, whatever other
// signals say of its text. It is the test for fetching a site file.
func (s *Site) Allows(url string) bool {
	_, forbidden := s.robots.forbids(url)
	return !forbidden
}

// Warnings lists the first lines that were skipped, each with its number and cause.
func (s *Site) Warnings() []string {
	if s.robots == nil {
		return nil
	}
	warnings := append(s.robots.file.robots.Warnings(), s.robots.warnings...)
	for i, warning := range warnings {
		warnings[i] = string(FileRobots) + ":" + warning
	}
	return warnings
}

// Size estimates the most bytes of memory that the Site and its files will hold.
func (s *Site) Size() int {
	const overhead = 256
	if s.robots == nil {
		return overhead
	}
	return overhead + s.robots.file.robots.Size() + s.robots.access.Size() + 512*(len(s.robots.pageRules)+len(s.robots.elementRules))
}

// robotsSHA256 identifies the robots.txt in force; it is empty if there is none.
func (s *Site) robotsSHA256() string {
	if s.robots == nil {
		return ""
	}
	return s.robots.file.sha256
}
