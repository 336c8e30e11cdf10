package extract

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// fixedTargets leads every link to one URL, and every image to another.
type fixedTargets struct{ link, image string }

func (f fixedTargets) Link(*html.Node) string { return f.link }

func (f fixedTargets) Image(img *html.Node) (url, alt string) {
	return f.image, Line(markup.NodeAttr(img, "alt"))
}

// Whatever a page says, a Markdown parser must find only its own links and images, and the words that it finds without them.
func TestTargetsAddNothingElse(t *testing.T) {
	signs := strings.Split("a b 1 . ) ( [ ] ]: ]( ! ![ * _ ` ~ # - | \\ &lt; > &amp; amp; @ $ \\( \\)", " ")
	tags := strings.Split(" , , ,<br>,<code>,</code>,<s>,</s>,<sup>,</sup>,<a href=l>,<a href=l>,<a href=l>,</a>,</a>,</a>", ",")
	targets := fixedTargets{"http://l.test/a_(b)*c*~d~?e&copy;)", "http://i.test/(_f_"}
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	readBack := func(written string) *html.Node {
		var back bytes.Buffer
		if err := markdown.Convert([]byte(written), &back); err != nil || strings.Contains(back.String(), "raw HTML omitted") {
			t.Fatalf("%q reads %q: %v", written, &back, err)
		}
		return parse(t, back.String())
	}
	random := rand.New(rand.NewPCG(5, 6))
	sign := func() string { return signs[random.IntN(len(signs))] }
	found := 0
	for range 10000 {
		source := randomSource(random, slices.Concat(signs, tags, []string{`<img alt="` + sign() + sign() + sign() + `">`}))
		root := parse(t, source)
		bare := Page(root, Options{All: true, Markdown: true})
		full := Page(root, Options{All: true, Markdown: true, Targets: targets})
		back := readBack(full.Text)
		links, images := targetsIn(back)
		found += len(links) + len(images)
		switch {
		case slices.ContainsFunc(links, func(url string) bool { return url != targets.link }),
			slices.ContainsFunc(images, func(url string) bool { return url != targets.image }),
			len(links)+len(images) != strings.Count(full.Text, ".test/"):
			t.Fatalf("%s\nwritten as %q\nleads to %q and %q", source, full.Text, links, images)
		case lettersOf(back) != lettersOf(readBack(bare.Text)) || full.Flag != bare.Flag:
			t.Fatalf("%s\nwritten as %q\nand bare as %q", source, full.Text, bare.Text)
		}
	}
	if found < 1000 {
		t.Errorf("only %d targets were compared", found)
	}
}

func targetsIn(root *html.Node) (links, images []string) {
	for n := range root.Descendants() {
		switch n.DataAtom {
		case atom.A:
			links = append(links, markup.NodeAttr(n, "href"))
		case atom.Img:
			images = append(images, markup.NodeAttr(n, "src"))
		}
	}
	return links, images
}

// lettersOf leaves out the signs that TeX and tildes may gain or lose beside a link.
func lettersOf(root *html.Node) string {
	return strings.NewReplacer(`\`, "", "~", "", "*", "", "_", "").Replace(strings.Join(wordsOf(root), ""))
}

func TestTargetsAreBounded(t *testing.T) {
	targets := fixedTargets{link: "http://l.test/" + strings.Repeat("a", 4000)}
	text := Page(parse(t, "<a href=l>"+strings.Repeat("x<br>", 5000)), Options{All: true, Markdown: true, Targets: targets}).Text
	if len(text) > 9<<20 || strings.Count(text, "x") != 5000 {
		t.Errorf("%d bytes, with %d of the words", len(text), strings.Count(text, "x"))
	}
}
