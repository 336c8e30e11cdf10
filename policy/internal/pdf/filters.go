package pdf

import (
	"bytes"
	"compress/zlib"
	"encoding/ascii85"
	"encoding/hex"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/heedbot/heedbot/policy/internal/pdf/lazy"
)

// maxFilters bounds a chain of filters.
const maxFilters = 4

// A packetDecoder decodes the metadata streams of one file.
type packetDecoder struct {
	room int // the bytes that it may still write, over all filters and packets
}

// decode returns a stream as XML in UTF-8, or nothing if it is blank.
// PDFium's copy drops the names of the filters but not their effect, so each is told by its output.
func (d *packetDecoder) decode(stream []byte) (packet []byte, ok bool) {
	source := io.Reader(bytes.NewReader(stream))
	for range maxFilters + 1 {
		data, err := io.ReadAll(io.LimitReader(source, int64(d.room)+1))
		d.room -= len(data)
		if err != nil || d.room < 0 {
			return nil, false
		}
		if text := asUTF8(data); len(text) == 0 || isXML(text) {
			return text, true
		}
		source = decoderFor(data)
		if source == nil {
			break
		}
	}
	return nil, false
}

var hexData = lazy.Regexp(`^[\s[:xdigit:]]+>\s*$`)

// decoderFor undoes FlateDecode, ASCIIHexDecode or ASCII85Decode. It is nil for the output of any other filter.
func decoderFor(data []byte) io.Reader {
	if isZlib(data) {
		inflater, err := zlib.NewReader(bytes.NewReader(data))
		if err == nil {
			return inflater
		}
	}
	if hexData().Match(data) {
		digits, _, _ := bytes.Cut(data, []byte(">"))
		return hex.NewDecoder(bytes.NewReader(bytes.Join(bytes.Fields(digits), nil)))
	}
	if digits, _, found := bytes.Cut(bytes.TrimPrefix(data, []byte("<~")), []byte("~>")); found {
		return ascii85.NewDecoder(bytes.NewReader(digits))
	}
	return nil
}

// isZlib tests the header of RFC 1950 §2.2.
func isZlib(data []byte) bool {
	return len(data) >= 2 && data[0]&0x8f == 8 && (int(data[0])<<8|int(data[1]))%31 == 0
}

// wideEncodings are those that XMP allows besides UTF-8. The longer units come first, since they begin like the shorter.
var wideEncodings = []encoding.Encoding{
	utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM),
	unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
}

// asUTF8 returns a copy of data, converted if it starts like XML in a wide encoding.
func asUTF8(data []byte) []byte {
	if bytes.IndexByte(data[:min(len(data), 4)], 0) >= 0 {
		for _, wide := range wideEncodings {
			head, _ := wide.NewDecoder().Bytes(headOf(data))
			if xmlStart().Match(head) {
				data, _ = wide.NewDecoder().Bytes(data)
				break
			}
		}
	}
	return bytes.Trim(bytes.ToValidUTF8(data, []byte("\ufffd")), padding+"\ufeff")
}

var xmlStart = lazy.Regexp(`^[\s\x{feff}]*<(?:\?x|!--|[A-Za-z][\w.:-]*[\s>/])`)

// isXML wants more than a start, since a packet that is cut or half decoded may have lost its refusal.
func isXML(text []byte) bool {
	return xmlStart().Match(text) && bytes.HasSuffix(text, []byte(">")) && bytes.IndexByte(text, 0) < 0
}
