package policy

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"
)

const robotsOrigin = "https://example.org"

var robotsRef = FileRef{Kind: FileRobots, URL: robotsOrigin + "/robots.txt"}

func parseRobots(t testing.TB, body string) *File {
	t.Helper()
	file, err := ParseFile(robotsRef, 200, []byte(body))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func heedbotSite(files ...*File) *Site { return (&Policy{agent: "heedbot"}).Site(files...) }

func throughJSON(t *testing.T, file *File) *File {
	t.Helper()
	data, err := json.Marshal(file)
	if err != nil {
		t.Fatal(err)
	}
	var restored File
	if err := json.Unmarshal(data, &restored); err != nil {
		t.Fatal(err)
	}
	return &restored
}

// TestRobotsCases runs testdata/robots/*.cases. A case is "=== name", then a
// robots.txt with Go's escapes, then checks:
//
//	> allow PATH
//	> refuse PATH LINE
//	> gap DURATION
//	> skipped LINE...
//
// Each must hold however the file was saved, and after it has been stored.
func TestRobotsCases(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/robots/*.cases")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range strings.Split(string(data), "\n=== ")[1:] {
			name, text, _ := strings.Cut(text, "\n")
			parts := strings.Split(text, "\n> ")
			body, err := strconv.Unquote(`"` + strings.ReplaceAll(parts[0], "\n", `\n`) + `"`)
			if err != nil || len(parts) == 1 {
				t.Fatalf("%s: %s: bad escape or no checks", path, name)
			}
			for how, saved := range waysToSave(body) {
				t.Run(name+"/"+how, func(t *testing.T) {
					file := parseRobots(t, saved)
					for _, check := range parts[1:] {
						checkRobots(t, heedbotSite(file), strings.Fields(check))
						checkRobots(t, heedbotSite(throughJSON(t, file)), strings.Fields(check))
					}
				})
			}
		}
	}
}

func waysToSave(body string) map[string]string {
	ways := map[string]string{
		"plain": body,
		"CRLF":  strings.ReplaceAll(body+"\n", "\n", "\r\n"),
		"CR":    strings.ReplaceAll(body, "\n", "\r"),
		"BOM":   "\ufeff" + body,
	}
	if utf8.ValidString(body) {
		var little, big []byte
		for _, unit := range utf16.Encode([]rune(body)) {
			little = append(little, byte(unit), byte(unit>>8))
			big = append(big, byte(unit>>8), byte(unit))
		}
		ways["UTF-16LE"], ways["UTF-16LE BOM"] = string(little), "\xff\xfe"+string(little)
		ways["UTF-16BE"], ways["UTF-16BE BOM"] = string(big), "\xfe\xff"+string(big)
	}
	return ways
}

func checkRobots(t *testing.T, site *Site, check []string) {
	t.Helper()
	var got string
	switch check[0] {
	case "gap":
		got = "gap " + site.Next("", time.Unix(0, 0), time.Unix(0, 0)).Sub(time.Unix(0, 0)).String()
	case "skipped":
		got = "skipped"
		for _, warning := range site.Warnings() {
			got += " " + strings.Split(warning, ":")[1]
		}
	default:
		url, err := ResolveURL(robotsOrigin, check[1])
		if err != nil {
			t.Fatal(err)
		}
		v := site.Access(url)
		allPermitted := v.Fetch && v.Store && v.Follow
		nonePermitted := !v.Fetch && !v.Store && !v.Follow
		switch {
		case allPermitted && len(v.Reasons) == 0 && site.Allows(url):
			got = "allow " + check[1]
		case nonePermitted && len(v.Reasons) == 1 && !site.Allows(url):
			got = "refuse " + check[1] + " " + strings.TrimPrefix(v.Reasons[0].Where, "robots.txt:")
		default:
			got = fmt.Sprintf("%+v", v)
		}
	}
	if want := strings.Join(check, " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRobotsReasonQuotesTheRule(t *testing.T) {
	long := "/" + strings.Repeat("a", 600)
	for _, c := range []struct{ line, path, want string }{
		{"  dissallow : /x  # why", "/x", "dissallow : /x"},
		{"Disallow: /é\xe9\x1b[2J", "/%C3%A9%E9%1B[2J", "Disallow: /é%E9%1B[2J"},
		{"Disallow: " + long, long, ("Disallow: " + long)[:200] + "…"},
	} {
		got := heedbotSite(parseRobots(t, "User-agent: *\n"+c.line)).Access(robotsOrigin + c.path).Reasons
		if want := (Reason{Signal: SignalRobots, Where: "robots.txt:2", Rule: c.want}); len(got) != 1 || got[0] != want {
			t.Errorf("%q: got %+v, want %+v", c.line, got, want)
		}
	}
}
