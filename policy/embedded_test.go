package policy_test

import (
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/policy"
)

func framed(document string) string {
	return `<iframe srcdoc="` + html.EscapeString(document) + `"></iframe>`
}

func hosted(shadow, light string) string {
	return "<x-a><template shadowrootmode=open>" + shadow + "</template>" + light + "</x-a>"
}

func siteWithRules(t *testing.T, rules string) *policy.Site {
	t.Helper()
	p, err := policy.New(policy.Options{Content: policy.ContentAll, Format: policy.FormatText})
	if err != nil {
		t.Fatal(err)
	}
	ref := policy.FileRef{Kind: policy.FileRobots, URL: "https://example.org/robots.txt"}
	file, err := policy.ParseFile(ref, 200, []byte("User-agent: *\n"+rules))
	if err != nil {
		t.Fatal(err)
	}
	return p.Site(file)
}

// A pageMaker writes pages in which roots, slots, frames and marks nest at random.
// Each word is a "keep" or a "drop", by whether a browser shows it inside a mark.
type pageMaker struct {
	*rand.Rand
	words []string
}

var embeddedMarks = []string{
	"<div mlnoindex>%s</div>", "<section data-nosnippet>%s</section>", "<noindex>%s</noindex>", `<div class="a mlnoindex">%s</div>`,
	"<div class=robots-noindex>%s</div>", "<div class=ruled>%s</div>", "<main><aside>%s</aside></main>",
}

func (m *pageMaker) word(marked bool) string {
	kind := map[bool]string{false: "keep", true: "drop"}[marked]
	m.words = append(m.words, fmt.Sprintf("%s%dx", kind, len(m.words)))
	return " " + m.words[len(m.words)-1] + " "
}

// content also returns what a host must hold to fill the slots in it. Without a host it writes none.
func (m *pageMaker) content(depth, frames int, marked, inRoot bool) (source, light string) {
	for range 1 + m.IntN(2) {
		var part, fills string
		switch kind := m.IntN(6); {
		case depth == 0:
			part = m.word(marked)
		case kind == 0:
			part, fills = m.content(depth-1, frames, true, inRoot)
			part = fmt.Sprintf(embeddedMarks[m.IntN(len(embeddedMarks))], part)
		case kind == 1 && frames > 0:
			part, _ = m.content(depth-1, frames-1, marked, false)
			part = framed(part)
		case kind <= 3 && inRoot:
			name := fmt.Sprint("s", m.Uint32())
			fills, _ = m.content(depth-1, frames, marked, false)
			part = "<slot name=" + name + "></slot>"
			fills = "<span slot=" + name + ">" + fills + "</span>"
		case kind <= 4:
			part = hosted(m.content(depth-1, frames, marked, true))
		default:
			part = m.word(marked)
		}
		source += part
		light = fills + light
	}
	return source, light
}

var madeWord = regexp.MustCompile(`(keep|drop)\d+x`)

func TestEmbeddedTextIsKeptUnlessMarked(t *testing.T) {
	site := siteWithRules(t, "Element-robots: .ruled, main > aside 'noindex'")
	for seed := range uint64(1000) {
		m := pageMaker{Rand: rand.New(rand.NewPCG(seed, 3))}
		body, _ := m.content(6, 3, false, false)
		page := htmlPage(body)
		want := slices.DeleteFunc(slices.Clone(m.words), func(word string) bool { return strings.HasPrefix(word, "drop") })
		doc, _ := site.Judge(page).Permitted.Document()
		if got := strings.Fields(doc.Text); !slices.Equal(got, want) {
			t.Fatalf("seed %d: %s\ngave %q", seed, body, got)
		}
		var shown []string
		for _, p := range slices.Concat(site.Inspect(page).Blocks...) {
			for _, word := range madeWord.FindAllString(p.Text, -1) {
				shown = append(shown, word)
				if p.Removed != strings.HasPrefix(word, "drop") {
					t.Fatalf("seed %d: %s\nthe inspection is wrong about %s", seed, body, word)
				}
			}
		}
		if !slices.Equal(shown, m.words) {
			t.Fatalf("seed %d: %s\nthe inspection shows %q", seed, body, shown)
		}
	}
}

func TestSelectorsMatchInEveryView(t *testing.T) {
	shadowed := hosted("<h2>%s</h2><div class=in><slot></slot></div>", "<p><a href=/%s>%s</a></p>")
	for rule, body := range map[string]string{
		"x-a > h2 'noindex'":        fmt.Sprintf(shadowed, "dropx", "keepy", "keepz"),
		"template > h2 'noindex'":   fmt.Sprintf(shadowed, "dropx", "keepy", "keepz"),
		"x-a > p 'noindex'":         fmt.Sprintf(shadowed, "keepx", "keepy", "dropz"),
		".in > p 'noindex'":         fmt.Sprintf(shadowed, "keepx", "keepy", "dropz"),
		".in > slot 'none'":         fmt.Sprintf(shadowed, "keepx", "dropy", "dropz"),
		"x-a > p a REL 'nofollow'":  fmt.Sprintf(shadowed, "keepx", "dropy", "keepz"),
		"body > p 'noindex'":        "keepx" + framed("<p>dropy</p>keepz"),
		"article p 'noindex'":       "<article>" + framed("<p>dropy</p>keepz") + "</article>",
		"article > iframe 'none'":   "keepx<article>" + framed("<a href=/dropy>dropz</a>") + "</article>",
		"p.note 'noindex,nofollow'": framed("<p class=note>dropx<div><a href=/x>dropy</a></div></p>keepz"),
	} {
		t.Run(rule, func(t *testing.T) {
			v := siteWithRules(t, "Element-robots: "+rule).Judge(htmlPage(body))
			checkWords(t, verdictFields(v), regexp.MustCompile(`(keep|drop)[xyz]`).FindAllString(body, -1))
		})
	}
}

func TestLaterMarksEraseEmbeddedText(t *testing.T) {
	const text, more = "The door code is 4711", "<p>A new paragraph that makes the page longer than it was before.</p>"
	site := openSite(t, policy.Options{Content: policy.ContentAll})
	earlier, _ := site.Judge(htmlPage(framed(text))).Permitted.Document()
	for _, later := range []string{
		framed("<p mlnoindex>" + text), framed("<meta name=mlnoindex>" + text),
		"<div mlnoindex>" + framed(text) + "</div>", hosted("<slot mlnoindex></slot>", text),
	} {
		if signal, _ := site.Judge(htmlPage(later + more)).Permitted.Withholds(earlier); signal != policy.SignalMLNoIndex {
			t.Errorf("%s: withheld by %q", later, signal)
		}
	}
}

func TestLintReadsFrames(t *testing.T) {
	page := htmlPage("<p>a</p>\n" + framed("\n\n<p noai>b") + "\n" + `<iframe srcdoc="a "b" c"></iframe>`)
	want := []string{
		"line 2: <p noai> has no effect; write <p mlnoindex>",
		"line 5: a srcdoc is not read, since its tag is damaged; look for a stray or missing quote",
	}
	if got := openSite(t, policy.Options{}).Lint(page); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFramesPastTheLimitAreNotRead(t *testing.T) {
	fields := verdictFields(openSite(t, policy.Options{Content: policy.ContentAll}).Judge(htmlPage(strings.Repeat(framed("x"), 1001))))
	if got := strings.Count(fields["text"], "x"); got != 1000 || !strings.Contains(fields["warnings"], "not read") {
		t.Errorf("read %d, with the warnings %q", got, fields["warnings"])
	}
}
