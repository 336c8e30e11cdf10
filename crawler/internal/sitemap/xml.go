package sitemap

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// entryOf names the element of an entry, for each kind of root.
var entryOf = map[string]string{"urlset": "url", "sitemapindex": "sitemap", "rss": "item", "rdf": "item", "feed": "entry"}

func isRoot(name []byte) bool { return entryOf[string(local(name))] != "" }

// An xmlReader gathers entries from the tokens of one file. Its methods that
// return more report false once the caller wants no more entries.
type xmlReader struct {
	z    *html.Tokenizer
	each func(Entry) bool
	kind string // the local name of an entry's element
	tag  string // the name of that element as written, with any prefix

	// These are the base URLs of the root, of the element that holds the entries, and of the open field.
	rootBase, listBase, fieldBase string

	entry *Entry
	depth int    // below the entry's element
	field string // the child of the entry that is open
	text  []byte // that of the field
	bare  []byte // that of the entry itself
	rsl   rslCopier
}

// readXML uses the HTML tokenizer because nothing stops it: to encoding/xml,
// one stray byte in an entry is the end of the file.
func readXML(r io.Reader, url string, each func(Entry) bool) error {
	x := xmlReader{z: html.NewTokenizer(r), each: each}
	x.z.AllowCDATA(true)
	x.z.SetMaxBuf(maxToken)
	for more := true; more; {
		token := x.z.Next()
		x.rsl.see(token, x.z.Raw())
		switch token {
		case html.ErrorToken:
			return x.explain(x.z.Err())
		case html.TextToken:
			x.addText(x.z.Raw())
		case html.StartTagToken, html.SelfClosingTagToken:
			x.z.NextIsNotRawText()
			name, _ := x.z.TagName()
			attrs := readAttributes(x.z)
			if x.kind == "" {
				// The first element is the root, which says what kind of file this is.
				x.kind = entryOf[string(local(name))]
				if x.kind == "" {
					return ErrNotSitemap
				}
				x.rootBase = attrs.baseWithin(url)
				x.listBase = x.rootBase
				continue
			}
			more = x.start(name, attrs)
			if more && token == html.SelfClosingTagToken {
				more = x.end(name)
			}
		case html.EndTagToken:
			name, _ := x.z.TagName()
			more = x.end(name)
		}
	}
	return nil
}

func (x *xmlReader) explain(err error) error {
	switch {
	case errors.Is(err, html.ErrBufferExceeded):
		return errLongToken
	case !errors.Is(err, io.EOF):
		return err
	case x.kind == "":
		return ErrNotSitemap
	}
	return nil
}

// local returns an element's name without its namespace prefix.
func local(name []byte) []byte { return name[bytes.LastIndexByte(name, ':')+1:] }

func (x *xmlReader) start(name []byte, attrs attributes) (more bool) {
	if x.tag == "" && string(local(name)) == x.kind {
		x.tag = string(name)
	}
	if string(name) == x.tag {
		more = x.flush() // The previous entry may never have been closed.
		x.entry = &Entry{Index: x.kind == "sitemap", Base: attrs.baseWithin(x.listBase)}
		x.depth = 0
		x.field = ""
		x.bare = x.bare[:0]
		return more
	}
	switch {
	case x.entry == nil && isChannel(name):
		x.listBase = attrs.baseWithin(x.rootBase)
	case x.entry != nil && x.depth == 0:
		x.startField(string(local(name)), attrs)
	default:
		x.depth++
	}
	return true
}

func isChannel(name []byte) bool { return string(local(name)) == "channel" }

func (x *xmlReader) startField(name string, attrs attributes) {
	x.fieldBase = attrs.baseWithin(x.entry.Base)
	if len(x.bare) > 0 && len(x.bare) <= maxField {
		x.bare = append(x.bare, '\n')
	}
	if name == "link" {
		x.link(attrs)
	}
	// Written as in HTML, these two are never closed, and would hide the fields after them.
	if name == "br" || name == "link" && !x.isFeed() {
		return
	}
	x.depth = 1
	x.field = name
	x.text = x.text[:0]
}

func (x *xmlReader) isFeed() bool { return x.kind == "item" || x.kind == "entry" }

func (x *xmlReader) end(name []byte) (more bool) {
	switch {
	case string(name) == x.tag:
		return x.flush()
	case x.entry == nil && isChannel(name):
		x.listBase = x.rootBase
	case x.entry != nil && x.field == string(local(name)):
		x.set(strings.TrimSpace(strings.ToValidUTF8(string(x.text), "")))
		x.depth = 0
		x.field = ""
	case x.depth > 1:
		x.depth--
	}
	return true
}

// flush passes the open entry, if there is one, to the caller.
func (x *xmlReader) flush() (more bool) {
	entry := x.entry
	x.entry = nil
	terms := x.rsl.take()
	if entry == nil {
		return true
	}
	entry.RSL = terms
	if entry.Loc == "" && !x.isFeed() {
		entry.Loc = bareURL(entry.Base, x.bare)
	}
	return x.each(*entry)
}

// reference matches only character references that end in a semicolon. By HTML's
// rules, the unescaped "&copy=1" in a sloppy URL would become "©=1".
var reference = regexp.MustCompile(`&#?\w+;`)

func (x *xmlReader) addText(raw []byte) {
	switch {
	case x.entry == nil:
	case x.depth == 1:
		x.text = appendText(x.text, raw)
	case x.depth == 0 && x.entry.Loc == "":
		x.bare = appendText(x.bare, raw)
	}
}

func appendText(text, raw []byte) []byte {
	if len(text) > maxField {
		return text
	}
	raw = bytes.TrimLeft(raw, "\r\n\t")
	raw = raw[:min(len(raw), 2*maxField)]
	if data, ok := bytes.CutPrefix(raw, []byte("<![CDATA[")); ok {
		raw = bytes.TrimSuffix(data, []byte("]]>"))
	} else if bytes.IndexByte(raw, '&') >= 0 {
		raw = reference.ReplaceAllFunc(raw, func(ref []byte) []byte { return []byte(html.UnescapeString(string(ref))) })
	}
	return append(text, raw...)
}

// set gives the entry the value of the field that has just closed.
func (x *xmlReader) set(value string) {
	switch {
	case value == "":
	case x.isFeed():
		x.setFeedField(value)
	default:
		x.setSitemapField(value)
	}
}

// setFeedField prefers an item's link to its guid, and the date of its last update to any other.
func (x *xmlReader) setFeedField(value string) {
	e := x.entry
	switch x.field {
	case "link":
		e.Loc = resolve(x.fieldBase, value)
	case "guid":
		if e.Loc == "" && isURL(value) {
			e.Loc = resolve("", value)
		}
	case "updated":
		e.LastMod = value
	case "pubdate", "published", "date":
		if e.LastMod == "" {
			e.LastMod = value
		}
	}
}

func (x *xmlReader) setSitemapField(value string) {
	e := x.entry
	switch x.field {
	case "loc":
		e.Loc = resolve(x.fieldBase, value)
	case "lastmod":
		e.LastMod = value
	case "action":
		if e.Action != "" && len(e.Action) < maxField {
			value = e.Action + ", " + value
		}
		e.Action = value
	case "title":
		e.Title = value
	case "description":
		e.Description = value
	case "document-type":
		e.DocumentType = value
	case "language":
		e.Language = value
	case "charset":
		e.Charset = value
	case "parent":
		e.Parent = resolve(x.fieldBase, value)
	}
}
