package sitemap

import (
	"errors"
	"io"
	"strings"
	"testing"
)

const (
	oneEntry   = `<?xml version="1.0"?><urlset><url><loc>http://a.test/a</loc><action>noindex</action></url></urlset>`
	phpWarning = "<br />\n<b>Warning</b>:  Undefined variable $x in <b>/srv/map.php</b> on line <b>3</b><br />\n"
)

func recognised(t *testing.T, file string) bool {
	t.Helper()
	whole, ok := Recognise(strings.NewReader(file))
	if got, _ := io.ReadAll(whole); string(got) != file {
		t.Error("Recognise lost part of the file")
	}
	return ok
}

func TestSitemapAfterAScriptsOutput(t *testing.T) {
	for name, test := range map[string]struct {
		before string
		// plain output does not show that it is a script's, so it is skipped only in a file that is named as a sitemap.
		plain bool
	}{
		"PHP":            {before: phpWarning},
		"PHP as text":    {before: "\nDeprecated: strlen(): Passing null in /srv/a.php on line 9\n\ufeff"},
		"PHP's log":      {before: "PHP Notice:  Undefined index\n"},
		"Xdebug":         {before: "<br><font size='1'><table class='xdebug-error'><tr><th><span>( ! )</span> Notice: x in a.php on line <i>3</i><tr><td>{main}( )</table></font>"},
		"WordPress":      {before: `<div id="error"><p><strong>WordPress database error:</strong> [gone]<br /><code>SELECT 1</code></p></div>`},
		"Perl":           {before: "Use of uninitialized value at map.pl line 7, <DATA> line 1.\n"},
		"Python":         {before: "/srv/map.py:3: DeprecationWarning: in <module>\n  import cgi\n"},
		"declared first": {before: `<?xml version="1.0"?>` + phpWarning},
		"many":           {before: strings.Repeat(phpWarning, 2000)},
		"long comment":   {before: "<!--" + strings.Repeat("licence ", 1000) + "-->"},
		"stray echo":     {before: "1", plain: true},
		"dump":           {before: "<pre>array(0) {}</pre><script>if (a<b) go('<urlset>')</script>", plain: true},
	} {
		for how, file := range map[string]string{
			"as it is": test.before + oneEntry, "gzip": zipped(test.before + oneEntry), "BOM": "\ufeff" + test.before + oneEntry,
		} {
			got, err := entries(file)
			if err != nil || len(got) != 1 || got[0].Loc != "http://a.test/a" || got[0].Action != "noindex" {
				t.Errorf("%s, %s: got %+v, %v", name, how, got, err)
			}
			if recognised(t, file) == test.plain {
				t.Errorf("%s, %s: recognised: %t", name, how, test.plain)
			}
		}
	}
}

func TestEveryFormatAfterAWarning(t *testing.T) {
	for _, file := range []string{
		"http://a.test/caf%C3%A9\nhttp://a.test/b\n",
		"<?xml version='1.0' encoding='ISO-8859-1'?><rss><channel><item><link>/caf\xe9</link></item><item><link>/b</link></item>",
		"<sitemapindex><sitemap><loc>/café</loc></sitemap>" + phpWarning + "<sitemap>" + phpWarning + "<loc>/b</loc></sitemap>",
	} {
		file = phpWarning + file
		got, err := entries(file)
		if err != nil || len(got) != 2 || got[0].Loc != "http://a.test/caf%C3%A9" || got[1].Loc != "http://a.test/b" || !Sniff([]byte(file)) {
			t.Errorf("%q: got %+v, %v", file, got, err)
		}
	}
}

func TestQuotedSitemapIsNone(t *testing.T) {
	for name, file := range map[string]string{
		"a page":               "<!DOCTYPE html><p>Warning: like so.</p>" + oneEntry,
		"a page's body":        "<body>" + oneEntry,
		"a page after warning": phpWarning + "<html>\nhttp://a.test/a\n" + oneEntry,
		"pre":                  "<p>Warning: like so.<pre>" + oneEntry + "</pre>",
		"textarea":             "<p>Error: see below.<textarea>" + oneEntry + "</textarea>",
		"escaped":              phpWarning + strings.ReplaceAll(oneEntry, "<", "&lt;"),
		"comment":              phpWarning + "<!--" + oneEntry + "-->",
		"Markdown":             "Warning: write it so.\n\n```xml\n" + oneEntry + "\n```\n",
		"other XML":            "<response><status>Error: none</status>" + oneEntry + "</response>",
		"only an error":        "<b>Fatal error</b>: out of memory in <b>map.php</b> on line <b>3</b>",
		"too far in":           phpWarning + strings.Repeat("<br>", maxPreamble/4) + oneEntry,
	} {
		if got, err := entries(file); len(got) > 0 || !errors.Is(err, ErrNotSitemap) || recognised(t, file) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for _, prose := range []string{"<h1>How to write a sitemap</h1><p>Like so:</p>", "Sitemaps\n\nWarning: they look like this.\n\n"} {
		if recognised(t, prose+oneEntry) {
			t.Errorf("%q was taken for a script's message", prose)
		}
	}
}
