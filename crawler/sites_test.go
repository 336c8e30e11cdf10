package crawler

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/heedbot/heedbot/policy"
)

// TestSites crawls the small sites in testdata/sites/*.cases.
//
//	=== name            starts a site; a body straight after it is the page /
//	--- /path FLAG...   starts a file. Pages are seeds, unless flagged linked or never-linked
//	> Name: value       a response header
//	? field: text       some document's field holds this text; ! means that none does
//
// Flags: status=N, encode=CHARSET, gzip, once, never, never-linked, and after=
// or before= a duration from the start, which is midnight. Each KEEP must be
// stored, and no DROP may be anywhere in the data folder or the log.
func TestSites(t *testing.T) {
	files, _ := filepath.Glob("../testdata/sites/*.cases")
	if len(files) == 0 {
		t.Fatal("no fixtures")
	}
	for _, file := range files {
		for name, source := range readCases(t, file) {
			t.Run(filepath.Base(file)+"/"+name, func(t *testing.T) { onFakeWeb(t, func(r *rig) { runSite(r, source) }) })
		}
	}
}

func TestEachItemOfTheProposalHasAFixture(t *testing.T) {
	manual, err := os.ReadFile("../docs/directives.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(manual), "| Item |")
	var rows []string
	for _, m := range regexp.MustCompile(`(?m)^\| ([^|]+) \|`).FindAllStringSubmatch(strings.Split(table, "\n\n")[0], -1) {
		rows = append(rows, m[1])
	}
	slices.Sort(rows)
	if cases := slices.Sorted(maps.Keys(readCases(t, "../testdata/sites/proposal.cases"))); !slices.Equal(rows, cases) {
		t.Errorf("the manual has %q, the fixtures %q", rows, cases)
	}
}

func readCases(t *testing.T, file string) map[string]string {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string]string{}
	for _, source := range strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n=== ")[1:] {
		name, source, _ := strings.Cut(source, "\n")
		cases[name] = source
	}
	return cases
}

const siteOrigin = "http://site.test"

var (
	fieldLine  = regexp.MustCompile(`(?m)^([?!]) (\w+): (.*)\n?`)
	headerLine = regexp.MustCompile(`(?m)^> (.*)\n?`)
	siteFile   = regexp.MustCompile(`(/robots\.txt|/ai\.txt|\.json|\.xml|\.gz)$`)
)

func runSite(r *rig, source string) {
	source = strings.NewReplacer("{site}", siteOrigin, "{cr}", "\r", "{bom}", "\ufeff").Replace(source)
	expected := fieldLine.FindAllStringSubmatch(source, -1)
	var words []string
	source = regexp.MustCompile("KEEP|DROP").ReplaceAllStringFunc(fieldLine.ReplaceAllString(source, ""), func(word string) string {
		words = append(words, fmt.Sprintf("%s%dx", strings.ToLower(word), len(words)))
		return words[len(words)-1]
	})
	if !strings.HasPrefix(source, "--- ") {
		source = "--- /\n" + source
	}
	flags := map[string][]string{}
	for _, part := range strings.Split("\n"+source, "\n--- ")[1:] {
		first, body, _ := strings.Cut(part, "\n")
		fields := strings.Fields(first)
		url := siteOrigin + fields[0]
		flags[url] = fields[1:]
		r.serve(url, fileAnswer(r, url, body, fields[1:]))
		if !siteFile.MatchString(url) && !strings.Contains(first, "linked") {
			r.seed(within(ScopeHost), url)
		}
	}
	r.cfg.Policy.Content, r.cfg.MaxWait = policy.ContentAll, 3*time.Hour
	r.cfg.Policy.DenyHosts = []string{"denied.test"}
	start := time.Now()
	r.crawl()
	equal(r, "requests to other hosts", len(r.hits)-len(r.requests(siteOrigin)), 0)

	fields := storedFields(r)
	for _, word := range words {
		if strings.HasPrefix(word, "drop") {
			r.wantNowhere(word)
			equal(r, word+" is in the log", strings.Contains(r.logs.String(), word), false)
		} else {
			equal(r, word+" is stored", strings.Contains(fmt.Sprint(fields), word), true)
		}
	}
	for _, m := range expected {
		if m[2] == "overrode" {
			fields[m[2]] = inspected(r)
		}
		equal(r, fmt.Sprintf("%s %q holds %q", m[2], fields[m[2]], m[3]), strings.Contains(fields[m[2]], m[3]), m[1] == "?")
	}
	for url, flags := range flags {
		checkFlags(r, url, flags, start)
	}
}

func fileAnswer(r *rig, url, body string, flags []string) (a answer) {
	for _, m := range headerLine.FindAllStringSubmatch(body, -1) {
		a.header = append(a.header, m[1])
	}
	a.body = headerLine.ReplaceAllString(body, "")
	if strings.HasSuffix(url, ".txt") && len(a.header) == 0 {
		a.header = []string{"Content-Type: text/plain"}
	}
	for _, flag := range flags {
		switch name, value, _ := strings.Cut(flag, "="); name {
		case "status":
			a.status, _ = strconv.Atoi(value)
		case "encode":
			charset, err := htmlindex.Get(strings.Replace(value, "latin-1", "latin1", 1))
			r.ok(err)
			a.body, err = charset.NewEncoder().String(a.body)
			r.ok(err)
		case "gzip":
			var zipped bytes.Buffer
			w := gzip.NewWriter(&zipped)
			fmt.Fprint(w, a.body)
			r.ok(w.Close())
			a.body = zipped.String()
		}
	}
	return a
}

func storedFields(r *rig) map[string]string {
	fields := map[string]string{}
	for _, doc := range r.documents() {
		for name, value := range map[string]string{"url": doc.URL, "text": doc.Text, "title": doc.Title, "description": doc.Description, "parent": doc.Parent, "license": doc.License} {
			fields[name] += value + "\n"
		}
	}
	return fields
}

// inspected returns the rules that the inspection of the home page shows as overridden.
func inspected(r *rig) (overrode string) {
	rules, err := policy.New(r.cfg.Policy)
	r.ok(err)
	ref := policy.FileRef{Kind: policy.FileRobots, URL: siteOrigin + "/robots.txt"}
	robots, err := policy.ParseFile(ref, 200, []byte(r.pages[ref.URL](nil).body))
	r.ok(err)
	for _, block := range rules.Site(robots).Inspect(policy.Page{URL: siteOrigin + "/", Body: []byte(r.pages[siteOrigin+"/"](nil).body)}).Blocks {
		for _, passage := range block {
			for _, ruling := range passage.Rulings {
				overrode += fmt.Sprint(ruling.Overrode)
			}
		}
	}
	return overrode
}

func checkFlags(r *rig, url string, flags []string, start time.Time) {
	for _, flag := range flags {
		switch name, value, _ := strings.Cut(flag, "="); name {
		case "never", "never-linked":
			r.wantRequests(url, 0)
		case "once":
			r.wantRequests(url, 1)
		case "after", "before":
			limit, err := time.ParseDuration(value)
			r.ok(err)
			hits := r.pageRequests(url)
			equal(r, url+" is requested "+flag, len(hits) > 0 && hits[0].start.Before(start.Add(limit)) == (name == "before"), true)
		}
	}
}
