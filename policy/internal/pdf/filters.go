package pdf

import (
	"bytes"
	"compress/zlib"
	"encoding/ascii85"
	"encoding/hex"
	"io"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// maxFilters bounds a chain of filters.
const maxFilters = 4

// decodePacket returns a metadata stream as XML in UTF-8, and takes what it decodes from room.
// PDFium's copy drops the names of the filters but not their effect, so each is told by its output.
func decodePacket(data []byte, room *int) (packet []byte, ok bool) {
	for range maxFilters + 1 {
		if len(bytes.Trim(data, padding)) == 0 {
			return nil, true
		}
		if text := asUTF8(data[:min(len(data), *room+1)]); isXML(text) {
			*room -= min(len(data), *room+1)
			ok = *room >= 0
			*room = max(*room, 0)
			return text, ok
		}
		decoded, err := io.ReadAll(io.LimitReader(decoderFor(data), int64(*room)+1))
		if err != nil || len(decoded) == 0 && !isZlib(data) || len(decoded) > *room {
			*room = max(*room-len(decoded), 0)
			return nil, false
		}
		data = decoded
	}
	return nil, false
}

var hexData = regexp.MustCompile(`^[\s[:xdigit:]]+>?\s*$`)

// decoderFor undoes FlateDecode, ASCIIHexDecode or ASCII85Decode. It fails on the output of any other filter.
func decoderFor(data []byte) io.Reader {
	if isZlib(data) {
		inflater, err := zlib.NewReader(bytes.NewReader(data))
		if err == nil {
			return inflater
		}
	}
	if hexData.Match(data) {
		digits, _, _ := bytes.Cut(data, []byte(">"))
		return hex.NewDecoder(bytes.NewReader(bytes.Join(bytes.Fields(digits), nil)))
	}
	digits, _, _ := bytes.Cut(bytes.TrimPrefix(data, []byte("<~")), []byte("~>"))
	return ascii85.NewDecoder(bytes.NewReader(digits))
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
			if xmlStart.Match(head) {
				data, _ = wide.NewDecoder().Bytes(data)
				break
			}
		}
	}
	return bytes.Trim(bytes.ToValidUTF8(data, []byte("\ufffd")), padding+"\ufeff")
}

var xmlStart = regexp.MustCompile(`^[\s\x{feff}]*<(?:\?x|!--|[A-Za-z][\w.:-]*[\s>/])`)

// isXML wants an end as well as a start, since a packet that is cut may have lost its refusal.
func isXML(text []byte) bool { return xmlStart.Match(text) && bytes.HasSuffix(text, []byte(">")) }
