package policy

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestParseFileByStatus(t *testing.T) {
	for want, statuses := range map[string][]int{
		"rules":     {200, 203, 206},
		"no rules":  {400, 401, 403, 404, 410, 451},
		"try later": {0, 100, 301, 304, 429, 500, 503, 999},
	} {
		for _, status := range statuses {
			file, err := ParseFile(robotsRef, status, []byte("User-agent: *\nDisallow: /"))
			got := "rules"
			if err != nil {
				got = "try later"
			} else if heedbotSite(file).Allows(robotsOrigin+"/") && file.SHA256() == "" {
				got = "no rules"
			}
			if got != want {
				t.Errorf("status %d: got %s, want %s", status, got, want)
			}
		}
	}
	if _, err := ParseFile(FileRef{Kind: "humans.txt"}, 200, nil); err == nil {
		t.Error("an unknown kind was parsed")
	}
}

func TestParseFileDropsHalfALine(t *testing.T) {
	const head, last = "User-agent: *\nDisallow: /\n#", "\nAllow: /public"
	limit := int(robotsRef.Limit())
	for within := range len(last) + 1 {
		body := head + strings.Repeat("x", limit-len(head)-within) + last + "\nAllow: /\n"
		for _, given := range []string{body[:limit+1], body} {
			site := heedbotSite(parseRobots(t, given))
			if site.Allows(robotsOrigin+"/publi") || site.Allows(robotsOrigin+"/public") != (within == len(last)) {
				t.Errorf("wrong rules when the limit leaves %q", last[:within])
			}
			if got := site.Warnings(); len(got) != 1 || !strings.Contains(got[0], "500 KiB") {
				t.Errorf("warnings: %q", got)
			}
			if want := fmt.Sprintf("%x", sha256.Sum256([]byte(body[:limit]))); site.robotsSHA256() != want {
				t.Errorf("hash %s, want %s", site.robotsSHA256(), want)
			}
		}
	}
}

func TestFileStoredFormIsStable(t *testing.T) {
	const body = "# secret\nUser-agent: * # secret\nsecret: x\nDisallow: /caf\xe9\nNoindex: /a\n"
	want := fmt.Sprintf(`{"kind":"robots.txt","url":"https://example.org/robots.txt","sha256":"%x",`+
		`"lines":["2 User-agent: *","4 Disallow: /caf\\xe9","5 Noindex: /a"],`+
		`"warnings":["3: skipped: not a line that heedbot knows"],"edition":2}`, sha256.Sum256([]byte(body)))
	file := parseRobots(t, body)
	for _, f := range []*File{file, throughJSON(t, file)} {
		if got, err := json.Marshal(f); err != nil || string(got) != want || f.Ref() != robotsRef {
			t.Errorf("got %s, %v\nwant %s", got, err, want)
		}
	}
}

func TestFileKeepsNoPageText(t *testing.T) {
	data, err := json.Marshal(parseRobots(t, "<!doctype html>\n<p>secret\nLicense: secret terms\nAllow secret\nSitemap <a href=/secret>\n"))
	if err != nil || strings.Contains(string(data), "secret") {
		t.Errorf("got %s, %v", data, err)
	}
}

func TestFileRejectsDamage(t *testing.T) {
	for _, data := range []string{
		`[]`, `{}`, `{"kind":"other"}`,
		`{"kind":"robots.txt","lines":["User-agent: *"]}`,
		`{"kind":"robots.txt","lines":["1 User-agent: *","2 Dxsxllow: /"]}`,
		`{"kind":"robots.txt","lines":["2 Disallow: /"]}`,
	} {
		if err := json.Unmarshal([]byte(data), new(File)); err == nil {
			t.Errorf("%s was accepted", data)
		}
	}
}

func TestLinesAreRulesAndPrintable(t *testing.T) {
	file, err := ParseFile(FileRef{FileRobots, "https://a.test/robots.txt"}, 200, []byte("# note\nUser-agent: *\nprose\nDisallow: /é\xff\x1b[2J # why"))
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(file.Lines(), "|"); got != "2: User-agent: *|4: Disallow: /é%FF%1B[2J" {
		t.Errorf("got %q", got)
	}
}
