package sitemap

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestEntriesURLs(t *testing.T) {
	for name, test := range map[string]struct{ file, want string }{
		"nested bases": {`<feed xml:base="/posts/">
<entry xml:base="2026/"><link xml:base="may/" rel="edit" href="no"/><link xml:base="june/" href="one"/></entry>
<entry><source xml:base="/no/"><link href="no"/></source><content xml:base="/no/"/><link href="two"/></entry>
<entry xml:base="http://b.test/x/y"><link href="three"/></entry>
<entry xml:base=""><link href="/four"/></entry></feed>`,
			"/posts/2026/june/one /posts/two http://b.test/x/three /four"},
		"a base that is no web URL": {`<feed xml:base="tag:a.test,2026:"><entry><link href="no"/></entry><entry><link href="http://a.test/yes"/></entry></feed>`, "- /yes"},
		"a channel's base":          {`<rss xml:base="/r/"><channel xml:base="c/"><item><link xml:base="l/">one</link></item></channel></rss>`, "/r/c/l/one"},
		"beside a channel":          {`<rdf:RDF><channel xml:base="/no/"></channel><item><link>one</link></item></rdf:RDF>`, "/maps/one"},
		"no loc": {`<urlset><url> http://a.test/a?x&amp;y </url><url><![CDATA[http://a.test/b]]><lastmod>2026</lastmod>x</url>
<url><priority>1</priority>/c</url><url>` + phpWarning + `http://a.test/d</url><url><link>http://a.test/e</link></url></urlset>`,
			"/a?x&y /b /c /d /e"},
		"loc wins": {"<urlset><url>/no<loc>/a</loc>/no</url></urlset>", "/a"},
		"no URL":   {"<urlset><url>soon</url><url>/ and so on</url><url><image:loc></image:loc></url><url><i><loc>/no</loc></i></url></urlset>", "- - - -"},
	} {
		all, err := entries(test.file)
		var got []string
		for _, e := range all {
			if e.Loc == "" {
				e.Loc = "-"
			}
			got = append(got, strings.TrimPrefix(e.Loc, "http://a.test"))
		}
		if err != nil || strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAlternates(t *testing.T) {
	got, err := entries(`<urlset><url><xhtml:link rel="alternate" hreflang="fr" href="/fr?a&amp;copy=1"/><loc>/en</loc>
<x:link rel="Alternate" hreflang="de" href="de"></x:link><link rel="alternate" hreflang="x-default" href="http://b.test/">
<xhtml:link rel="alternate" media="handheld" href="/no"/><xhtml:link rel="canonical" hreflang="en" href="/no"/>
<xhtml:link rel="alternate" hreflang="it" href="mailto:no"/><xhtml:link rel="alternate NoFollow" hreflang="es" href="/no"/><action>noindex</action></url><url><loc>/next</loc></url></urlset>`)
	want := []Entry{
		{Loc: "http://a.test/en", Action: "noindex", Alternates: []string{"http://a.test/fr?a&copy=1", "http://a.test/maps/de", "http://b.test/"}},
		{Loc: "http://a.test/next"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	got, _ = entries("<urlset><url><loc>/en</loc>" + strings.Repeat(`<link hreflang="fr" href="/fr"/>`, maxAlternates+1) + "</url>")
	if len(got) != 1 || len(got[0].Alternates) != maxAlternates {
		t.Error("an entry's alternates are not bounded")
	}
}

func TestAlternatesAreHeldInBoundedMemory(t *testing.T) {
	var a Alternates
	for n := range MaxEntries {
		a.Add(fmt.Sprint("http://a.test/", n))
		a.Listed(fmt.Sprint("http://a.test/", n))
	}
	for _, url := range []string{"http://a.test/b", "http://a.test/7", "http://a.test/a", "http://a.test/b"} {
		a.Add(url)
	}
	if full, got := a.Full(), a.Take(); full || !slices.Equal(got, []string{"http://a.test/a", "http://a.test/b"}) {
		t.Errorf("got %q, full: %t", got, full)
	}
	for n := range alternateMemory / mapEntry {
		a.Add(fmt.Sprint("http://b.test/", n))
	}
	if !a.Full() {
		t.Error("it never fills")
	}
}
