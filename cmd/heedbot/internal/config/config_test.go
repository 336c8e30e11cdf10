package config

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

const minimal = "contact: me@example.org\nseeds:\n  - https://example.org/\n"

// load reads text as c.yaml, beside files given as name and content.
func load(t *testing.T, text string, files ...string) (*Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	files = append(files, "c.yaml", text)
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(Input{File: "c.yaml"})
}

func mustLoad(t *testing.T, text string, files ...string) *Config {
	t.Helper()
	cfg, err := load(t, text, files...)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

const everyKey = `contact: Data team <me@example.org>
agent: mybot
data: out
seeds:
  - https://example.org/a
  - {url: "https://example.net/", scope: page, include: [], exclude: /x, store: [], keep: p, drop: [], max_depth: 0, max_pages: 7, license: MIT, render: always}
seed_files: []
crawl:
  scope: Host
  include: [/docs/, "*.html$"]
  exclude: /tmp
  store: 're:^/docs/\d+'
  max_time: 90m
  max_per_address: 0
  skip_traps: off
  pdf: yes
  render: Auto
  browser: chrome
  headers: {accept-language: "de, en;q=0.5", DNT: 1, From: ""}
  strip_params: [ref]
  max_depth: 3
  max_pages: 10,000
  max_pages_per_host: 1_000
  delay: 0.25
  concurrency: 8
  timeout: 1m30s
  max_page_size: 1.5 MB
  max_wait: 2 hours
  revisit_after: 1d12h
  sitemaps: no
  allow_private: true
policy:
  disable: [NoSnippet]
  follow_excluded_links: true
  deny_hosts: ["*.Example.com", "https://bücher.example/", "::1"]
  ai_crawlers: [NewBot]
extract: {content: all, format: text, keep: [main, "#a > b"], drop: .ad, links: yes, images: yes}
metrics: :9090
cluster: {nats: "nats://127.0.0.1:4222", name: my-crawl, shards: 3}
`

func TestEveryKey(t *testing.T) {
	want := &Config{
		render: "auto", Data: "out", Metrics: ":9090", Cluster: Cluster{NATS: "nats://127.0.0.1:4222", Name: "my-crawl", Shards: 3},
		Crawl: crawler.Config{
			Contact: "Data team <me@example.org>", Version: "dev",
			Seeds: []crawler.Seed{
				{URL: "https://example.org/a", Reach: &crawler.Reach{Scope: "host", Include: []string{"/docs/", "*.html$"}, Exclude: []string{"/tmp"}, Store: []string{`re:^/docs/\d+`}, Keep: []string{"main", "#a > b"}, Drop: []string{".ad"}, MaxDepth: 3, Render: "auto"}},
				{URL: "https://example.net/", Reach: &crawler.Reach{Scope: "page", Exclude: []string{"/x"}, Keep: []string{"p"}, MaxPages: 7, License: "MIT", Render: "always"}},
			},
			StripParams: []string{"ref"}, MaxPages: 10000, MaxPagesPerHost: 1000, Delay: 250 * time.Millisecond,
			Concurrency: 8, Timeout: 90 * time.Second, MaxPageSize: 1500000, MaxWait: 2 * time.Hour,
			RevisitAfter: 36 * time.Hour, AllowPrivate: true, MaxTime: 90 * time.Minute, PDF: true, Browser: "chrome",
			Headers: http.Header{"Accept-Language": {"de, en;q=0.5"}, "Dnt": {"1"}},
			Policy: policy.Options{
				Agent: "mybot", Disable: []policy.Signal{"nosnippet"}, FollowExcludedLinks: true,
				DenyHosts:  []string{"example.com", "xn--bcher-kva.example", "::1"},
				AICrawlers: []string{"NewBot"}, Content: "all", Format: "text", Links: true, Images: true,
			},
		},
	}
	want.Crawl.Keep, want.Crawl.Drop = []string{"main", "#a > b"}, []string{".ad"}
	want.Warnings = []string{"extract.links and extract.images have no effect with format: text; set format: markdown, or remove them"}
	if got := mustLoad(t, everyKey); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		s, err := unicode.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(minimal, "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	want := mustLoad(t, minimal)
	for name, text := range map[string]string{
		"BOM and CRLF":      "\ufeff" + strings.ReplaceAll(minimal, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(minimal, "\n", "\r"),
		"UTF-16LE":          utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":          utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16, no BOM":    utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"Latin-1 comment":   "# caf\xe9\n" + minimal,
		"JSON":              `{"contact":"me@example.org","seeds":["https:\/\/example.org\/"]}`,
		"JSON with tabs":    "{\n\t\"contact\": \"me@example.org\",\n\t\"seeds\": [\n\t\t\"https://example.org/\"\n\t]\n}",
		"document markers":  "%YAML 1.2\n---\n" + minimal + "...\n",
		"one seed":          "seeds: HTTPS://Example.org\ncontact: me@example.org",
		"no scheme":         "seeds: example.org\ncontact: me@example.org",
		"blank and repeats": minimal + "  -\n  - ' https://example.org/#top '\n  - url: https://example.org:443\n",
		"blank sections":    minimal + "crawl:\n  delay:\npolicy:\ncluster:\ndata:\n",
		"blank header":      minimal + "crawl:\n  headers:\n    From:\n    Referer:\n",
		"comments":          minimal + "extract: #none\n  keep: [] #none\n  #none\n  drop: # none\n  links: #none\nidentity:\n  key:\n",
		"blank last item":   "seeds:\n- https://example.org/\n-\ncontact: me@example.org\n",
		"anchors":           minimal + "  - &a {url: 'https://example.org/', scope: prefix}\n  - <<: *a\n    max_depth: 20\n",
	} {
		if got, err := load(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	var manyKeys strings.Builder
	for i := range 2 * maxKeys {
		fmt.Fprintf(&manyKeys, "k%d: 1\n", i)
	}
	for _, c := range []struct{ text, want string }{
		{"", "c.yaml: no contact"},
		{"contact: me@example.org", "c.yaml: no seeds"},
		{"https://example.org/\n", "c.yaml:1: expected settings"},
		{"\x1f\x8b\x08\x00", "c.yaml: not a text file"},
		{strings.Repeat("#", maxYAML+1), "c.yaml: larger than 4 MiB"},
		{strings.Repeat("[", 1000), "c.yaml:1: nested more than"},
		{strings.Repeat("- ", 1000), "c.yaml:1: nested more than"},
		{manyKeys.String(), "more than 1000 keys"},
		{"contact: nobody", `c.yaml:1: contact: site owners cannot reach you at "nobody"`},
		{`contact: "a@b.org\r\nCookie: x"`, `c.yaml:1: contact: '\r' cannot go in a User-Agent`},
		{"+crawl:\n  dealy: 1s", `c.yaml:5: unknown key "dealy"; did you mean "delay"?`},
		{"+crawl:\n  maxPages: 1", `did you mean "max_pages"?`},
		{"+delay: 1s", `c.yaml:4: unknown key "delay" here; it belongs indented under "crawl:"`},
		{"+max_page: 1", `did you mean "max_pages", indented under "crawl:"?`},
		{"+crawl: {contact: x}", "it belongs at the top level"},
		{"+crawl.delay: 1s", `write "delay" indented under "crawl:"`},
		{"+extract: {zzz: 1}", "the keys here are content, format"},
		{"+crawl: fast", "c.yaml:4: crawl: expected settings"},
		{"+contact: x@example.org", `c.yaml:4: "contact" is already set on line 1`},
		{"+---\ncrawl: {}", "c.yaml:5: a second YAML document"},
		{"+crawl:\n\tdelay: 1s", "indent with spaces"},
		{"+crawl: {delay: soon}", `c.yaml:4: crawl.delay: "soon" is not a duration`},
		{"+crawl: {delay: -1s}", "too short"},
		{"+crawl: {delay: 1h30}", "not a duration"},
		{"+crawl: {delay: .nan}", "not a duration"},
		{"+crawl: {delay: 1e999}", "too long"},
		{"+crawl: {delay: [1s]}", "expected one value"},
		{"+crawl: {timeout: 0}", "too short"},
		{"+crawl: {concurrency: 0}", "from 1 to 65536"},
		{"+crawl: {max_pages: 1.5}", "whole number"},
		{"+crawl: {max_page_size: 2GiB}", "out of range"},
		{"+crawl: {max_page_size: big}", "not a size"},
		{"+crawl: {sitemaps: maybe}", "neither true nor false"},
		{"+crawl: {scope: domian}", `did you mean "domain"?`},
		{"+crawl:\n  exclude:\n    - /a\n    - docs", `c.yaml:7: crawl.exclude: "docs" is not a path pattern`},
		{"+crawl:\n  exclude:\n    - *.pdf", `c.yaml:6: YAML reads "*.pdf" as an alias`},
		{"+crawl:\n  store:\n    - /a\n    - re:(a", `c.yaml:7: crawl.store: "re:(a" is not a regular expression: missing closing )`},
		{"+crawl: {include: 're:'}", "has no expression"},
		{"+crawl: {include: '^/a'}", "with re: if it is a regular expression"},
		{"+crawl:\n  include:\n    - re: ^/a", `c.yaml:6: crawl.include: YAML reads "re: " as a key`},
		{"+crawl:\n  headers:\n    From: a@b.org\n    user_agent: x", "c.yaml:7: crawl.headers: the header user_agent cannot be set"},
		{"+crawl:\n  headers:\n    From: a\n    from: b", "c.yaml:7: crawl.headers: from is already set"},
		{`+crawl: {headers: {From: "a\r\nCookie: b"}}`, "line break"},
		{"+crawl: {headers: ['From: a']}", `expected "Name: value" lines`},
		{"+crawl: {headers: {Accept-Language: [de, en]}}", "expected one value"},
		{"+crawl: {headers: {Accept-Language: de, en}}", "put a value that holds a comma in quotes"},
		{`+crawl: {exclude: "re:\bold"}`, "in single quotes"},
		{`+crawl: {exclude: "re:\d"}`, "backslash in single quotes"},
		{"+crawl: {max_time: -1}", "too short"},
		{"+extract:\n  keep:\n    - main\n    - 'div >'", `c.yaml:7: extract.keep: "div >" is`},
		{"+  - url: example.net\n    drop: //div", `c.yaml:5: drop: "//div" is`},
		{"+extract:\n  drop: #side-bar", `c.yaml:5: YAML reads "#side-bar" as a comment`},
		{"+extract:\n  keep:\n    - a:not(b)\n    - #main", `c.yaml:7: YAML reads "#main" as a comment`},
		{"+extract:\n  keep: body #main", `c.yaml:5: YAML reads "#main" as a comment`},
		{"+  - {url: example.net, links: true}", `it belongs indented under "extract:"`},
		{"+url: example.net", `it belongs in an entry of "seeds:"`},
		{"+identity: {key: bot.pem}", "c.yaml:4: identity needs key and url"},
		{"+identity: {key: bot.pem, url: 'http://bot.example'}", "c.yaml:4: identity.url: verifiers fetch keys only over HTTPS"},
		{"+identity: {form: bare}", "use one of dictionary, string"},
		{"+policy: {disable: [mlnoindex]}", "c.yaml:4: policy.disable: signal mlnoindex cannot be disabled"},
		{"+policy: {disable: [nosnipet]}", `did you mean "nosnippet"?`},
		{"+policy: {deny_hosts: [example.org/a]}", "not a host name"},
		{"+agent: my bot", "not a robots.txt token"},
		{"+metrics: 9090", "not an address"},
		{"+cluster: {shards: 2}", "c.yaml:4: cluster needs nats, name and shards"},
		{"+seed_files: [gone.txt]", "c.yaml:4: cannot read seed file gone.txt"},
		{"+  - ftp://example.org/", `c.yaml:4: seed "ftp://example.org/" is not a web address`},
		{"+  - https://a:b@example.org/", "user name or password"},
		{"+    https://example.net/", "is not one URL"},
		{"+  - scope: host", "c.yaml:4: this seed has no url"},
		{"+  - url: https://example.net/\n    max_page: 1", `c.yaml:5: unknown key "max_page"; did you mean "max_pages"?`},
		{"+  - {url: example.net, delay: 1}", `it belongs indented under "crawl:"`},
	} {
		if rest, ok := strings.CutPrefix(c.text, "+"); ok {
			c.text = minimal + rest
		}
		if _, err := load(t, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\ngot  %v\nwant %s", quote(c.text), err, c.want)
		}
	}
}

func TestFlagsOverrideTheFileButNotASeed(t *testing.T) {
	mustLoad(t, minimal+"  - {url: example.net, scope: page}\ncrawl: {scope: any, delay: 5s}\ndata: out")
	file, _ := filepath.Abs("c.yaml")
	cfg, err := Load(Input{File: file, Overrides: []Override{{"--scope", "crawl.scope", "host"}, {"--delay", "crawl.delay", "0"}}})
	if err != nil {
		t.Fatal(err)
	}
	if seeds := cfg.Crawl.Seeds; cfg.Crawl.Delay != 0 || seeds[0].Reach.Scope != "host" || seeds[1].Reach.Scope != "page" {
		t.Errorf("delay %v, scopes %s and %s", cfg.Crawl.Delay, seeds[0].Reach.Scope, seeds[1].Reach.Scope)
	}
	if want := filepath.Join(filepath.Dir(file), "out"); cfg.Data != want {
		t.Errorf("data is %s, want %s", cfg.Data, want)
	}
}

func TestStarterShowsTheDefaults(t *testing.T) {
	text, err := Starter("me@example.org", []string{"https://example.org/"})
	if err != nil {
		t.Fatal(err)
	}
	want := mustLoad(t, minimal+"extract: {content: main, format: markdown}")
	if got := mustLoad(t, text); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestExamplesLoad(t *testing.T) {
	files, _ := filepath.Glob("../../../../configs/*.yaml")
	if len(files) == 0 {
		t.Fatal("no examples found")
	}
	for _, file := range files {
		cfg, err := Load(Input{File: file, Overrides: []Override{{"--contact", "contact", "me@example.org"}}})
		if err != nil || len(cfg.Warnings) > 0 {
			t.Errorf("%s: %v, %+v", file, err, cfg)
		}
	}
}

func TestManualNamesEveryKey(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range keys {
		for _, word := range append([]string{k.name}, k.form.choices...) {
			if k.name != "policy.disable" && !strings.Contains(string(manual), "`"+word+"`") {
				t.Errorf("%s: the manual lacks %s", k.name, word)
			}
		}
	}
}
