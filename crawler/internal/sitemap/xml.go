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

// An xmlReader gathers entries from the tokens of one file. Its methods that
// return more report false once the caller wants no more entries.
type xmlReader struct {
	z    *html.Tokenizer
	each func(Entry) bool
	kind string // the local name of an entry's element
	tag  string // the name of that element as written, with any prefix

	entry *Entry
	depth int    // below the entry's element
	field string // the child of the entry that is open
	text  []byte
	rsl   rslCopier
}

// readXML uses the HTML tokenizer because nothing stops it: to encoding/xml,
// one stray byte in an entry is the end of the file.
func readXML(r io.Reader, each func(Entry) bool) error {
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
			if x.kind == "" {
				// The first element is the root, which says what kind of file this is.
				x.kind = entryOf[string(local(name))]
				if x.kind == "" {
					return ErrNotSitemap
				}
				continue
			}
			more = x.start(name)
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

func (x *xmlReader) start(name []byte) (more bool) {
	if x.tag == "" && string(local(name)) == x.kind {
		x.tag = string(name)
	}
	if string(name) == x.tag {
		more = x.flush() // The previous entry may never have been closed.
		x.entry = &Entry{Index: x.kind == "sitemap"}
		x.depth = 0
		x.field = ""
		return more
	}
	x.depth++
	if x.entry != nil && x.depth == 1 {
		x.field = string(local(name))
		x.text = x.text[:0]
		if x.kind == "entry" && x.field == "link" {
			x.atomLink()
		}
	}
	return true
}

func (x *xmlReader) end(name []byte) (more bool) {
	switch {
	case string(name) == x.tag:
		return x.flush()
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
	return x.each(*entry)
}

// reference matches only character references that end in a semicolon. By HTML's
// rules, the unescaped "&copy=1" in a sloppy URL would become "©=1".
var reference = regexp.MustCompile(`&#?\w+;`)

func (x *xmlReader) addText(raw []byte) {
	if x.entry == nil || x.depth != 1 || len(x.text) > maxField {
		return
	}
	raw = bytes.TrimLeft(raw, "\r\n\t")
	raw = raw[:min(len(raw), 2*maxField)]
	if data, ok := bytes.CutPrefix(raw, []byte("<![CDATA[")); ok {
		raw = bytes.TrimSuffix(data, []byte("]]>"))
	} else if bytes.IndexByte(raw, '&') >= 0 {
		raw = reference.ReplaceAllFunc(raw, func(ref []byte) []byte { return []byte(html.UnescapeString(string(ref))) })
	}
	x.text = append(x.text, raw...)
}

func (x *xmlReader) atomLink() {
	href := ""
	rel := "alternate" // RFC 4287 §4.2.7.2: this is the default.
	for more := true; more; {
		var key, value []byte
		key, value, more = x.z.TagAttr()
		switch string(key) {
		case "href":
			href = strings.TrimSpace(string(value))
		case "rel":
			rel = string(value)
		}
	}
	if rel == "alternate" && x.entry.Loc == "" {
		x.entry.Loc = href
	}
}

// set gives the entry the value of the field that has just closed.
func (x *xmlReader) set(value string) {
	switch {
	case value == "":
	case x.kind == "item", x.kind == "entry":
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
		e.Loc = value
	case "guid":
		if e.Loc == "" && isURL(value) {
			e.Loc = value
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
		e.Loc = value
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
		e.Parent = value
	}
}
