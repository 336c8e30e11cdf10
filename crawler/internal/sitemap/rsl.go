package sitemap

import (
	"bytes"
	"regexp"

	"golang.org/x/net/html"
)

// maxRSL bounds the terms of one entry.
const maxRSL = 64 << 10

// rslNamespace matches a declaration of RSL's namespace, and its prefix if it has one.
var rslNamespace = regexp.MustCompile(`(?i)xmlns(?::([\w.-]+))?\s*=\s*["'][^"']*rslstandard\.org`)

var rslElement = regexp.MustCompile(`^(?i:content|rsl|license)$`)

// An rslCopier copies RSL's elements out of a feed. It goes by their namespace,
// since Atom and Media RSS have a content element too.
type rslCopier struct {
	prefix  []byte // the prefix that the feed declares for RSL; "rsl" always counts too
	open    []byte // the name of the element that is being copied
	xml     []byte
	tooLong bool
}

// see must be given each token as it was written, before the tokenizer rewrites it in place.
func (c *rslCopier) see(token html.TokenType, raw []byte) {
	if c.open == nil {
		if token == html.StartTagToken || token == html.SelfClosingTagToken {
			c.begin(token, raw)
		}
		return
	}
	c.add(raw)
	if token == html.EndTagToken && bytes.EqualFold(tagName(raw), c.open) {
		c.open = nil
	}
}

// begin starts copying if the tag opens one of RSL's elements.
func (c *rslCopier) begin(token html.TokenType, raw []byte) {
	var declared [][]byte
	if bytes.Contains(raw, []byte("xmlns")) {
		declared = rslNamespace.FindSubmatch(raw)
	}
	if declared != nil && len(declared[1]) > 0 {
		c.prefix = bytes.Clone(declared[1])
	}
	name := tagName(raw)
	if !rslElement.Match(local(name)) {
		return
	}
	prefix, _, prefixed := bytes.Cut(name, []byte(":"))
	byPrefix := prefixed && (bytes.EqualFold(prefix, []byte("rsl")) || bytes.EqualFold(prefix, c.prefix))
	declaresDefault := declared != nil && len(declared[1]) == 0
	byDefault := !prefixed && (declaresDefault || bytes.EqualFold(name, []byte("rsl")))
	if !byPrefix && !byDefault {
		return
	}
	c.add(raw)
	if token == html.StartTagToken {
		c.open = bytes.Clone(name)
	}
}

func (c *rslCopier) add(raw []byte) {
	c.tooLong = c.tooLong || len(c.xml)+len(raw) > maxRSL
	if !c.tooLong {
		c.xml = append(c.xml, raw...)
	}
}

// take returns what has been copied since the last call. Terms that were cut
// short end in an open tag, so that no parser can take them for whole.
func (c *rslCopier) take() string {
	xml := string(c.xml)
	if c.tooLong {
		xml += "<"
	}
	*c = rslCopier{prefix: c.prefix, xml: c.xml[:0]}
	return xml
}

func tagName(raw []byte) []byte {
	name := bytes.TrimLeft(raw, "</")
	if end := bytes.IndexAny(name, " \t\r\n/>"); end >= 0 {
		return name[:end]
	}
	return name
}
