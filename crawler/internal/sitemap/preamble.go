package sitemap

import (
	"bufio"
	"bytes"
	"regexp"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxPreamble bounds what may stand before a sitemap.
const maxPreamble = 256 << 10

// skipPreamble passes over what the script that wrote a sitemap printed first, such as a warning.
// A file that only may be a sitemap must open like a script's message, since prose can quote one too.
// It returns the rest of the file, and the part that it has skipped.
func skipPreamble(file *bufio.Reader, onlyMessages bool) (rest *bufio.Reader, skipped []byte) {
	head, _ := file.Peek(HeadBytes) // A shorter file comes with an error.
	if startsAtOnce(head) {
		return file, nil
	}
	p := scanPreamble(head)
	if len(head) == HeadBytes && p.root == 0 && !p.foreign {
		file = bufio.NewReaderSize(file, maxPreamble+HeadBytes)
		head, _ = file.Peek(maxPreamble + HeadBytes)
		p = scanPreamble(head)
	}
	start := 0
	switch {
	case p.root > 0 && (!onlyMessages || len(p.opening) == 0 || p.isMessage()):
		start = p.root
	case p.isMessage():
		start = p.firstURL
	}
	skipped = bytes.Clone(head[:start])
	_, _ = file.Discard(start) // Those bytes are in the buffer.
	return file, skipped
}

// startsAtOnce reports a file whose first word is a URL, or whose first element is a sitemap's root.
func startsAtOnce(head []byte) bool {
	head = bytes.TrimSpace(head)
	if !bytes.HasPrefix(head, []byte("<")) {
		return isURL(string(bytes.TrimLeft(head[:min(len(head), len(`"https://`))], `"'`)))
	}
	z := html.NewTokenizer(bytes.NewReader(head))
	for {
		switch z.Next() {
		case html.ErrorToken:
			return false
		case html.StartTagToken, html.SelfClosingTagToken:
			name, _ := z.TagName()
			return isRoot(name)
		}
	}
}

// A preamble is what a scan has found at the start of a file.
type preamble struct {
	// root is the offset of a sitemap's root, and firstURL that of the first line with a URL
	// alone. Each is zero if there is none.
	root, firstURL int
	// foreign says that the file is a document of another kind, which can at most quote a sitemap.
	foreign bool
	// opening is the start of the text, without its tags.
	opening []byte

	// open counts the containers that enclose the current token.
	open int
}

var (
	// pageElements show that a file is a web page. No script's message has them.
	pageElements = []atom.Atom{atom.Html, atom.Head, atom.Body, atom.Title, atom.Main, atom.Article}
	// containers are what a quotation stands in. The tokenizer itself passes over script, textarea and the like.
	containers = []atom.Atom{
		atom.Pre, atom.Code, atom.Samp, atom.Tt, atom.Blockquote, atom.Template,
		atom.Div, atom.Section, atom.Figure, atom.Details, atom.Table, atom.Ul, atom.Ol,
	}

	urlLine   = regexp.MustCompile(`(?i)[\r\n][ \t]*https?://\S+[ \t]*(?:[\r\n]|$)`)
	codeFence = regexp.MustCompile("(?:^|[\r\n])[ \t]*(?:```|~~~)(?:[\\w \t]*)[\r\n]")
	// message matches a first line that gives a severity, or a place in a program.
	message = regexp.MustCompile(`(?i)^\W*(?:(?:\w+ ){0,2}(?:warning|notice|deprecated|error|standards) ?:|[^\r\n]*\w\.\w+(?: on)?(?: line |:)\d)`)
)

func scanPreamble(head []byte) preamble {
	var p preamble
	z := html.NewTokenizer(bytes.NewReader(head))
	for at := 0; at <= maxPreamble; {
		token := z.Next()
		size := len(z.Raw())
		switch token {
		case html.ErrorToken:
			return p
		case html.DoctypeToken:
			if bytes.HasPrefix(bytes.ToLower(z.Text()), []byte("html")) {
				return preamble{foreign: true}
			}
		case html.TextToken:
			if codeFence.Match(z.Raw()) {
				return preamble{foreign: true}
			}
			p.addText(z.Raw(), at)
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			name, _ := z.TagName()
			if isRoot(name) && token != html.EndTagToken && p.open == 0 {
				p.root = at
				return p
			}
			if p.showsAnotherDocument(name) {
				return preamble{foreign: true}
			}
			p.count(token, atom.Lookup(name))
		}
		at += size
	}
	return p
}

// showsAnotherDocument reports a tag that belongs to a web page, or that opens some other kind of XML.
// Within a message, an unknown tag is only text that was not escaped, such as Python's <module>.
func (p *preamble) showsAnotherDocument(name []byte) bool {
	element := atom.Lookup(name)
	return slices.Contains(pageElements, element) || isRoot(name) || element == 0 && len(p.opening) == 0
}

func (p *preamble) count(token html.TokenType, element atom.Atom) {
	switch {
	case !slices.Contains(containers, element):
	case token == html.StartTagToken:
		p.open++
	case token == html.EndTagToken && p.open > 0:
		p.open--
	}
}

// addText takes a run of text that starts at an offset.
func (p *preamble) addText(text []byte, at int) {
	if p.firstURL == 0 && p.open == 0 {
		if line := urlLine.FindIndex(text); line != nil {
			p.firstURL = at + line[0]
		}
	}
	if len(p.opening) == 0 {
		text = bytes.TrimLeft(text, " \t\r\n\ufeff")
	}
	p.opening = append(p.opening, text[:min(len(text), HeadBytes-len(p.opening))]...)
}

func (p *preamble) isMessage() bool { return message.Match(p.opening) }
