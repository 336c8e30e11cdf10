package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/heedbot/heedbot/policy/internal/pdf/pdftest"
)

const (
	sentence    = "The harbour is quiet."
	reservation = `<tdm:reservation>1</tdm:reservation>`
)

func mustRead(t *testing.T, body []byte) *File {
	t.Helper()
	file, err := Read(t.Context(), body, nil)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func textOf(file *File) string {
	var texts []string
	for _, p := range file.Paragraphs {
		texts = append(texts, p.Text)
	}
	return strings.Join(texts, "|")
}

func refusing(*File) bool { return false }

// reserved returns a document of these pages, with a reservation.
func reserved(pages ...pdftest.Page) []byte {
	return pdftest.Document{XMP: pdftest.XMP(reservation), Pages: pages}.Bytes()
}

func holdsReservation(file *File) bool {
	return file != nil && slices.ContainsFunc(file.Metadata, func(p []byte) bool { return bytes.Contains(p, []byte(reservation)) })
}

func TestReadsEveryPartOfAnEncryptedFile(t *testing.T) {
	doc := pdftest.Text(sentence)
	doc.Title, doc.XMP = " Café\r\n(log)\x01", pdftest.XMP("<dc:title>Other</dc:title>")
	doc.Encryption = &pdftest.Encryption{OwnerPassword: "owner"}
	doc.Pages[0].XMP = pdftest.XMP(reservation)
	doc.Pages[0].Links = []string{"https://example.org/", "b.pdf", "https://example.org/", strings.Repeat("a", maxLinkBytes+1)}
	file := mustRead(t, doc.Bytes())
	got := fmt.Sprintf("%q %q %q %q %t", file.Title, textOf(file), file.Links, file.Metadata, file.NoCopy)
	want := fmt.Sprintf("%q %q %q %q false", "Café (log)", sentence, doc.Pages[0].Links[:2], []string{doc.XMP, doc.Pages[0].XMP})
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestReadsNoPageOfAFileThatIsRefused(t *testing.T) {
	// The owner's password is empty, so PDFium opens the file with every permission.
	doc := pdftest.Text(sentence)
	doc.Encryption = &pdftest.Encryption{NoCopy: true}
	doc.XMP = pdftest.XMP(`<dc:title><rdf:Alt><rdf:li xml:lang="x-default">Ships &amp; tides</rdf:li></rdf:Alt></dc:title>`)
	file, err := Read(t.Context(), doc.Bytes(), func(f *File) bool { return !f.NoCopy })
	if err != nil || !file.NoCopy || file.Title != "Ships & tides" || file.Paragraphs != nil {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestFindsTheReservationThatAnUpdateAdds(t *testing.T) {
	// The update puts a new catalog into an object stream, and spells its key with an escape.
	body := pdftest.Text(sentence).Bytes()
	previous := bytes.LastIndex(body, []byte("\nxref")) + 1
	packet, packed := pdftest.XMP(reservation), pdftest.Deflate("20 0 <</Type/Catalog/Pages 1 0 R/Lang(\\) endobj)/Meta#64ata 21 0 R>>")
	packetAt := len(body)
	body = fmt.Appendf(body, "21 0 obj\n<</Length %d>>\nstream\n%s\nendstream\nendobj\n", len(packet), packet)
	packedAt := len(body)
	body = fmt.Appendf(body, "22 0 obj\n<</Type/ObjStm/N 1/First 5/Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream\nendobj\n", len(packed), packed)
	table := fmt.Sprintf("02 0016 00 01 %04x 00 01 %04x 00>", packetAt, packedAt)
	body = fmt.Appendf(body, "23 0 obj\n<</Type/XRef/Size 24/Index[20 3]/W[1 2 1]/Root 20 0 R/Prev %d/Filter/ASCIIHexDecode/Length %d>>\nstream\n%s\nendstream\nendobj\nstartxref\n%d\n%%%%EOF\n",
		previous, len(table), table, len(body))

	file, err := Read(t.Context(), append(body, make([]byte, 5000)...), refusing)
	if err != nil || !holdsReservation(file) {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestLeavesAFileOutWithItsCause(t *testing.T) {
	locked := pdftest.Text(sentence)
	locked.Encryption = &pdftest.Encryption{UserPassword: "secret"}
	unknownFilter := pdftest.Text(sentence)
	unknownFilter.XMP, unknownFilter.XMPFilter = "\x80\x0f\x07\xe3", "/LZWDecode"
	text := pdftest.Text(sentence).Pages[0]
	scan := pdftest.Page{Scanned: true, Lines: pdftest.Column(72, 30, "Scanned by the harbour library"), Links: []string{"a"}}
	unmapped := pdftest.Page{Lines: []pdftest.Line{{X: 72, Y: 700, Text: sentence, Font: pdftest.Unmapped}}}
	for name, c := range map[string]struct {
		body     []byte
		want     error
		reserved bool
	}{
		"junk":           {[]byte("%PDF-1.7\njunk\n%%EOF"), ErrUnreadable, false},
		"locked":         {locked.Bytes(), ErrPassword, false},
		"unknown filter": {unknownFilter.Bytes(), ErrMetadata, false},
		"blank":          {reserved(pdftest.Page{}), ErrNoText, true},
		"mostly scanned": {reserved(text, scan, scan), ErrNoText, true},
		"unmapped":       {reserved(unmapped), ErrGarbled, true},
		"a page missing": {bytes.Replace(reserved(text), []byte("R]/Count 1>>"), []byte("R 0]/Count 2>>"), 1), ErrUnreadable, true},
		"too many pages": {bytes.Replace(reserved(text), []byte("/Count 1>>"), []byte("/Count 2001>>"), 1), ErrPages, true},
	} {
		file, err := Read(t.Context(), c.body, nil)
		if !errors.Is(err, c.want) || holdsReservation(file) != c.reserved {
			t.Errorf("%s: got %+v, %v; want %v", name, file, err, c.want)
		}
		if file != nil && len(file.Paragraphs)+len(file.Links) > 0 {
			t.Errorf("%s: got %+v beside an error", name, file)
		}
	}
}

func TestPlacesWords(t *testing.T) {
	page := pdftest.Page{
		Content: `BT/F0 1 Tf 0 10 -10 0 30 300 Tm(A stamp in the margin)Tj ET`,
		Lines: append(pdftest.Column(72, 680, "The harbour is quiet and the light-", "house keeps its watch."),
			pdftest.Line{X: 72, Y: 700, Text: "Night", Font: pdftest.Bold},
			pdftest.Line{X: 72, Y: 640, Text: "if dark {", Font: pdftest.Fixed},
			pdftest.Line{X: 84, Y: 628, Text: "shine() }", Font: pdftest.Fixed},
			pdftest.Line{X: 72, Y: 104, Text: "1", Size: 6},
			pdftest.Line{X: 75.4, Y: 100, Text: "Since 1870.", Size: 9},
			pdftest.Line{X: 700, Y: 80, Text: "Off the page"}),
	}
	want := []Paragraph{
		{Kind: Heading, Text: "Night"}, {Text: "The harbour is quiet and the lighthouse keeps its watch."},
		{Kind: Code, Text: "if dark {\n  shine() }"}, {Text: "1 Since 1870."}, {Text: "A stamp in the margin"},
	}
	if got := mustRead(t, reserved(page)).Paragraphs; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestKeepsALineThatRunsOverTheEdge(t *testing.T) {
	if got := textOf(mustRead(t, reserved(pdftest.Page{Lines: pdftest.Column(590, 700, sentence)}))); got != sentence {
		t.Errorf("got %q", got)
	}
}

func TestReadsAPageThatIsTurned(t *testing.T) {
	page := pdftest.Page{Content: "0 1 -1 0 612 0 cm", Lines: pdftest.Column(72, 500, "The harbour is quiet and the lamps", "are lit.", "", "Ships wait.")}
	if got := textOf(mustRead(t, reserved(page))); got != "The harbour is quiet and the lamps are lit.|Ships wait." {
		t.Errorf("got %q", got)
	}
}

func TestStopsAtTheCapOnTime(t *testing.T) {
	_, err := read(t.Context(), reserved(pdftest.Page{}), nil, -time.Second)
	if !errors.Is(err, ErrTime) {
		t.Errorf("got %v", err)
	}
}

func TestStopsAtTheCapOnMemory(t *testing.T) {
	box, err := shared.open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer box.close()
	_, err = box.read(t.Context(), make([]byte, maxMemory), nil)
	if !errors.Is(err, ErrMemory) {
		t.Errorf("got %v", err)
	}
}

func TestAFailureCostsOneFile(t *testing.T) {
	body := reserved(pdftest.Text(sentence).Pages...)
	var readers sync.WaitGroup
	for range maxSandboxes {
		readers.Go(func() {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			file, err := Read(ctx, body, func(*File) bool { cancel(); return true })
			if !errors.Is(err, context.Canceled) || !holdsReservation(file) {
				t.Errorf("when cancelled, got %+v, %v", file, err)
			}
		})
		readers.Go(func() {
			_, err := Read(t.Context(), body, func(*File) bool { panic("a fault") })
			if !errors.Is(err, ErrUnreadable) {
				t.Errorf("after a panic, got %v", err)
			}
		})
	}
	readers.Wait()
	if got := textOf(mustRead(t, body)); got != sentence {
		t.Errorf("got %q", got)
	}
}

func TestCapsText(t *testing.T) {
	var long word
	long.Text = strings.Repeat("a", maxText)
	if err := new(contents).add([]word{long}); !errors.Is(err, ErrText) {
		t.Errorf("got %v", err)
	}
	many := contents{words: maxWords}
	if err := many.add(make([]word, 1)); !errors.Is(err, ErrWords) {
		t.Errorf("got %v", err)
	}
}

func TestMemoryIsWipedAndKeepsItsDataAsItGrows(t *testing.T) {
	var m memory
	copy(m.Reallocate(16), "secret")
	grown := m.Reallocate(smallMemory + 1)
	if string(grown[:6]) != "secret" {
		t.Errorf("got %q after growing", grown[:6])
	}
	m.wipe()
	if grown[0] != 0 {
		t.Error("the next file would see this one's data")
	}
}

func BenchmarkPage(b *testing.B) {
	const pages = 20
	var doc pdftest.Document
	for i := range pages {
		line := fmt.Sprintf("the harbour is quiet and the %c keeper of the lighthouse keeps watch over ships", 'A'+i)
		doc.Pages = append(doc.Pages, pdftest.Text(slices.Repeat([]string{line}, 45)...).Pages...)
	}
	body := doc.Bytes()
	_, _ = Read(b.Context(), body, refusing) // it compiles PDFium
	for b.Loop() {
		_, err := Read(b.Context(), body, nil)
		if err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(pages*b.N), "ms/page")
}
