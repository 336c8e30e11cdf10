package pdf

import (
	"encoding/ascii85"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/policy/internal/pdf/pdftest"
)

func inASCII85(data string) string {
	out := make([]byte, ascii85.MaxEncodedLen(len(data)))
	return string(out[:ascii85.Encode(out, []byte(data))]) + "~>"
}

func TestDecodesPackets(t *testing.T) {
	packet := "<?xpacket begin=\"\ufeff\"?>" + pdftest.XMP("é"+reservation)
	packed := pdftest.Deflate(packet)
	streams := map[string]string{
		"plain":     packet + "\n\x00",
		"deflated":  packed,
		"twice":     pdftest.Deflate(packed),
		"hex":       fmt.Sprintf("% x>", packet),
		"a chain":   inASCII85(packed),
		"with mark": "\ufeff" + packet,
	}
	for i, wide := range wideEncodings {
		streams[fmt.Sprint("wide ", i)], _ = wide.NewEncoder().String(packet)
		streams[fmt.Sprint("wide with mark ", i)], _ = wide.NewEncoder().String("\ufeff" + packet)
	}
	for name, stream := range streams {
		decoder := packetDecoder{room: maxMetadata}
		if got, ok := decoder.decode([]byte(stream)); !ok || string(got) != packet {
			t.Errorf("%s: got %q, %t", name, got, ok)
		}
	}
}

func TestRejectsPacketsThatMayHideARefusal(t *testing.T) {
	packet := pdftest.XMP(reservation)
	packed := pdftest.Deflate(packet)
	for name, stream := range map[string]string{
		"cut":            packet[:len(packet)-3],
		"cut and packed": packed[:len(packed)-9],
		"a bomb":         pdftest.Deflate(strings.Repeat(" ", 2000)),
		"too large":      pdftest.XMP(strings.Repeat("<a/>", 500)),
		"prose":          "no metadata here",
		"one byte":       "a",
		"NULs inside":    strings.Replace(packet, "tdm", "t\x00dm", 1),
	} {
		decoder := packetDecoder{room: 1000}
		if got, ok := decoder.decode([]byte(stream)); ok {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

// savedCopy returns objects as PDFium writes them, numbered from 1.
func savedCopy(objects ...string) []byte {
	saved := []byte("%PDF-1.7\r\n%\xa1\xb3\xc5\xd7\r\n")
	for i, source := range objects {
		saved = fmt.Appendf(saved, "%d 0 obj\r\n%s\r\nendobj\r\n", i+1, source)
	}
	return append(saved, "xref\r\n"...)
}

func savedStream(entries, data string) string {
	return fmt.Sprintf("<<%s/Length %d>>stream\r\n%s\r\nendstream", entries, len(data), data)
}

func TestFindsThePacketsOfTheCatalogAndPages(t *testing.T) {
	const catalog = "<</Metadata 2 0 R /Pages 9 0 R >>"
	a, b := savedStream("", "<a/>"), savedStream("", "<b/>")
	for name, c := range map[string]struct {
		saved []byte
		want  string
		err   error
	}{
		"the catalog's first": {savedCopy("<</Metadata 4 0 R /Type/Page>>", a, catalog, b), "[<a/> <b/>]", nil},
		"each once":           {savedCopy(catalog, a, "<</Metadata 2 0 R /Type/Page>>"), "[<a/>]", nil},
		"not an image's":      {savedCopy(savedStream("/Metadata 2 0 R /Subtype/Image", ""), a), "[]", nil},
		"an empty one":        {savedCopy(catalog, savedStream("", "")), "[]", nil},
		"after decoys":        {savedCopy(`<</A[(\)>>)<3e>]/B true/Metadata 2 0 R /Pages 9 0 R >>`, a, savedStream("", "endstream\r\nendobj\r\n2 0 obj"+b)), "[<a/>]", nil},
		"one missing":         {savedCopy(catalog, a, "<</Metadata 7 0 R /Type/Page>>"), "[<a/>]", ErrMetadata},
		"no stream":           {savedCopy("<</Metadata(<a/>)/Pages 9 0 R >>"), "[]", ErrMetadata},
		"a predictor":         {savedCopy(catalog, savedStream("/DecodeParms<</Predictor 2>>", "<a/>")), "[]", ErrMetadata},
		"a wrong length":      {savedCopy(catalog, "<</Length 99>>stream\r\nendstream"), "[]", ErrMetadata},
	} {
		packets, err := packetsOf(c.saved)
		if got := fmt.Sprintf("%s", packets); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

// A file that took over the sandbox could write any copy.
func FuzzPacketsOf(f *testing.F) {
	f.Add(savedCopy("<</Metadata 2 0 R /Pages[(a)<<>>]>>", savedStream("", pdftest.Deflate("<a/>"))))
	f.Fuzz(func(t *testing.T, saved []byte) {
		packets, _ := packetsOf(saved)
		for _, packet := range packets {
			if !isXML(packet) {
				t.Errorf("got %q", packet)
			}
		}
	})
}
