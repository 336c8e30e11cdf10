package pdf

import (
	"bytes"
	"strconv"
	"strings"
)

// This file reads the objects of a copy that PDFium wrote. It is no parser for PDFs at large:
// it relies on the copy's having no comments, no object streams and only direct lengths.

// An object is what matters here of an indirect object.
type object struct {
	entries dictionary
	stream  []byte // nil unless it is a stream
}

// A dictionary holds the source of each value, by key.
type dictionary map[string][]byte

func (d dictionary) has(key string) bool { return d[key] != nil }

// reference returns the number of the object that a value refers to.
func (d dictionary) reference(key string) (number int, ok bool) {
	fields := strings.Fields(string(d[key]))
	if len(fields) != 3 || fields[2] != "R" {
		return 0, false
	}
	number, err := strconv.Atoi(fields[0])
	return number, err == nil
}

// eachObject visits the objects that are dictionaries or streams, and reports whether it reached the table after them.
// An object's entries are valid only during its visit.
func eachObject(saved []byte, visit func(number int, o object)) bool {
	s := scanner{data: saved, at: max(0, bytes.Index(saved, []byte("\r\n"))), entries: dictionary{}}
	s.skipComment()
	for {
		first := s.token()
		if string(first) == "xref" {
			return true
		}
		number, err := strconv.Atoi(string(first))
		if err != nil {
			return false
		}
		o, ok := s.object()
		if !ok {
			return false
		}
		visit(number, o)
	}
}

const delimiters = "()<>[]{}/%"

// wantedKeys are those that a scanner keeps, so that a huge dictionary takes no memory.
var wantedKeys = []string{"/Type", "/Pages", "/Parent", "/Metadata", "/Length", "/DecodeParms"}

// A scanner reads the tokens of a copy.
type scanner struct {
	data    []byte
	at      int
	entries dictionary
}

// object reads from after an object's number to its end.
func (s *scanner) object() (o object, ok bool) {
	s.token() // the generation
	if string(s.token()) != "obj" {
		return o, false
	}
	clear(s.entries)
	o.entries = s.entries
	for {
		switch token := s.token(); string(token) {
		case "":
			return o, false
		case "endobj":
			return o, true
		case "[":
			s.skipNested()
		case "<<":
			s.readEntries()
		case "stream":
			o.stream = s.stream()
			if o.stream == nil {
				return o, false
			}
		}
	}
}

// readEntries reads from after a dictionary's start to its end.
func (s *scanner) readEntries() {
	for {
		key := s.token()
		if len(key) == 0 || key[0] != '/' {
			return
		}
		value := s.value()
		for _, wanted := range wantedKeys {
			if wanted == string(key) {
				s.entries[wanted] = value
			}
		}
	}
}

// value returns the source of a dictionary's value.
func (s *scanner) value() []byte {
	start := s.at
	first := string(s.token())
	if first == "<<" || first == "[" {
		s.skipNested()
	}
	for s.skipSpace() && !isDelimiter(s.data[s.at]) {
		s.token() // the rest of a reference
	}
	return bytes.TrimSpace(s.data[start:s.at])
}

func (s *scanner) skipNested() {
	for depth := 1; depth > 0; {
		switch string(s.token()) {
		case "":
			return
		case "<<", "[":
			depth++
		case ">>", "]":
			depth--
		}
	}
}

// stream returns the data after the keyword, or nil if its length is wrong.
func (s *scanner) stream() []byte {
	start := s.at + len("\r\n")
	length, err := strconv.Atoi(string(s.entries["/Length"]))
	if err != nil || length < 0 || length > len(s.data)-start {
		return nil
	}
	s.at = start + length
	if string(s.token()) != "endstream" {
		return nil
	}
	return s.data[start : start+length]
}

// token returns the next token, or nothing at the end. A string is one token.
func (s *scanner) token() []byte {
	if !s.skipSpace() {
		return nil
	}
	start := s.at
	first := s.data[start]
	s.at++
	switch {
	case (first == '<' || first == '>') && s.at < len(s.data) && s.data[s.at] == first:
		s.at++
	case first == '<':
		s.skipPast('>')
	case first == '(':
		s.skipPast(')')
	case first == '/' || !isDelimiter(first):
		for s.at < len(s.data) && !isDelimiter(s.data[s.at]) && !isPadding(s.data[s.at]) {
			s.at++
		}
	}
	return s.data[start:s.at]
}

// skipPast reads to the end of a string. PDFium escapes every bracket within one.
func (s *scanner) skipPast(end byte) {
	for s.at < len(s.data) && s.data[s.at] != end {
		if s.data[s.at] == '\\' {
			s.at++
		}
		s.at++
	}
	s.at = min(s.at+1, len(s.data))
}

// skipComment reads past the line of binary bytes that follows the header.
func (s *scanner) skipComment() {
	if s.skipSpace() && s.data[s.at] == '%' {
		s.skipPast('\n')
	}
}

// skipSpace reports whether anything is left.
func (s *scanner) skipSpace() bool {
	for s.at < len(s.data) && isPadding(s.data[s.at]) {
		s.at++
	}
	return s.at < len(s.data)
}

func isDelimiter(b byte) bool { return strings.IndexByte(delimiters, b) >= 0 }

func isPadding(b byte) bool { return b <= ' ' && strings.IndexByte(padding, b) >= 0 }
