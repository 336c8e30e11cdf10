package policy

import (
	"strings"

	"github.com/heedbot/heedbot/policy/internal/decode"
)

// aiTxtFor matches a URL as a file of its media type, since ai.txt speaks in globs such as *.html.
func (s *Site) aiTxtFor(url, media string) []Reason {
	if s.aiTxt == nil {
		return nil
	}
	plain := target(url)
	path, query, hasQuery := strings.Cut(plain, "?")
	extension := ".html"
	if media == decode.Plain {
		extension = ".txt"
	}
	if !strings.HasSuffix(path, extension) {
		path += extension
	}
	line, forbidden := s.aiTxt.Forbids(path)
	if !forbidden && hasQuery {
		line, forbidden = s.aiTxt.Forbids(path + "?" + query)
	}
	// A rule for the very URL, which the added extension would slip past.
	if !forbidden {
		line, forbidden = s.aiTxt.Forbids(plain)
		forbidden = forbidden && (strings.HasSuffix(line.Value, "$") || strings.Contains(line.Value, "?"))
	}
	if !forbidden {
		return nil
	}
	reason := robotsReason(SignalAITxt, line)
	reason.Where = string(FileAITxt) + strings.TrimPrefix(reason.Where, string(FileRobots))
	return []Reason{reason}
}

// aiTxtForAnyType spares the request when the page is refused whatever it turns out to be.
func (s *Site) aiTxtForAnyType(url string) []Reason {
	if len(s.aiTxtFor(url, decode.Plain)) == 0 {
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
