// Package pdftest builds small PDF files for tests.
package pdftest

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"
)

// A Document describes a PDF file.
type Document struct {
	Title string
	XMP   string // the catalog's packet, which [XMP] can make
	// XMPFilter names the filters that XMP has already been through, such as "/ASCIIHexDecode".
	// If it is empty, the packet is compressed.
	XMPFilter  string
	Pages      []Page
	Encryption *Encryption
}

// A Page is 612 points wide and 792 high.
type Page struct {
	Lines   []Line
	Links   []string
	XMP     string
	Scanned bool   // an image covers it
	Content string // operators that come before those of the lines
}

// A Line is drawn from its baseline's left end. The origin is the page's lower left corner.
type Line struct {
	X, Y float64
	Text string  // of Windows-1252's characters
	Size float64 // 10 if zero
	Font Font
}

// A Font is one of those that every page has.
type Font int

// The fonts. Unmapped has glyphs that no table turns into characters.
const (
	Regular Font = iota
	Bold
	Fixed
	Unmapped
)

const resources = `<</Font<<
/F0<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>
/F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold/Encoding/WinAnsiEncoding>>
/F2<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>
/F3<</Type/Font/Subtype/Type0/BaseFont/Unmapped/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/Unmapped/DW 500>>]>>
>>>>`

// Text returns a document of one page with these lines.
func Text(lines ...string) Document {
	return Document{Pages: []Page{{Lines: Column(72, 700, lines...)}}}
}

// Column sets lines one below the other. An empty one leaves a gap.
func Column(x, y float64, texts ...string) []Line {
	var lines []Line
	for i, text := range texts {
		if text != "" {
			lines = append(lines, Line{X: x, Y: y - 12*float64(i), Text: text})
		}
	}
	return lines
}

// XMP returns a packet that holds these elements.
func XMP(properties string) string {
	return `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">` +
		`<rdf:Description rdf:about="">` + properties + `</rdf:Description></rdf:RDF></x:xmpmeta>`
}

// Bytes returns the file.
func (d Document) Bytes() []byte {
	w := newWriter(d.Encryption)
	tree := w.reserve()
	var kids []string
	for _, page := range d.Pages {
		kids = append(kids, w.page(page, tree).String())
	}
	w.define(tree, fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", strings.Join(kids, " "), len(kids)))
	catalog := w.add(fmt.Sprintf("<</Type/Catalog/Pages %s%s>>", tree, w.metadata(d.XMP, d.XMPFilter)))
	info := w.reserve()
	w.define(info, fmt.Sprintf("<</Title<%x>>>", w.cipher.encrypt(info, textString(d.Title))))
	trailer := fmt.Sprintf("/Root %s/Info %s", catalog, info)
	if d.Encryption != nil {
		trailer += fmt.Sprintf("/Encrypt %s/ID[<%x><%[2]x>]", w.add(w.cipher.dictionary), fileID)
	}
	return w.finish(trailer)
}

// A reference is the number of an object.
type reference int

func (r reference) String() string { return fmt.Sprintf("%d 0 R", int(r)) }

// A writer collects the objects of one file.
type writer struct {
	objects []string
	cipher  cipher
}

func newWriter(e *Encryption) *writer {
	if e == nil {
		return &writer{}
	}
	return &writer{cipher: e.cipher()}
}

func (w *writer) reserve() reference { return w.add("null") }

func (w *writer) define(r reference, source string) { w.objects[r-1] = source }

func (w *writer) add(source string) reference {
	w.objects = append(w.objects, source)
	return reference(len(w.objects))
}

func (w *writer) stream(entries, data string) reference {
	r := w.reserve()
	w.define(r, fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(data), w.cipher.encrypt(r, []byte(data))))
	return r
}

// metadata returns the entry that attaches a packet to a dictionary.
func (w *writer) metadata(packet, filter string) string {
	if packet == "" {
		return ""
	}
	if filter == "" {
		packet, filter = Deflate(packet), "/FlateDecode"
	}
	return "/Metadata " + w.stream("/Type/Metadata/Subtype/XML/Filter["+filter+"]", packet).String()
}

func (w *writer) page(p Page, tree reference) reference {
	var links []string
	for _, uri := range p.Links {
		link := w.reserve()
		w.define(link, fmt.Sprintf("<</Type/Annot/Subtype/Link/Rect[0 0 9 9]/A<</S/URI/URI<%x>>>>>", w.cipher.encrypt(link, []byte(uri))))
		links = append(links, link.String())
	}
	contents := w.stream("/Filter/FlateDecode", Deflate(p.operators()))
	return w.add(fmt.Sprintf("<</Type/Page/Parent %s/MediaBox[0 0 612 792]/Resources%s/Contents %s/Annots[%s]%s>>",
		tree, resources, contents, strings.Join(links, " "), w.metadata(p.XMP, "")))
}

func (w *writer) finish(trailer string) []byte {
	file := []byte("%PDF-1.7\n")
	table := fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(w.objects)+1)
	for i, source := range w.objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, source)
	}
	return fmt.Appendf(file, "%strailer\n<</Size %d%s>>\nstartxref\n%d\n%%%%EOF\n", table, len(w.objects)+1, trailer, len(file))
}

func (p Page) operators() string {
	var b strings.Builder
	if p.Scanned {
		b.WriteString("q 612 0 0 792 0 0 cm BI/W 1/H 1/BPC 8/CS/G ID x EI Q\n")
	}
	b.WriteString(p.Content + "\n")
	for _, l := range p.Lines {
		fmt.Fprintf(&b, "BT/F%d %g Tf %g %g Td<%x>Tj ET\n", l.Font, cmp.Or(l.Size, 10), l.X, l.Y, l.codes())
	}
	return b.String()
}

func (l Line) codes() (codes []byte) {
	for _, r := range l.Text {
		code, _ := charmap.Windows1252.EncodeRune(r)
		if l.Font == Unmapped {
			codes = append(codes, 0, code-29) // the usual order of a TrueType font's glyphs
		} else {
			codes = append(codes, code)
		}
	}
	return codes
}

// textString returns s as UTF-16 with a byte order mark.
func textString(s string) (encoded []byte) {
	for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
		encoded = binary.BigEndian.AppendUint16(encoded, unit)
	}
	return encoded
}

// Deflate returns data as the filter FlateDecode wants it.
func Deflate(data string) string {
	var packed bytes.Buffer
	z, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	_, _ = z.Write([]byte(data)) // a buffer takes everything
	z.Close()
	return packed.String()
}
