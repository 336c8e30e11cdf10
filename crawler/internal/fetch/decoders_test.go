package fetch

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

func compress(data []byte, formats ...string) []byte {
	for _, format := range formats {
		var buf bytes.Buffer
		var w io.WriteCloser
		switch format {
		case "gzip":
			w = gzip.NewWriter(&buf)
		case "zlib":
			w = zlib.NewWriter(&buf)
		case "flate":
			w, _ = flate.NewWriter(&buf, 5)
		case "br":
			w = brotli.NewWriter(&buf)
		case "zstd":
			w, _ = zstd.NewWriter(&buf)
		}
		_, _ = w.Write(data)
		w.Close()
		data = buf.Bytes()
	}
	return data
}

func TestCodings(t *testing.T) {
	text := []byte(strings.Repeat("Some text to compress. ", 50) + "The end.")
	f := local(t)
	bodies := make(chan []byte, 1)
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", r.Header.Get("Coding"))
		_, _ = w.Write(<-bodies)
	})
	request := func(coding string, body []byte) Request {
		bodies <- body
		req := page(s.URL)
		req.Header = http.Header{"Coding": {coding}}
		return req
	}
	for coding, formats := range map[string][]string{
		"gzip": {"gzip"}, "X-GZIP": {"gzip"}, "deflate": {"zlib"}, "Deflate": {"flate"}, "br": {"br"}, "zstd": {"zstd"},
		"gzip, identity,BR": {"gzip", "br"}, "zstd, gzip": {"zstd", "gzip"}, "gzip, gzip": {"gzip", "gzip"},
	} {
		t.Run(coding, func(t *testing.T) {
			packed := compress(text, formats...)
			for n := 1; n < len(packed); n++ {
				mustFail(t, f, request(coding, packed[:n]), Broken, "cut off")
			}
			bomb := compress(make([]byte, 2<<20), formats...)
			mustFail(t, f, request(coding, bomb), TooLarge, "1048576")
			req := request(coding, bomb)
			req.Truncate = true
			if res := mustGet(t, f, req); len(res.Body) != 1<<20 {
				t.Errorf("truncated to %d bytes", len(res.Body))
			}
			// Last, so that it meets decoders that have failed before.
			if res := mustGet(t, f, request(coding, packed)); !bytes.Equal(res.Body, text) || res.Bytes != int64(len(packed)) {
				t.Errorf("got %q from %d bytes", res.Body, res.Bytes)
			}
		})
	}

	a, b := compress([]byte("a"), "gzip"), compress([]byte("b"), "gzip")
	for _, c := range []struct{ coding, body, want string }{
		{"identity", "a", "a"},
		{"UTF-8", "a", "a"},
		{"gzip", "", ""},
		{"gzip", fmt.Sprintf("%s%s", a, b), "ab"},
		{"gzip", fmt.Sprintf("%s\n<!-- cached -->", a), "a"},
	} {
		if res := mustGet(t, f, request(c.coding, []byte(c.body))); string(res.Body) != c.want {
			t.Errorf("%s %q: got %q", c.coding, c.body, res.Body)
		}
	}
	mustFail(t, f, request("gzip", text), Encoding, "")
	mustFail(t, f, request("zstd", text), Encoding, "")
	mustFail(t, f, request("gzip,gzip,gzip,gzip", compress(text, "gzip", "gzip", "gzip", "gzip")), Encoding, "3 times")
	hugeWindow := []byte{0x28, 0xb5, 0x2f, 0xfd, 0, 17 << 3, 9, 0, 0, 'a'} // 128 MiB
	mustFail(t, f, request("zstd", hugeWindow), Encoding, "")
	emptyBlocks := bytes.Repeat([]byte{0, 0, 0, 0xff, 0xff}, 1<<20)
	mustFail(t, f, request("deflate, gzip", compress(emptyBlocks, "gzip")), TooLarge, "")
}
