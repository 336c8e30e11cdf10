// Package sitemap reads sitemaps as streams: XML, indexes, plain text, RSS and
// Atom, gzipped or not.
package sitemap

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The Sitemaps protocol's limits for one file.
const (
	MaxEntries = 50_000
	MaxBytes   = 50 << 20
)

const (
	// HeadBytes is how much of a file's start tells what it is.
	HeadBytes = 4 << 10
	maxToken  = 1 << 20
	maxField  = 4 << 10
)

// The errors never quote the file.
var (
	ErrTooMany    = errors.New("cut off after 50,000 entries, the protocol's limit")
	ErrTooLarge   = errors.New("cut off after 50 MiB, the protocol's limit")
	ErrNotSitemap = errors.New("not a sitemap or feed")
	errLongToken  = errors.New("cut off at a tag or text of over 1 MiB")
)

// An Entry is one listed URL, with its fields as written. Only its URLs are made canonical.
type Entry struct {
	// Loc is empty if the entry has no URL that can be crawled.
	Loc string
	// Alternates are its versions in other languages. Nothing else in the entry is about them.
	Alternates []string
	// Base is what relative URLs in the entry refer to.
	Base string
	// Index marks the entry of a sitemap index, which is another sitemap.
	Index bool

	LastMod      string
	Action       string
	Title        string
	Description  string
	DocumentType string
	Language     string
	Charset      string
	Parent       string

	// RSL is the XML of the entry's RSL elements. It is left unclosed if it is too long.
	RSL string
}

// Read calls each for every entry of the file that url serves, until it returns
// false. If it fails, the entries that it has already passed on are still valid.
func Read(r io.Reader, url string, each func(Entry) bool) error {
	text, err := decode(r, false)
	if err != nil {
		return err
	}
	count := 0
	counted := func(e Entry) bool {
		count++
		return count <= MaxEntries && each(e)
	}
	if head, _ := text.Peek(HeadBytes); bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) {
		err = readXML(text, url, counted)
	} else {
		err = readLines(text, counted)
	}
	if count > MaxEntries {
		return ErrTooMany
	}
	return err
}

var declaredCharset = regexp.MustCompile(`<\?xml\s[^>]*encoding\s*=\s*["']([\w-]+)`)

// decode returns a file as UTF-8, from where its sitemap starts, and at most MaxBytes of it.
// See skipPreamble for onlyMessages.
func decode(r io.Reader, onlyMessages bool) (*bufio.Reader, error) {
	raw := bufio.NewReaderSize(&capped{r, MaxBytes}, HeadBytes)
	if magic, _ := raw.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(raw)
		if err != nil {
			return nil, ErrNotSitemap
		}
		raw = bufio.NewReaderSize(&capped{unzipped, MaxBytes}, HeadBytes)
	}
	if mark, _ := raw.Peek(3); isByteOrderMark(mark) {
		// The mark overrules any declaration.
		text, _ := skipPreamble(transcode(raw, unicode.BOMOverride(transform.Nop)), onlyMessages)
		return text, nil
	}
	text, prolog := skipPreamble(raw, onlyMessages)
	if len(prolog) == 0 {
		prolog, _ = text.Peek(256)
	}
	if m := declaredCharset.FindSubmatch(prolog); m != nil {
		// A declaration that could be read this far is not UTF-16, whatever it says.
		if encoding, name := charset.Lookup(string(m[1])); encoding != nil && !strings.HasPrefix(name, "utf-") {
			return transcode(text, encoding.NewDecoder()), nil
		}
	}
	return text, nil
}

func isByteOrderMark(start []byte) bool {
	return string(start) == "\ufeff" || bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff"))
}

func transcode(r io.Reader, t transform.Transformer) *bufio.Reader {
	return bufio.NewReaderSize(transform.NewReader(r, t), HeadBytes)
}

// capped reads up to left bytes, and fails with ErrTooLarge if there are more.
type capped struct {
	r    io.Reader
	left int
}

func (c *capped) Read(p []byte) (int, error) {
	n, err := c.r.Read(p[:min(len(p), c.left+1)])
	if n > c.left {
		n = c.left
		err = ErrTooLarge
	}
	c.left -= n
	return n, err
}

// readLines reads a text sitemap. A last line that was cut short is dropped: it would be another URL.
func readLines(r *bufio.Reader, each func(Entry) bool) error {
	found := false
	partial := false // the last read ended inside a line that is too long for the buffer
	for {
		raw, err := r.ReadSlice('\n')
		whole := !partial && (err == nil || errors.Is(err, io.EOF))
		for line := range strings.SplitSeq(string(raw), "\r") {
			line = strings.Trim(line, " \t\n\"'")
			if !whole || !isURL(line) {
				continue
			}
			found = true
			if !each(Entry{Loc: resolve("", line)}) {
				return nil
			}
		}
		partial = errors.Is(err, bufio.ErrBufferFull)
		switch {
		case errors.Is(err, io.EOF) && !found:
			return ErrNotSitemap
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !partial:
			return err
		}
	}
}

func isURL(s string) bool {
	scheme, _, ok := strings.Cut(s, "://")
	return ok && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// Recognise reports whether a file is a sitemap or feed, and returns a reader of the whole file.
// It looks further than HeadBytes if it must, since a script's messages can be long.
func Recognise(r io.Reader) (file io.Reader, ok bool) {
	short := bufio.NewReaderSize(r, HeadBytes)
	head, _ := short.Peek(HeadBytes) // A shorter file comes with an error.
	if Sniff(head) {
		return short, true
	}
	long := bufio.NewReaderSize(short, maxPreamble+HeadBytes)
	head, _ = long.Peek(maxPreamble + HeadBytes)
	return long, Sniff(head)
}

// Sniff reports whether a file that starts with head is a sitemap or feed.
func Sniff(head []byte) bool {
	text, err := decode(bytes.NewReader(head), true)
	if err != nil {
		return false
	}
	start, _ := text.Peek(HeadBytes)
	start = bytes.TrimSpace(start)
	if bytes.HasPrefix(start, []byte("<")) {
		return !errors.Is(readXML(bytes.NewReader(start), "", func(Entry) bool { return false }), ErrNotSitemap)
	}
	// A text sitemap holds nothing but URLs, whereas prose may hold one among its words.
	words := strings.Fields(string(start))
	for i, word := range words {
		mayBeCut := i > 0 && i == len(words)-1 && len(head) >= HeadBytes
		if !mayBeCut && !isURL(strings.Trim(word, `"'`)) {
			return false
		}
	}
	return len(words) > 0
}

var dateLayouts = []string{
	time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", time.DateTime, time.DateOnly, "2006-01", "2006",
	"Mon, _2 Jan 2006 15:04:05 -0700", "Mon, _2 Jan 2006 15:04:05 MST",
}

// Modified returns the entry's date, which is zero if it has none. It reports false for one that cannot be read.
func (e Entry) Modified() (time.Time, bool) {
	if e.LastMod == "" {
		return time.Time{}, true
	}
	for _, layout := range dateLayouts {
		if t, err := time.Parse(layout, e.LastMod); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
