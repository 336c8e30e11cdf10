package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/robots"
)

// aiTxt is what an ai.txt says to one agent.
type aiTxt struct {
	rules       *robots.Rules
	preferences preferences
	// denials come from the Training and Training-Deny lines. They count whichever agent they are written under.
	denials  *robots.Rules
	aiGroups aiGroups
}

var allowsTraining = regexp.MustCompile(`(?i)^\W*(?:allow(?:ed)?|permit(?:ted)?|yes|true)\W*$`)

func newAITxt(file *robots.File, p *Policy) *aiTxt {
	var denials []robots.Line
	for _, line := range file.All(robots.Training, robots.TrainingDeny) {
		if line.Key == robots.Training {
			if allowsTraining.MatchString(line.Value) {
				continue
			}
			line.Value = "/"
		}
		line.Key = robots.Disallow
		denials = append(denials, line)
	}
	return &aiTxt{
		rules:       robots.NewRules(file.For(p.agent, robots.Allow, robots.Disallow)),
		preferences: readPreferences(file, p.agent),
		denials:     robots.NewRules(denials),
		aiGroups:    readAIGroups(file, p, robots.NewRules),
	}
}

func (a *aiTxt) size() int {
	return a.rules.Size() + a.denials.Size() + perRule*len(a.preferences) + a.aiGroups.size()
}

// asFile returns a URL's path with the file extension of its media type, both without and with
// its query. The rules of ai.txt are patterns such as *.html, which a bare path would not match.
func asFile(url, media string) []string {
	path, query, hasQuery := strings.Cut(target(url), "?")
	extension := extensionOf(media)
	if !strings.HasSuffix(path, extension) {
		path += extension
	}
	if hasQuery {
		return []string{path, path + "?" + query}
	}
	return []string{path}
}

const (
	mediaScript   = "text/javascript" // It stands for every media type of a script.
	mediaMarkdown = "text/markdown"
)

func extensionOf(media string) string {
	switch media {
	case decode.Plain:
		return ".txt"
	case decode.PDF:
		return ".pdf"
	case mediaScript:
		return ".js"
	case "application/json":
		return ".json"
	case mediaMarkdown:
		return ".md"
	case anyImage:
		return ""
	}
	return ".html"
}

// A pathTest returns the line that refuses a path, if any.
type pathTest func(path string) (robots.Line, bool)

// forbidsFile returns the line, if any, by which one set of rules refuses a URL of this media type.
func forbidsFile(forbids pathTest, url, media string) (robots.Line, bool) {
	for _, path := range asFile(url, media) {
		if line, ok := forbids(path); ok {
			return line, true
		}
	}
	// A rule that ends in "$" or names a query may match only the URL as written, without the added extension.
	line, ok := forbids(target(url))
	return line, ok && (strings.HasSuffix(line.Value, "$") || strings.Contains(line.Value, "?"))
}

// invites reports whether the file opens a page to us by name. A nil a invites nobody.
func (a *aiTxt) invites(url string) bool {
	return a != nil && slices.ContainsFunc(append(asFile(url, decode.HTML), target(url)), a.aiGroups.invite)
}

// aiTxtFor returns one reason at most.
func (s *Site) aiTxtFor(url, media string) []Reason {
	if s.aiTxt == nil {
		return nil
	}
	for _, forbids := range []pathTest{s.aiTxt.rules.Forbids, s.aiTxt.denials.Forbids, s.aiTxt.preferences.forbids} {
		if line, ok := forbidsFile(forbids, url, media); ok {
			return []Reason{lineReason(SignalAITxt, FileAITxt, line)}
		}
	}
	if !s.policy.heeds(SignalAITxt) || !s.policy.heeds(SignalAICrawlers) {
		return nil
	}
	for _, group := range s.aiTxt.aiGroups.groups {
		if line, ok := forbidsFile(group.refuses, url, media); ok && !s.invited(url) && !s.aiTxt.invites(url) {
			return []Reason{group.reason(FileAITxt, line)}
		}
	}
	return nil
}

// aiTxtForAnyType spares the request when the page is refused whatever it turns out to be.
func (s *Site) aiTxtForAnyType(url string) []Reason {
	if s.aiTxt == nil {
		return nil
	}
	mayBePermittedPDF := namesPDF(url) && len(s.aiTxtFor(url, decode.PDF)) == 0
	if len(s.aiTxtFor(url, decode.Plain)) == 0 || mayBePermittedPDF {
		return nil
	}
	return s.aiTxtFor(url, decode.HTML)
}

func (s *Site) aiTxtForPage(e *evidence) []Reason {
	reasons := s.aiTxtFor(e.url, e.media)
	if e.media == decode.Plain && e.html != nil { // plain text that is read as HTML is both
		reasons = append(reasons, s.aiTxtFor(e.url, decode.HTML)...)
	}
	return reasons
}
