package config

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxYAML bounds YAML that is parsed whole, which takes many times its size in memory.
	maxYAML = 4 << 20
	maxLine = 64 << 10

	stdinName = "standard input"
)

// decode turns text as editors save it into UTF-8 without a BOM.
func decode(r io.Reader) *bufio.Reader {
	raw := bufio.NewReader(r)
	head, _ := raw.Peek(2) // a read error comes back on the next read
	var fallback transform.Transformer = transform.Nop
	// Without a BOM, UTF-16 shows in the zero half of its first character.
	switch {
	case len(head) < 2:
	case head[0] != 0 && head[1] == 0:
		fallback = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case head[0] == 0 && head[1] != 0:
		fallback = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return bufio.NewReaderSize(transform.NewReader(raw, transform.Chain(unicode.BOMOverride(fallback), &lineEnds{})), maxLine)
}

// lineEnds rewrites CRLF and a lone CR as LF.
type lineEnds struct{ afterCR bool }

func (t *lineEnds) Reset() { t.afterCR = false }

func (t *lineEnds) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for ; read < len(src); read++ {
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		c := src[read]
		endsCRLF := t.afterCR && c == '\n'
		t.afterCR = c == '\r'
		if t.afterCR {
			c = '\n'
		}
		if !endsCRLF {
			dst[written] = c
			written++
		}
	}
	return written, read, nil
}

func readSettings(file string) (string, error) {
	f, err := os.Open(file)
	if err != nil {
		return "", place{file: file}.errorf(`%v; check the path, or write a config with "heedbot init"`, reason(err))
	}
	defer f.Close()
	return readAll(file, decode(f))
}

func readAll(file string, r io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxYAML+1))
	at := place{file: file}
	switch {
	case err != nil:
		return "", at.errorf("%v; name a readable text file", reason(err))
	case bytes.IndexByte(text, 0) >= 0:
		return "", notText(at)
	case len(text) > maxYAML:
		return "", at.errorf("larger than %d MiB; put the URLs in a seed file, one a line", maxYAML>>20)
	}
	var all strings.Builder
	for line := range strings.Lines(string(text)) {
		all.WriteString(toUTF8(line))
	}
	return all.String(), nil
}

// toUTF8 reads a line that is not UTF-8 as Windows-1252, as Excel and older editors save it.
func toUTF8(line string) string {
	if utf8.ValidString(line) {
		return line
	}
	decoded, _ := charmap.Windows1252.NewDecoder().String(line) // It cannot fail: an undefined byte becomes U+FFFD.
	return decoded
}

func notText(at place) error {
	return at.errorf("not a text file; unpack it, or save it as plain text or CSV")
}

// eachLine calls use for every line of r. Of a line longer than maxLine it
// passes the start, which is longer than any URL that a seed may have.
func eachLine(file string, r *bufio.Reader, use func(row) error) error {
	for at := (place{file, 1}); ; at.line++ {
		part, more, err := r.ReadLine()
		line := string(part)
		if strings.IndexByte(line, 0) >= 0 {
			return notText(place{file: file})
		}
		for more && err == nil {
			_, more, err = r.ReadLine()
		}
		if err != nil && err != io.EOF {
			return fmt.Errorf("%s: %w; name a readable text file", file, reason(err))
		}
		if err != nil && line == "" {
			return nil
		}
		// Files joined with cat carry a BOM at each seam.
		if err := use(row{at, toUTF8(strings.TrimPrefix(line, "\ufeff")), !utf8.ValidString(line)}); err != nil {
			return err
		}
	}
}

// Lines calls use for each entry of a list with one a line, or of stdin if
// file is "-". Blanks, comments, quotes and what is plainly a header
// are skipped. A line that could be read in two ways is an error.
func Lines(file string, stdin io.Reader, use func(string) error) error {
	r, err := openList(file, stdin)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w; check the path", file, reason(err))
	}
	defer r.Close()
	if file == "-" {
		file = stdinName
	}
	t := table{exact: true, bad: func(err error) error { return err }}
	t.use = func(at place, entry string) error {
		if err := use(entry); err != nil {
			return locate(err, at, "")
		}
		return nil
	}
	return t.read(file, decode(r))
}

func openList(file string, stdin io.Reader) (io.ReadCloser, error) {
	if file == "-" {
		return io.NopCloser(stdin), nil
	}
	return os.Open(file)
}
