package extract

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// An entryCounter sorts the text of a page's main part into entries, which each point to another page, and the rest.
// Headings, and the few words that describe an entry, count as neither.
type entryCounter struct {
	*outline
	entries          int
	inEntries, other int32
	dropped          int32 // the part of inEntries that is not in the text
}

// isListing reports whether a page is an index, a table of contents or a series of teasers.
func (f *flagger) isListing() bool {
	c := entryCounter{outline: f.outline}
	for _, part := range f.parts {
		c.count(part)
	}
	if c.other > articleLength {
		c.inEntries -= c.dropped // what is left is a text of its own
	}
	share := float32(c.inEntries) / float32(c.inEntries+c.other+1)
	switch {
	case c.other == 0:
		return c.entries > 0
	case c.other < leastArticle:
		return c.entries >= leastEntries && c.inEntries > c.other
	case c.other < introLength:
		return c.entries >= leastEntries && share > entryShare
	}
	return share > onlyEntries
}

func (c *entryCounter) count(at int) {
	switch n := &c.nodes[at]; {
	case n.is(contents):
		c.countContents(at)
	case n.dropped || n.text == 0 && n.holds&contents == 0:
	case n.is(teaser) || c.isCard(at):
		c.add(1, n.text)
	case n.is(heading):
		if c.isTitle(at) {
			c.add(1, n.text)
		}
	case n.is(code) && c.listsFiles(at):
		c.add(leastEntries, n.text)
	case n.isInnermostRow() && c.isRowOfFigures(at):
		c.other += n.text
	case c.isEntry(at):
		c.add(max(1, int(n.links)/2), c.linkText(at))
	default:
		c.countOwnText(n)
		c.countChildren(at)
	}
}

func (c *entryCounter) add(entries int, size int32) {
	c.entries += entries
	c.inEntries += size
}

func (c *entryCounter) countOwnText(n *node) {
	switch {
	case !n.block:
	case 2*n.ownLink > n.own:
		c.add(1, n.own)
	default:
		c.other += n.own
	}
}

func (c *entryCounter) countChildren(at int) {
	var room int32 // for the description of the last entry
	for i := at + 1; i < int(c.nodes[at].end); i = int(c.nodes[i].end) {
		n := &c.nodes[i]
		describes := 0 < n.text && n.text <= room && !n.has(code|heading|list) && !n.isLinks()
		switch {
		case n.Type == html.TextNode:
		case describes && n.block:
			room -= n.text
		case n.text > 0:
			c.count(i)
			room = c.roomAfter(i)
		default:
			c.count(i)
		}
	}
}

// roomAfter returns how much text may describe an element: an excerpt under a title, or a line beside a link.
func (c *entryCounter) roomAfter(at int) int32 {
	switch n := &c.nodes[at]; {
	case n.is(heading) && c.isTitle(at):
		return teaserLength
	case n.tag != atom.P && n.isLeaf() && c.isEntry(at) && !c.leavesSite(at, int(n.end)):
		return entryLength
	}
	return 0
}

// isCard reports one of a series of pictures that each have a link to one of the site's pages and a few words.
func (c *entryCounter) isCard(at int) bool {
	n := &c.nodes[at]
	fewWords := n.text < teaserLength && 2*n.prose < float32(n.text)
	isLinkedPicture := n.holds&image != 0 && n.link >= leastSentence && n.holds&(code|table) == 0
	return n.peer && isLinkedPicture && fewWords && !c.leavesSite(at, int(n.end))
}

// isEntry reports whether an element is a line of links, or a short item or row that a link to one of the site's pages opens.
func (c *entryCounter) isEntry(at int) bool {
	n := &c.nodes[at]
	isLine := n.isLeaf() || n.isInnermostRow() || n.tag == atom.Li && n.holds&list == 0
	hasLink := n.holds&link != 0 || n.linked
	switch {
	case !n.block || !isLine || !hasLink || n.has(code):
		return false
	case 2*n.link > n.text:
		return true
	}
	return n.text-n.link < entryLength && n.tag != atom.P && c.opensWithLink(at) && !c.leavesSite(at, int(n.end))
}

func (c *entryCounter) isRowOfFigures(at int) bool {
	figures := 0
	for cell := range c.within(at, atom.Td, atom.Td) {
		if isNumber(ownText(c.nodes[cell].Node)) {
			figures++
		}
	}
	return figures > 1
}

// isNumber reports a figure, or a number such as that of a bug.
func isNumber(text string) bool {
	digits := strings.Trim(text, "#+-%$€ \t\n")
	return digits != "" && strings.Trim(digits, "0123456789,.") == ""
}

// opensWithLink reports whether an element's first word leads to another page. In a back-of-book index, the term comes first.
func (c *entryCounter) opensWithLink(at int) bool {
	for i := at + 1; i < min(int(c.nodes[at].end), at+2*nearby); i++ {
		n := &c.nodes[i]
		if n.is(link) && n.size > 0 {
			return !isInPage(n.Node) && !isNumber(ownText(n.Node))
		}
		if n.Type == html.TextNode && c.nodes[at].tag != atom.Dt && strings.ContainsFunc(n.Data, unicode.IsLetter) {
			return false
		}
	}
	return false
}

// listsFiles reports whether a block of preformatted text has a link for each line, as a server's view of a folder has.
func (c *entryCounter) listsFiles(at int) bool {
	links, lines := 0, 0
	for i := at + 1; i < int(c.nodes[at].end); i = int(c.nodes[i].end) {
		switch n := &c.nodes[i]; {
		case n.Type == html.TextNode:
			lines += strings.Count(n.Data, "\n")
		case n.is(link) && !n.is(fragment) && (i == at+1 || opensLine(n.Node)):
			links++
		}
	}
	return links >= leastEntries && links >= lines-1
}

func opensLine(n *html.Node) bool {
	before := n.PrevSibling
	return before.Type == html.TextNode && (countNonSpace(before.Data) == 0 || strings.HasSuffix(before.Data, "\n"))
}

// linkText returns the size of an element's links. Unlike its link field, it counts those that are set as code.
func (c *entryCounter) linkText(at int) (size int32) {
	for i := at + 1; i < int(c.nodes[at].end); i++ {
		if n := &c.nodes[i]; n.is(link) {
			size += n.text
			i = int(n.end) - 1
		}
	}
	return max(size, c.nodes[at].link)
}

// countContents counts the entries of a table of contents, dropped or not, if they lead to other pages.
func (c *entryCounter) countContents(at int) {
	for i := at; i < int(c.nodes[at].end); i++ {
		if n := &c.nodes[i]; n.is(link) && !isInPage(n.Node) {
			c.add(1, n.size)
			if c.nodes[at].dropped {
				c.dropped += n.size
			}
		}
	}
}
