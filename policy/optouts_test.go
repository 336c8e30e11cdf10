package policy

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// A statement is something that a publisher adds, in one place.
type statement struct {
	signal     Signal
	place, say string
}

func licence(terms string) string {
	return `<content url="/a/"><license>` + terms + `</license></content>`
}

var refusals = []statement{
	{SignalMLNoIndex, "head", `<meta name="mlnoindex" content="true">`},
	{SignalNoAI, "header", "X-Robots-Tag: noai"},
	{SignalNoAI, "head", `<meta name="robots" content="noml">`},
	{SignalTrainingGroup, "robots", "User-agent: __usage_ai-training\nDisallow: /a/page"},
	{SignalAICrawlers, "robots", "User-agent: GPTBot\nDisallow: /a/page"},
	{SignalContentUsage, "robots", "User-agent: *\nContent-Usage: /a/ train-ai=n\nAllow: /x"},
	{SignalContentUsage, "header", "Content-Usage: train-ai=n"},
	{SignalContentSignal, "robots", "User-agent: *\nContent-Signal: /a/ ai-train=no\nAllow: /x"},
	{SignalContentSignal, "header", "Content-Signal: ai-train=no"},
	{SignalTDMRep, "tdmrep", `{"location": "/", "tdm-reservation": 1}`},
	{SignalTDMRep, "head", `<meta name="tdm-reservation" content="1">`},
	{SignalRSL, "rsl", licence(`<prohibits type="usage">ai-train</prohibits>`)},
	{SignalAITxt, "ai.txt", "User-agent: *\nDisallow: *.html"},
}

// A permission for a narrower path, or in a group that names us, is left out: that is how publishers make exceptions.
var permissions = []statement{
	{"", "head", `<meta name="mlnoindex" content="false">`},
	{"", "head", `<meta name="robots" content="all, index, archive, ai-training:allow">`},
	{"", "head", `<meta name="heedbot" content="">`},
	{"", "head", `<meta name="tdm-reservation" content="0">`},
	{"", "head", `<link rel="license" href="https://creativecommons.org/publicdomain/zero/1.0/">`},
	{"", "head", `<script type="application/rsl+xml"><rsl><content url=""><license><permits type="usage">all</permits></license></content></rsl></script>`},
	{"", "head", `<body class="robots-index-follow" mlnoindex="false">`},
	{"", "header", "X-Robots-Tag: heedbot: all"},
	{"", "header", "Content-Usage: train-ai=y"},
	{"", "header", "Content-Signal: ai-train=yes"},
	{"", "header", "TDM-Reservation: 0"},
	{"", "robots", "User-agent: *\nContent-Usage: /a/ train-ai=y\nContent-Signal: /a/ ai-train=yes\nPage-robots: /a/ all\nAllow: /a/page"},
	{"", "robots", "User-agent: heedbot\nElement-robots: * 'all'\nDisallow: /x"},
	{"", "robots", "User-agent: CCBot\nAllow: /"},
	{"", "rsl", licence(`<permits type="usage">ai-train</permits><payment type="free"/>`)},
	{"", "ai.txt", "User-agent: *\nAllow: /"},
}

func judgeStatements(t *testing.T, o Options, statements []statement) Verdict {
	const origin = "https://a.test"
	said := map[string][]string{}
	header := http.Header{"Content-Type": {"text/html"}}
	for _, s := range statements {
		said[s.place] = append(said[s.place], s.say)
		if s.place == "header" {
			name, value, _ := strings.Cut(s.say, ": ")
			header.Add(name, value)
		}
	}
	bodies := map[FileKind]string{
		FileRobots: "License: /l.xml\n" + strings.Join(said["robots"], "\n"),
		FileTDMRep: "[" + strings.Join(said["tdmrep"], ",") + "]",
		FileAITxt:  strings.Join(said["ai.txt"], "\n"),
		FileRSL:    `<rsl><content url="/"><license/></content>` + strings.Join(said["rsl"], "") + "</rsl>",
	}
	rules, err := New(o)
	if err != nil {
		t.Fatal(err)
	}
	var files []*File
	for range 2 {
		for _, ref := range rules.Site(files...).Needs(origin + "/a/page") {
			file, err := ParseFile(ref, 200, []byte(bodies[ref.Kind]))
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
		}
	}
	return rules.Site(files...).Judge(Page{URL: origin + "/a/page", Header: header, Body: []byte(strings.Join(said["head"], "") + "<p>text")})
}

func TestNoPermissionLiftsARefusal(t *testing.T) {
	if v := judgeStatements(t, Options{}, permissions); !v.Store {
		t.Fatalf("permissions alone refuse: %+v", v)
	}
	random := rand.New(rand.NewPCG(4, 4))
	for range 2000 {
		refusal := refusals[random.IntN(len(refusals))]
		statements := append(slices.DeleteFunc(slices.Clone(permissions), func(statement) bool { return random.IntN(2) == 0 }), refusal)
		random.Shuffle(len(statements), func(i, j int) { statements[i], statements[j] = statements[j], statements[i] })
		v := judgeStatements(t, Options{}, statements)
		if v.Store || !slices.ContainsFunc(v.Reasons, func(r Reason) bool { return r.Signal == refusal.signal }) {
			t.Fatalf("%q: got %+v", statements, v)
		}
	}
}

func TestEveryReasonIsRecordedAndEachSignalSwitchesOff(t *testing.T) {
	if v := judgeStatements(t, Options{}, refusals); len(v.Reasons) != len(refusals) {
		t.Errorf("got %q", v.Reasons)
	}
	for _, refusal := range refusals[1:] {
		if v := judgeStatements(t, Options{Disable: []Signal{refusal.signal}}, []statement{refusal}); !v.Store || len(v.Reasons) > 0 {
			t.Errorf("%s is off, but: %+v", refusal.signal, v)
		}
	}
}

func TestOperatorLists(t *testing.T) {
	own := []statement{{"", "robots", "User-agent: NewBot\nDisallow: /"}}
	for name, test := range map[string]struct {
		Options
		store bool
	}{
		"no list":            {Options{}, true},
		"another AI crawler": {Options{AICrawlers: []string{"newbot"}}, false},
		"the host":           {Options{DenyHosts: []string{"A.test"}}, false},
		"its domain":         {Options{DenyHosts: []string{"test"}}, false},
		"a look-alike":       {Options{DenyHosts: []string{"est", "aa.test"}}, true},
	} {
		if v := judgeStatements(t, test.Options, own); v.Store != test.store {
			t.Errorf("%s: got %+v", name, v)
		}
	}
}
