package policy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/extract"
	"github.com/heedbot/heedbot/policy/internal/pdf"
)

// This file reads PDFs. The refusals in their metadata are in xmp.go.

var errPDFUnread = errors.New("media type " + decode.PDF)

// ReadingPDF returns the Site for a caller that wants the text of PDFs. [Site.Judge] may then take up to a minute over
// one, and some seconds more over the first. Once ctx is done it gives up, and says that the page was skipped.
func (s *Site) ReadingPDF(ctx context.Context) *Site {
	reading := *s
	reading.pdfContext = ctx
	return &reading
}

var (
	pdfTypes = []string{decode.PDF, "application/x-pdf"}
	// downloadTypes say only that the file is to be saved.
	downloadTypes = []string{"application/octet-stream", "binary/octet-stream", "application/download", "application/x-download", "application/force-download"}
)

// IsPDF reports whether the page is a PDF by its first bytes, by its Content-Type, or by the name of a
// download. The last two do not need the body, and so tell whether that is worth fetching.
func (p Page) IsPDF() bool {
	if pdf.Is(p.Body) {
		return true
	}
	media := decode.MediaType(ContentType(p.Header))
	if !slices.Contains(downloadTypes, media) {
		return slices.Contains(pdfTypes, media)
	}
	// Servers often leave out the quotes that a file's name needs.
	return namesPDF(p.URL) || strings.Contains(fold(p.Header.Get("Content-Disposition")), ".pdf")
}

func namesPDF(url string) bool {
	path, _, _ := strings.Cut(target(url), "?")
	return strings.HasSuffix(fold(path), ".pdf")
}

// readPDF fills in the evidence from a PDF. It reads no more of the file than it takes to find that it is refused.
func (s *Site) readPDF(e *evidence, page Page) error {
	if s.pdfContext == nil {
		return errPDFUnread
	}
	adopt := func(file *pdf.File) {
		e.pdf = file
		e.body = pdfBody{file}
		e.about.Title = extract.Line(file.Title)
		e.elements.links = file.Links
	}
	adopt(&pdf.File{})
	if !s.mayStore(e, page) {
		return nil
	}
	file, err := pdf.Read(s.pdfContext, page.Body, func(opened *pdf.File) bool {
		adopt(opened)
		return s.mayStore(e, page)
	})
	if file != nil {
		adopt(file)
	}
	return err
}

// mayStore reports that nothing in the evidence so far refuses a page, and that no licence is left to read.
func (s *Site) mayStore(e *evidence, page Page) bool {
	v := s.access(page.URL)
	s.applyPageRules(&v, e, page.Time)
	return v.Store && len(s.unread(e.licences)) == 0
}

// pdfRefusals finds the refusals inside a PDF. It notes in e the credit that an embedded licence asks for.
func pdfRefusals(_ *Site, e *evidence) []Reason {
	if e.pdf == nil {
		return nil
	}
	embedded := xmpRefusals(e.url, e.pdf.Metadata)
	e.credit = cmp.Or(embedded.credit, e.credit)
	if e.pdf.NoCopy {
		// ISO 32000-1, table 22: bit 5 permits copying or otherwise extracting text.
		return append(embedded.reasons, Reason{SignalNoCopy, "permissions", "copying and extracting text are not allowed"})
	}
	return embedded.reasons
}

// A pdfBody is a PDF that has been read.
type pdfBody struct{ file *pdf.File }

var paragraphTags = [...]atom.Atom{pdf.Prose: atom.P, pdf.Heading: atom.H2, pdf.Code: atom.Pre}

// fill has the extractor write the paragraphs, so that they are escaped as those of any page are.
func (b pdfBody) fill(doc *Document, how *extraction) error {
	root := &html.Node{Type: html.DocumentNode}
	for _, p := range b.file.Paragraphs {
		tag := paragraphTags[p.Kind]
		block := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
		block.AppendChild(&html.Node{Type: html.TextNode, Data: p.Text})
		root.AppendChild(block)
	}
	doc.MediaType = decode.PDF
	doc.Text = extract.Page(root, extract.Options{All: true, Markdown: how.site.policy.format == FormatMarkdown}).Text
	return nil
}

func (b pdfBody) blocks() (blocks [][]Passage) {
	for _, p := range b.file.Paragraphs {
		blocks = append(blocks, []Passage{{Text: p.Text}})
	}
	return blocks
}
