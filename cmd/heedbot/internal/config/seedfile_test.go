package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/crawler"
)

func readSeedFile(name, text string) (*seedList, error) {
	s := newSeedList(crawler.DefaultReach(), &hints{})
	return s, s.read(name, strings.NewReader(text))
}

func TestSeedFileFormats(t *testing.T) {
	want := []string{"https://a.org/", "https://b.org/x,y"}
	for name, text := range map[string]string{
		"plain.txt":   "\ufeff# ours\r\n\r\n https://a.org/ \r\nhttps://b.org/x,y # a note\r\nhttps://a.org/#again",
		"quotes.txt":  "URL\n\"https://a.org/\",\n“https://b.org/x,y”\n",
		"hosts.txt":   "Web site\na.org\nb.org/x,y\n",
		"joined.txt":  "https://a.org/\tA\n\ufeffhttps://b.org/x,y\n",
		"named.csv":   "home,URL,notes\nhttps://c.org/,https://a.org/,one\n,,\nc.org,\"https://b.org/x,y\",two\n",
		"ranked.csv":  "1,a.org\n2,\"b.org/x,y\"\n",
		"europe.csv":  "Name;Link\nA;https://a.org/\nB;https://b.org/x,y\n",
		"list.yaml":   "---\n# ours\n- https://a.org/ # first\n-\n\n- url: https://b.org/x,y\n# between\n  scope: prefix\n",
		"nested.yaml": "seeds:\n  - &a {url: a.org}\n  - <<: *a\n    url: 'https://b.org/x,y'\n",
		"pasted.yaml": "-\u00a0a.org\n- url:\u00a0b.org/x,y\n\u00a0\u00a0scope:\u00a0prefix\n",
		"list.json":   `["https://a.org/", {"url": "https://b.org/x,y"}]`,
	} {
		s, err := readSeedFile(name, text)
		var got []string
		for _, seed := range s.seeds {
			got = append(got, seed.URL)
			if seed.Reach != s.common {
				t.Errorf("%s: %s has a reach of its own", name, seed.URL)
			}
		}
		if err != nil || len(s.warnings) > 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, warnings %q, error %v", name, got, s.warnings, err)
		}
	}
}

func TestBadLineIsAWarning(t *testing.T) {
	for _, dash := range []string{"", "- "} {
		for _, bad := range []string{"ftp://c.org/", "two words", "https://", "https://c.org/" + strings.Repeat("x", 3*maxLine)} {
			s, err := readSeedFile("s", dash+"https://a.org/\n"+dash+bad+"\n"+dash+"https://b.org/\n")
			if err != nil || len(s.seeds) != 2 || len(s.warnings) != 1 || !strings.HasPrefix(s.warnings[0], "s:2: ") {
				t.Errorf("%s: %d seeds, warnings %q, error %v", quote(dash+bad), len(s.seeds), s.warnings, err)
			}
		}
	}
}

func TestWarningsAreBounded(t *testing.T) {
	cfg := mustLoad(t, "contact: me@example.org\nseed_files: s.txt", "s.txt", "a.org\n"+strings.Repeat("bad\n", 100))
	if n := len(cfg.Warnings); n != maxWarnings+1 || cfg.Warnings[n-1] != "80 more seeds were skipped" {
		t.Errorf("warnings: %q", cfg.Warnings)
	}
}

func TestUnknownKeyInSeedFileNamesItsLine(t *testing.T) {
	_, err := readSeedFile("s.yaml", "# ours\n- https://a.org/\n- url: https://b.org/\n  max_page: 1\n")
	if want := `s.yaml:4: unknown key "max_page"; did you mean "max_pages"?`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func BenchmarkSeedFile(b *testing.B) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, "- https://host%d.example/docs/\n", i)
	}
	for b.Loop() {
		if _, err := readSeedFile("s.yaml", text.String()); err != nil {
			b.Fatal(err)
		}
	}
}
