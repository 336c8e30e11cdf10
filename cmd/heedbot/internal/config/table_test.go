package config

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func urls(s *seedList) (all []string) {
	for _, seed := range s.seeds {
		all = append(all, seed.URL)
	}
	return all
}

func TestSpreadsheetsAsPeopleSaveThem(t *testing.T) {
	want := []string{"https://a.org/", "https://xn--bcher-kva.de/x,y"}
	for name, text := range map[string]string{
		"title":         "Seeds, v1.2 (2026/01)\n\nname,url\nc.org,a.org\nB,\"bücher.de/x,y\"\n",
		"padded title":  "Our sites;;\nBy the data team;;\n;;\nhome;URL;n\nc.org;a.org;1\nd.org;bücher.de/x,y;2\n",
		"hint":          "sep=;\r\nName, long;Link\r\nA;a.org\r\nB;bücher.de/x,y\r\n",
		"hint alone":    "sep=;\nhttps://a.org/;A\nbücher.de/x,y;B\n",
		"windows-1252":  "caf\xe9;url\n\x93A\x94;a.org\nB;b\xfccher.de/x,y\n",
		"pipes":         "n|url\n1|a.org\n2|bücher.de/x,y\n",
		"padding":       "n , url , m\n1 , \"a.org\" , x\n2 , \"bücher.de/x,y\" , y\n",
		"line in cell":  "notes,url\n\"see\nhttps://c.org/,\n\",a.org\nB,\"bücher.de/x,y\"\n",
		"stray quote":   "url;notes\na.org;\"5 inch\nbücher.de/x,y;B\n",
		"header again":  "n;url\n1;a.org\nn;url\n2;bücher.de/x,y\n",
		"narrow column": "domain;link\nc.org;a.org\nd.org;bücher.de/x,y\n",
		"other header":  "Nom;Adresse\nA;https://a.org/\nB;bücher.de/x,y\n",
		"no header":     "1;A.ORG\n2;BÜCHER.de/x,y\n",
	} {
		s, err := readSeedFile(stdinName, text)
		if got := urls(s); err != nil || len(s.warnings) > 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, warnings %q, error %v", name, got, s.warnings, err)
		}
	}
}

func TestBareHosts(t *testing.T) {
	for written, want := range map[string]string{
		"пример.рф":       "https://xn--e1afmkfd.xn--p1ai/",
		"bu\u0308cher.de": "https://xn--bcher-kva.de/",
		"example.co.za":   "https://example.co.za/",
		"me.github.io/a":  "https://me.github.io/a",
		"crawl.yaml":      "",
	} {
		if got, _ := URL(written); got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}

func TestBadLineAnywhereCostsOnlyItself(t *testing.T) {
	for text, place := range map[string]string{
		"oops\na.org\nb.org\n":                            "s:1: ",
		"n,url\n1,oops\n2,a.org\n3,b.org\n":               "s:2: ",
		"n,url\n\"1\n\",a.org\n2,\n3,b.org\n":             "s:4: ",
		"- a.org\n- \"c.org\n- b.org\n":                   "s:2: ",
		"- a.org\n- url: c.org\n  scope: hots\n- b.org\n": "s:3: ",
	} {
		s, err := readSeedFile("s", text)
		if err != nil || len(s.seeds) != 2 || len(s.warnings) != 1 || !strings.HasPrefix(s.warnings[0], place) {
			t.Errorf("%q: got %q, warnings %q, error %v", text, urls(s), s.warnings, err)
		}
	}
}

func TestSeedsOnStandardInput(t *testing.T) {
	cfg, err := Load(Input{
		SeedFiles: []string{"-"}, Stdin: strings.NewReader("a.org\noops\n"),
		Overrides: []Override{{"--contact", "contact", "me@example.org"}},
	})
	if err != nil || len(cfg.Crawl.Seeds) != 1 || len(cfg.Warnings) != 1 || !strings.HasPrefix(cfg.Warnings[0], "standard input:2: ") {
		t.Errorf("got %+v, %v", cfg, err)
	}
}

func TestLinesNeverDropsOrWidens(t *testing.T) {
	for text, want := range map[string][]string{
		"localhost\na.org":                       {"localhost", "a.org"},
		"*\na.org":                               {"*", "a.org"},
		"my-host":                                {"my-host"},
		"localhost\nurl\na.org":                  {"localhost", "a.org"},
		"url\nlocalhost\nhost":                   {"localhost", "host"},
		"Takedown requests\nby,URL\nb.org,a.org": {"a.org"},
		"domain,link\na.org,a.org/x":             {"a.org/x"},
		"https://a.org/x,y":                      {"https://a.org/x,y"},
		"a.org\t/x":                              {"a.org\t/x"},
		`"a.org","b.org"`:                        {`"a.org","b.org"`},
		"url,by\na.org/x,y,me":                   nil,
		"by,url\na.org":                          nil,
		"old url,new url\na.org,b.org":           nil,
		"b\xfccher.de":                           nil,
	} {
		var got []string
		err := Lines("-", strings.NewReader(text), func(entry string) error {
			got = append(got, entry)
			return nil
		})
		if !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q: got %q, error %v; want %q", text, got, err, want)
		}
	}
}

func TestClusterFilesAreRelativeToTheConfig(t *testing.T) {
	l := newLoader("etc/c.yaml")
	err := l.parse("cluster: {replicas: 3, credentials: a, tls_ca: b, tls_cert: c, tls_key: ../d}")
	in := func(name string) string { return filepath.Join("etc", name) }
	if want := (Cluster{Replicas: 3, Credentials: in("a"), TLSCA: in("b"), TLSCert: in("c"), TLSKey: "d"}); err != nil || l.Cluster != want {
		t.Errorf("got %+v, %v", l.Cluster, err)
	}
}
