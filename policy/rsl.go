package policy

import (
	"bytes"
	"encoding/xml"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/robots"
	"github.com/heedbot/heedbot/policy/internal/weburl"
)

const (
	rslType = "application/rsl+xml"
	// maxLicences bounds the files that a robots.txt or a page can send us for.
	maxLicences = 8
)

type rslElement struct {
	XMLName  xml.Name
	Attrs    []xml.Attr   `xml:",any,attr"`
	Text     string       `xml:",chardata"`
	Children []rslElement `xml:",any"`
}

func (e *rslElement) name() string { return fold(e.XMLName.Local) }

func (e *rslElement) attr(name string) string {
	for _, a := range e.Attrs {
		if fold(a.Name.Local) == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

// unreadable makes a licence that was named, and whose terms are unknown, refuse everything.
func (f *File) unreadable(why string) {
	f.problem = why + ", so it counts as a refusal"
	f.paths = []pathRule{{Refusal: "the licence " + why}}
}

func (f *File) parseRSL(text []byte) {
	var root rslElement
	d := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(text, nil)))
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // the terms are ASCII
	if d.Decode(&root) != nil || root.name() != "rsl" {
		f.unreadable("is not well-formed RSL")
		return
	}
	for _, e := range root.Children {
		rule := pathRule{Pattern: e.attr("url"), Refusal: e.refusal()}
		if rule.Refusal != "" {
			rule.Refusal = printable(`<content url="` + rule.Pattern + `"> ` + rule.Refusal)
		}
		// Terms outside any content element can refuse, but not permit.
		if e.name() == "content" || rule.Refusal != "" {
			f.paths = append(f.paths, rule)
		}
	}
}

var rslWord = regexp.MustCompile(`[a-z-]+`)

// refusal cites the first term, in or under e, that stands between us and training.
func (e *rslElement) refusal() string {
	kind := rslWord.FindString(fold(e.attr("type")))
	lists := func(usages ...string) string {
		for _, word := range rslWord.FindAllString(fold(e.Text), -1) {
			if slices.Contains(usages, word) {
				return word
			}
		}
		return ""
	}
	switch name := e.name(); {
	case e.attr("server") != "" || fold(e.attr("encrypted")) == "true":
		return "needs a licence server"
	case name == "reporting":
		return "needs reporting"
	case (name == "permits" || name == "prohibits") && (kind == "user" || kind == "geo"):
		return "has a " + kind + " condition"
	case name == "prohibits":
		if usage := lists("ai-train", "ai-all", "all", "train-ai", "train-genai"); usage != "" {
			return "prohibits " + usage
		}
	case name == "permits" && lists("ai-train", "ai-all", "all") == "":
		return "does not permit ai-train"
	case name == "payment" && kind != "free" && kind != "attribution":
		return "needs payment"
	}
	for i := range e.Children {
		if refusal := e.Children[i].refusal(); refusal != "" {
			return refusal
		}
	}
	return ""
}

func (r *robotsRules) readLicences() {
	for _, line := range r.file.robots.All(robots.License) {
		url, err := ResolveURL(r.origin+"/", line.Value)
		// "License: CC BY 4.0" names no file.
		if err != nil || strings.Contains(line.Value, " ") || !strings.Contains(line.Value, "/") && !strings.HasSuffix(line.Value, ".xml") {
			r.warn(line, "skipped: License needs the URL of an RSL file")
		} else if len(r.licences) <= maxLicences && !slices.Contains(r.licences, url) {
			r.licences = append(r.licences, url)
		}
	}
}

func (s *Site) addLicence(f *File) {
	if s.licences == nil {
		s.licences = map[string][]compiledPath{}
	}
	s.licences[f.ref.URL] = compileLicence(f.paths)
}

// compileLicence drops the host of a pattern that is a full URL; licensed checks it.
func compileLicence(rules []pathRule) (compiled []compiledPath) {
	for _, rule := range rules {
		origin, _ := weburl.Split(rule.Pattern)
		compiled = append(compiled, compilePaths([]pathRule{rule}, origin)...)
	}
	return compiled
}

func (s *Site) unread(licences []string) (refs []FileRef) {
	for _, url := range licences {
		if ref := (FileRef{FileRSL, url}); s.policy.heeds(SignalRSL) && len(licences) <= maxLicences && !s.has(ref) {
			refs = append(refs, ref)
		}
	}
	return refs
}

// licensed applies one licence: its narrowest match decides, and a refusal wins ties.
func licensed(where string, rules []compiledPath, url string, fromPage bool) []Reason {
	origin, path := weburl.Split(url)
	best, refusal := -1, ""
	for _, rule := range rules {
		rank := rule.pattern.Len()
		if rule.Pattern == "" && fromPage {
			rank = math.MaxInt // this page
		}
		elsewhere := strings.HasPrefix(fold(rule.Pattern), "http") && withoutOwnHost(rule.Pattern, origin) == rule.Pattern
		if (rank > best || rank == best && rule.Refusal != "") && !elsewhere && rule.pattern.Match(path) {
			best, refusal = rank, rule.Refusal
		}
	}
	if refusal == "" {
		return nil
	}
	return []Reason{{SignalRSL, where, refusal}}
}

func (s *Site) applyLicences(licences []string, url string, fromPage bool) (reasons []Reason) {
	if len(licences) > maxLicences {
		return []Reason{{SignalRSL, licences[0], "more than 8 licences are named, so not all are read"}}
	}
	for _, licence := range licences {
		reasons = append(reasons, licensed(licence, s.licences[licence], url, fromPage)...)
	}
	return reasons
}

func (s *Site) siteLicences(url string) []Reason {
	if s.robots == nil {
		return nil
	}
	return s.applyLicences(s.robots.licences, url, false)
}

// RFC 8288: a target in angle brackets, then its parameters.
var (
	linkValue  = regexp.MustCompile(`<([^>]*)>([^<]*)`)
	licenceRel = regexp.MustCompile(`(?i)\brel\s*=\s*(?:["'][^"']*)?\blicen[sc]e\b`)
)

// pageLicences applies the licences that a response names or holds, and notes the named ones in e.
func (s *Site) pageLicences(e *evidence) (reasons []Reason) {
	name := func(base, ref string) {
		url, err := ResolveURL(base, ref)
		if err != nil {
			reasons = append(reasons, Reason{SignalRSL, "link", "the licence has no http or https URL"})
		} else if len(e.licences) <= maxLicences && !slices.Contains(e.licences, url) {
			e.licences = append(e.licences, url)
		}
	}
	for _, line := range e.headerValues("Link") {
		for _, m := range linkValue.FindAllStringSubmatch(line, -1) {
			if strings.Contains(fold(m[2]), rslType) && licenceRel.MatchString(m[2]) {
				name(e.url, m[1])
			}
		}
	}
	for _, tag := range e.tags() {
		if tag.Name == "meta" || !strings.Contains(fold(strings.Join(tag.Values("type"), " ")), rslType) {
			continue
		}
		if tag.Name == "script" {
			var inline File
			inline.parseRSL(bytes.TrimSuffix(bytes.TrimPrefix(bytes.TrimSpace(tag.Code), []byte("<![CDATA[")), []byte("]]>")))
			reasons = append(reasons, licensed("script", compileLicence(inline.paths), e.url, true)...)
		} else if licenceRel.MatchString(`rel="` + strings.Join(tag.Values("rel"), " ")) {
			for _, href := range tag.Values("href") {
				name(e.base, href)
			}
		}
	}
	return append(reasons, s.applyLicences(e.licences, e.url, true)...)
}
