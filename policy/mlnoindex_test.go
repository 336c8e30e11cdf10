package policy_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/heedbot/heedbot/policy"
)

// An author writes random HTML, and knows which words were marked.
type author struct {
	*rand.Rand
	strings.Builder
	sloppy bool // nest anything in anything, leave unmarked tags open, and add a stray end tag
	strays int
	keep   []string
	drop   []string
}

// validChildren is a part of HTML's content model. "" stands for text.
var validChildren = func() map[string][]string {
	inline := []string{"", "", "span", "b", "em", "select"}
	flow := append([]string{"div", "section", "p", "p", "h2", "ul", "dl", "table", "pre"}, inline...)
	return map[string][]string{
		"body": flow, "div": flow, "section": flow, "li": flow, "dd": flow, "td": flow,
		"p": inline, "h2": inline, "pre": inline, "span": inline, "b": inline, "em": inline, "dt": inline,
		"ul": {"li"}, "dl": {"dt", "dd"}, "table": {"tbody"}, "tbody": {"tr"}, "tr": {"td"},
		"select": {"option"}, "option": {""},
	}
}()

var (
	anyElements = strings.Fields(`div div p p span b a font nobr h1 h2 ul li dd table tbody tr td caption form button
		select option svg math foreignObject template object pre my-tag`)
	quotingElements = strings.Fields("title textarea noscript noframes iframe xmp")
	markSpellings   = []string{" mlnoindex", ` MLNoIndex="true"`, ` id='>' mlnoindex=''`, " mlnoindex=false mlnoindex"}
)

func (a *author) pick(list []string) string { return list[a.IntN(len(list))] }

func (a *author) word(marked bool) string {
	list := &a.keep
	word := "keep%dx"
	if marked {
		list = &a.drop
		word = "drop%dx"
	}
	*list = append(*list, fmt.Sprintf(word, len(*list)))
	return (*list)[len(*list)-1]
}

func (a *author) children(parent string, depth int, marked, quoted bool) {
	for range 1 + a.IntN(3) {
		name := ""
		switch {
		case !a.sloppy:
			name = a.pick(validChildren[parent])
		case !quoted && a.IntN(12) == 0:
			name = a.pick(quotingElements)
		case a.IntN(3) > 0:
			name = a.pick(anyElements)
		}
		if name == "" || depth <= 0 && (a.sloppy || validChildren[parent][len(validChildren[parent])-1] == "select") {
			a.text(marked)
		} else {
			a.element(name, depth-1, marked, quoted || slices.Contains(quotingElements, name))
		}
	}
}

func (a *author) text(marked bool) {
	a.WriteString(a.word(marked) + " ")
	switch n := a.IntN(16); {
	case n == 0:
		a.WriteString("<!-- </div><p mlnoindex> -->")
	case n == 1:
		a.WriteString(`<script>"</p><b mlnoindex>"</script>`)
	case n == 2 && a.sloppy:
		fmt.Fprintf(a, `<area href="/%s"><img alt="%s">`, a.word(marked), a.word(marked))
	case n == 3 && a.strays > 0:
		a.strays--
		a.WriteString("</" + a.pick(anyElements) + ">")
	}
}

func (a *author) element(name string, depth int, marked, quoted bool) {
	mark := ""
	if a.IntN(6) == 0 {
		mark = a.pick(markSpellings)
	}
	a.WriteString("<" + name + mark + ">")
	a.children(name, depth, marked || mark != "", quoted)
	// These end tags may be omitted wherever this author puts the element.
	omissible := !a.sloppy && strings.Contains(" li dt dd td tr tbody option ", " "+name+" ")
	if a.sloppy && a.strays < 0 {
		omissible = mark == "" && !quoted && !marked
	}
	if !omissible || a.IntN(3) > 0 {
		a.WriteString("</" + name + ">")
	}
}

func TestMarkedTextNeverComesOut(t *testing.T) {
	site := openSite(t, policy.Options{Content: policy.ContentAll, Format: policy.FormatText})
	for seed := range uint64(6000) {
		// A third of the pages are valid, a third have a stray end tag, and a third leave tags open.
		a := &author{Rand: rand.New(rand.NewPCG(seed, 1)), sloppy: seed%3 > 0, strays: []int{0, 1, -1}[seed%3]}
		a.children("body", 4, false, false)
		head := "<!doctype html>"
		if len(a.drop) > 0 {
			head += fmt.Sprintf(`<meta name=description content="%s">`, a.pick(a.drop))
			head += fmt.Sprintf("<title>On %s</title>", a.drop[0])
		}
		words := a.drop
		if !a.sloppy {
			words = append(words, a.keep...)
		}
		checkWords(t, verdictFields(site.Judge(htmlPage(head+a.String()))), words)
		if t.Failed() {
			t.Fatalf("seed %d: %s", seed, a.String())
		}
	}
}

// FuzzJudge checks that the verdict on any bytes is consistent, and valid UTF-8.
func FuzzJudge(f *testing.F) {
	for _, seed := range []string{
		"<p>a<table><b>", "\xff\xfe<\x00", "<svg><![CDATA[x]]>", "<meta charset=gbk>\x81", "<textarea>", "<script/>",
		`<a href="/x>l</a><p mlnoindex>12" x</p>`, "<p>mlnoindex>", "<!-- -><pmlnoindex><!-- -->", `<mta name="ml-noindex content=1>`, "<!doctype <hr mlnoindex></h1>",
	} {
		f.Add([]byte(seed), "text/html")
		f.Add([]byte("x"+seed), "text/html, text/plain")
	}
	site := openSite(f, policy.Options{})
	f.Fuzz(func(t *testing.T, body []byte, contentType string) {
		page := htmlPage(string(body))
		page.Header.Set("Content-Type", contentType)
		v := site.Judge(page)
		unexplained := !v.Store && v.Skipped == "" && len(v.Reasons) == 0
		if doc, sealed := v.Permitted.Document(); sealed != v.Store || sealed == (doc.Text == "") || unexplained {
			t.Errorf("inconsistent: %+v", v)
		}
		fields := verdictFields(v)
		fields["lint"] = strings.Join(site.Lint(page), " ")
		for name, value := range fields {
			if !utf8.ValidString(value) || strings.Contains(value, "\x00") {
				t.Errorf("%s is %q", name, value)
			}
		}
	})
}
