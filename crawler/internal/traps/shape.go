package traps

import (
	"hash/crc32"
	"strings"

	"github.com/heedbot/heedbot/crawler/internal/scope"
)

const (
	// maxParts bounds the parts of a URL. The last one takes all the rest.
	maxParts = 24
	// separators cut a path, or a parameter's value, into parts.
	separators       = "/:;,="
	longestExtension = 5
)

// A key names a group of URLs. Stores keep keys, so the way that they are made must not change lightly.
type key uint32

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func keyOf(text string) key { return key(0).with(text) }

func (k key) with(text string) key { return key(crc32.Update(uint32(k)+1, castagnoli, []byte(text))) }

func (k key) and(other key) key { return (k*0x9e3779b1 ^ other) * 0x85ebca6b }

// A shape is a URL taken apart. /wiki/Talk:Tides?oldid=7 has the parts wiki, Talk, Tides and 7.
type shape struct {
	url    string
	target string
	// family is the same for URLs whose paths have the same separators, and that all have a query or all have none.
	family key
	parts  []part
}

// A part is one piece of a path, or of a parameter's value.
type part struct {
	// place is its number in the path, or its parameter's name and its number in the value.
	place key
	// stem is value with each run of digits made the same.
	value, stem key
	inQuery     bool
	start, end  int
}

func shapeOf(url string) *shape {
	s := &shape{url: url, target: scope.Target(url)}
	path, query, hasQuery := strings.Cut(s.target, "?")
	// The scheme is left out, since both mostly serve the same site.
	_, authority, _ := strings.Cut(scope.Origin(url), "://")
	s.family = keyOf(authority)
	s.cutPath(path)
	if hasQuery {
		s.family = s.family.with("?")
		s.cutQuery(query, len(path)+len("?"))
	}
	if len(s.parts) == maxParts {
		last := s.parts[maxParts-1]
		s.parts = s.parts[:maxParts-1]
		s.add(last.place, last.start, len(s.target), last.inQuery)
	}
	return s
}

func (s *shape) cutPath(path string) {
	dot := strings.LastIndexByte(path, '.')
	if len(path)-dot > 1+longestExtension || dot < strings.LastIndexByte(path, '/') {
		dot = -1
	}
	start := len("/")
	for at := start; at < len(path); at++ {
		if at == dot || strings.IndexByte(separators, path[at]) >= 0 {
			s.add(key(len(s.parts)), start, at, false)
			s.family = s.family.with(path[at : at+1])
			start = at + 1
		}
	}
	s.add(key(len(s.parts)), min(start, len(path)), len(path), false)
}

// cutQuery takes the query that begins at that offset of the target.
func (s *shape) cutQuery(query string, offset int) {
	for pair := range strings.SplitSeq(strings.ReplaceAll(query, ";", "&"), "&") {
		// A word without "=" is a value, as in ?PageName.
		name, value, named := strings.Cut(pair, "=")
		if !named {
			name, value = "", pair
		}
		s.cutValue(keyOf(name), offset+len(pair)-len(value), offset+len(pair))
		offset += len(pair) + len("&")
	}
}

func (s *shape) cutValue(place key, start, end int) {
	for at := start; at < end; at++ {
		if strings.IndexByte(separators, s.target[at]) >= 0 {
			s.add(place, start, at, true)
			place = place.with(s.target[at : at+1])
			start = at + 1
		}
	}
	s.add(place, start, end, true)
}

func (s *shape) add(place key, start, end int, inQuery bool) {
	if len(s.parts) == maxParts {
		return
	}
	text := s.target[start:end]
	value, stem := keyOf(text), keyOf(stemOf(text))
	s.parts = append(s.parts, part{place: place, value: value, stem: stem, inQuery: inQuery, start: start, end: end})
}

// stemOf replaces each run of digits with "*", except those of an escape such as %20.
func stemOf(text string) string {
	if !strings.ContainsAny(text, "0123456789") {
		return text
	}
	var stem strings.Builder
	inNumber, escapeEnd := false, 0
	for at := range len(text) {
		c := text[at]
		if c == '%' {
			escapeEnd = at + len("%20")
		}
		isDigit := '0' <= c && c <= '9' && at >= escapeEnd
		switch {
		case !isDigit:
			stem.WriteByte(c)
		case !inNumber:
			stem.WriteByte('*')
		}
		inNumber = isDigit
	}
	return stem.String()
}

// broadKeys names the URL's family, and those of its family that have each of its parameters.
func (s *shape) broadKeys() []key {
	keys := []key{s.family}
	for _, p := range s.parts {
		if p.inQuery {
			keys = append(keys, s.family.and(p.place))
		}
	}
	return keys
}

// narrowKey names those of the URL's family that have the same stem in that part's place.
func (s *shape) narrowKey(p part) key { return s.family.and(p.place).and(p.stem) }

// keys names every group that the URL is in.
func (s *shape) keys() []key {
	keys := s.broadKeys()
	for _, p := range s.parts {
		keys = append(keys, s.narrowKey(p))
	}
	return keys
}

// layout is the same for URLs of one family that have the same parameters.
func (s *shape) layout() key {
	layout := s.family
	for _, p := range s.parts {
		layout = layout.and(p.place)
	}
	return layout
}

// series is the same for URLs that differ only in their numbers.
func (s *shape) series() key {
	series := s.layout()
	for _, p := range s.parts {
		series = series.and(p.stem)
	}
	return series
}

// list is the same for URLs that differ only in their numbers and their parameters' values, as a list's pages and filters do.
func (s *shape) list() key {
	list := s.layout()
	for _, p := range s.parts {
		if !p.inQuery {
			list = list.and(p.stem)
		}
	}
	return list
}
