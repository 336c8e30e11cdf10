package pdf

import (
	"bytes"
	"html"
	"slices"

	"github.com/heedbot/heedbot/policy/internal/pdf/lazy"
)

// packetsOf returns the XMP packets of the catalog and the pages, from a copy that PDFium wrote.
// Those of images and fonts speak of other works. With an error, it returns the packets that can be read.
func packetsOf(saved []byte) (packets [][]byte, err error) {
	numbers, ok := packetNumbers(saved)
	if !ok {
		return nil, ErrMetadata
	}
	streams := streamsOf(saved, numbers)
	decoder := packetDecoder{room: maxMetadata}
	for _, number := range numbers {
		stream, found := streams[number]
		packet, ok := decoder.decode(stream)
		if !found || !ok {
			err = ErrMetadata
		} else if len(packet) > 0 {
			packets = append(packets, packet)
		}
	}
	return packets, err
}

// packetNumbers returns the numbers of the packets' objects, each once, and the catalog's first.
func packetNumbers(saved []byte) (numbers []int, ok bool) {
	var ofCatalog, ofPages []int
	allKnown := true
	complete := eachObject(saved, func(_ int, o object) {
		if !o.entries.has("/Metadata") || !o.isCatalog() && !o.isPage() {
			return
		}
		number, isReference := o.entries.reference("/Metadata")
		switch {
		case !isReference:
			allKnown = false
		case o.isCatalog():
			ofCatalog = append(ofCatalog, number)
		default:
			ofPages = append(ofPages, number)
		}
	})
	seen := map[int]bool{}
	for _, number := range slices.Concat(ofCatalog, ofPages) {
		if !seen[number] {
			seen[number] = true
			numbers = append(numbers, number)
		}
	}
	return numbers, complete && allKnown
}

// isCatalog does not ask for the type, since PDFium does not either.
func (o object) isCatalog() bool { return o.entries.has("/Pages") }

func (o object) isPage() bool {
	kind := string(o.entries["/Type"])
	return kind == "/Page" || kind == "/Pages" || kind == "" && o.entries.has("/Parent")
}

// streamsOf returns the data of these objects. It leaves out streams with a predictor, which a packetDecoder cannot undo.
func streamsOf(saved []byte, numbers []int) map[int][]byte {
	if len(numbers) == 0 {
		return nil
	}
	wanted := slices.Sorted(slices.Values(numbers))
	streams := map[int][]byte{}
	eachObject(saved, func(number int, o object) {
		_, isWanted := slices.BinarySearch(wanted, number)
		if isWanted && o.stream != nil && !predictor().Match(o.entries["/DecodeParms"]) {
			streams[number] = o.stream
		}
	})
	return streams
}

var (
	predictor = lazy.Regexp(`/Predictor\s+(?:[2-9]|1\d)`)
	dcTitle   = lazy.Regexp(`<dc:title(?:\s[^<>]*[^<>/])?>(?:\s*<rdf:(?:Alt|li)\b[^<>]*>)*([^<]*)`)
)

// xmpTitle returns the first title in the first packet.
func xmpTitle(packets [][]byte) string {
	if len(packets) == 0 {
		return ""
	}
	start := bytes.Index(packets[0], []byte("<dc:title"))
	if start < 0 {
		return ""
	}
	m := dcTitle().FindSubmatch(packets[0][start:])
	if m == nil {
		return ""
	}
	return titleLine(html.UnescapeString(string(m[1])))
}
