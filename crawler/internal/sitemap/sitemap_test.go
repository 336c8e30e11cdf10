package sitemap

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func entries(file string) (all []Entry, err error) {
	err = Read(strings.NewReader(file), "http://a.test/maps/m.xml", func(e Entry) bool {
		e.Base = "" // It shows in the URLs.
		all = append(all, e)
		return true
	})
	return all, err
}

func zipped(file string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, file)
	_ = w.Close()
	return b.String()
}

func TestFormatsHoweverSaved(t *testing.T) {
	const a, b = "http://a.test/a?x=1&copy=2", "http://a.test/b"
	for name, test := range map[string]struct {
		file string
		want []Entry
	}{
		"urlset": {`<?xml version="1.0"?>
<urlset xmlns:h="x"><url><loc>
  http://a.test/a?x=1&amp;copy=2 </loc><image:image><image:loc>no</image:loc><image:title>no</image:title></image:image>
<h:action>noindex</h:action><action>nofollow</action><TITLE><![CDATA[A <b> &amp;]]></TITLE><xhtml:link href="no"/><parent>/</parent></url></urlset>`,
			[]Entry{{Loc: a, Action: "noindex, nofollow", Title: "A <b> &amp;", Parent: "http://a.test/"}}},
		"sloppy": {"<urlset><url><loc>" + a + "</loc><title>1 < 2 \x01</title><odd><url><loc>" + b + "</loc></url>",
			[]Entry{{Loc: a, Title: "1 < 2 \x01"}, {Loc: b}}},
		"cut short": {"<urlset><url><loc>" + b + "</loc></url><url><loc>" + a + "</loc><act", []Entry{{Loc: b}}},
		"index":     {"<s:sitemapindex><s:sitemap><s:loc>" + b + "</s:loc></s:sitemap></s:sitemapindex>", []Entry{{Loc: b, Index: true}}},
		"text":      {a + "\n\n \"" + b + "\" \n", []Entry{{Loc: a}, {Loc: b}}},
		"rss": {"<rss><channel><link>no</link><item><title>no</title><link>" + a + "</link><pubDate>D</pubDate></item><item><guid>" + b + "</guid></item></channel></rss>",
			[]Entry{{Loc: a, LastMod: "D"}, {Loc: b}}},
		"atom": {`<feed><link href="no"/><entry><link rel="edit" href="no"/><link href="` + b + `"/><updated>D</updated></entry></feed>`,
			[]Entry{{Loc: b, LastMod: "D"}}},
	} {
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(test.file)
		for how, file := range map[string]string{
			"plain": test.file, "gzip": zipped(test.file), "UTF-16": utf16,
			"BOM and CRLF": "\ufeff\r\n" + strings.ReplaceAll(test.file, "\n", "\r\n"), "CR": strings.ReplaceAll(test.file, "\n", "\r"),
		} {
			if got, err := entries(file); err != nil || !reflect.DeepEqual(got, test.want) || !Sniff([]byte(file)) {
				t.Errorf("%s, %s: got %+v, %v", name, how, got, err)
			}
		}
	}
}

func TestDeclaredCharset(t *testing.T) {
	got, _ := entries("<?xml version='1.0' encoding='ISO-8859-1'?><urlset><url><title>caf\xe9</title></url>")
	if len(got) != 1 || got[0].Title != "café" {
		t.Errorf("got %+v", got)
	}
}

func TestOtherFilesAreNoSitemaps(t *testing.T) {
	for _, file := range []string{"", "<!doctype html><html><url><loc>http://a.test/</loc></url>", "See http://a.test/ for more.", "\x1f\x8bnot gzip"} {
		if got, err := entries(file); len(got) > 0 || !errors.Is(err, ErrNotSitemap) || Sniff([]byte(file)) {
			t.Errorf("%q: got %+v, %v", file, got, err)
		}
	}
}

func TestLimits(t *testing.T) {
	if got, err := entries(strings.Repeat("http://a.test/\n", MaxEntries+1)); len(got) != MaxEntries || !errors.Is(err, ErrTooMany) {
		t.Errorf("got %d entries, %v", len(got), err)
	}
	if got, err := entries(zipped("http://a.test/\n" + strings.Repeat(" ", MaxBytes))); len(got) != 1 || !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %d entries, %v", len(got), err)
	}
}
