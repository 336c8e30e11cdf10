package policy

import (
	"context"
	"slices"
	"time"

	"github.com/heedbot/heedbot/policy/internal/weburl"
)

// Site holds the rules of one origin (scheme, host and port) for one agent.
// It is immutable and safe for concurrent use.
//
// Its methods take URLs as ResolveURL returns them, and judge by the files it
// was given. Ask Needs first: a missing file refuses nothing.
type Site struct {
	policy    *Policy
	files     []*File
	robots    *robotsRules // nil without a robots.txt
	tdmrep    []compiledPath
	aiTxt     *aiTxt                     // nil without the file
	licences  map[string]compiledLicence // by URL
	listings  []Listing
	selection *Selection // nil without the operator's selectors
	// withoutLinks says that verdicts leave out their Links.
	withoutLinks bool
	// pdfContext ends the reading of a PDF. It is nil if PDFs are not read.
	pdfContext context.Context
}

// Site compiles an origin's files. Of two for the same thing, the later counts.
func (p *Policy) Site(files ...*File) *Site {
	s := &Site{policy: p, files: slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f == nil })}
	for _, f := range s.files {
		origin, _ := weburl.Split(f.ref.URL)
		switch f.ref.Kind {
		case FileRobots:
			s.robots = newRobotsRules(f, p)
		case FileTDMRep:
			s.tdmrep = compilePaths(f.paths, origin)
		case FileAITxt:
			s.aiTxt = newAITxt(f.robots, p)
		case FileRSL:
			s.addLicence(f)
		}
	}
	return s
}

func (s *Site) has(ref FileRef) bool {
	return slices.ContainsFunc(s.files, func(f *File) bool { return f.ref == ref })
}

// wellKnown lists the files that a site may have without naming them.
var wellKnown = []struct {
	signal Signal
	kind   FileKind
	path   string
}{{SignalTDMRep, FileTDMRep, "/.well-known/tdmrep.json"}, {SignalAITxt, FileAITxt, "/ai.txt"}}

// WellKnownFiles returns the site files that any origin may have without naming them, robots.txt first.
func WellKnownFiles(origin string) []FileRef {
	refs := []FileRef{{FileRobots, origin + robotsPath}}
	for _, known := range wellKnown {
		refs = append(refs, FileRef{known.kind, origin + known.path})
	}
	return refs
}

// Needs returns the files that are still missing before url can be judged.
// robots.txt comes first and alone, so ask again once you have it.
func (s *Site) Needs(url string) (refs []FileRef) {
	origin, _ := weburl.Split(url)
	switch {
	case len(s.denied(url)) > 0:
		return nil
	case s.robots == nil || s.robots.origin != origin:
		return []FileRef{{Kind: FileRobots, URL: origin + robotsPath}}
	}
	for _, known := range wellKnown {
		if s.policy.heeds(known.signal) && !slices.ContainsFunc(s.files, func(f *File) bool { return f.ref.Kind == known.kind }) && s.Allows(origin+known.path) {
			refs = append(refs, FileRef{known.kind, origin + known.path})
		}
	}
	refs = append(refs, s.unread(s.robots.licences.all())...)
	if len(refs) > 0 && !s.Allows(url) {
		return nil
	}
	return refs
}

// beforeFetch lists the signals that keep a URL from being requested.
var beforeFetch = []func(s *Site, url string) []Reason{
	(*Site).denied,
	(*Site).disallowed,
	(*Site).trainingGroup,
	(*Site).aiCrawlers,
	(*Site).preferred,
	(*Site).reservedInFile,
	(*Site).siteLicences,
	(*Site).feedLicences,
	(*Site).aiTxtForAnyType,
	(*Site).deletions,
}

// afterFetch lists the ML opt-outs that are read from a response.
var afterFetch = []func(*Site, *evidence) []Reason{
	mlnoindexRefusals,
	noAIRefusals,
	(*Site).aiCrawlersInResponse,
	contentUsage.inResponse,
	contentSignal.inResponse,
	contentUse.inResponse,
	reservedInResponse,
	(*Site).pageLicences,
	(*Site).aiTxtForPage,
	pdfRefusals,
}

// Access returns the verdict on url before it is fetched. The page itself may
// yet override a directive, so only Fetch is final.
func (s *Site) Access(url string) Verdict {
	v := s.access(url)
	s.presets(url).apply(&v, time.Time{})
	return v
}

func (s *Site) access(url string) Verdict {
	v := Verdict{Fetch: true, Store: true, Follow: true}
	if s.robots != nil {
		v.Licences = s.robots.licences.all()
	}
	for _, find := range beforeFetch {
		for _, r := range find(s, url) {
			if s.policy.heeds(r.Signal) {
				v.refuse(r)
				v.Fetch = false
				v.Follow = false
			}
		}
	}
	return v
}

// Allows reports whether robots.txt and the operator let url be requested,
// whatever other signals say of its text. It is the test for fetching a site file.
func (s *Site) Allows(url string) bool {
	_, forbidden := s.robots.forbids(url)
	return !forbidden && len(s.denied(url)) == 0
}

// Warnings tells what was wrong with the site's files, such as the first lines that were skipped or misspelt.
func (s *Site) Warnings() (warnings []string) {
	for _, f := range s.files {
		warnings = append(warnings, f.Warnings()...)
	}
	if s.robots != nil {
		for _, warning := range s.robots.warnings {
			warnings = append(warnings, string(FileRobots)+":"+warning)
		}
	}
	for _, f := range s.files {
		warnings = append(warnings, s.policy.lintFile(f)...)
	}
	return warnings
}

// perRule estimates the bytes that one compiled rule holds.
const perRule = 512

// Size estimates the most bytes of memory that the Site and its files will hold.
func (s *Site) Size() int {
	const overhead = 256
	size := overhead
	for _, f := range s.files {
		size += f.Size()
	}
	if s.aiTxt != nil {
		size += s.aiTxt.size()
	}
	if r := s.robots; r != nil {
		size += r.access.Size() + r.training.Size() + perRule*(len(r.pageRules)+len(r.elementRules)+len(r.preferences))
		size += r.aiGroups.size()
	}
	return size
}

// robotsSHA256 identifies the robots.txt in force; it is empty if there is none.
func (s *Site) robotsSHA256() string {
	if s.robots == nil {
		return ""
	}
	return s.robots.file.sha256
}
