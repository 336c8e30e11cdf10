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
)

func TestMarkdown(t *testing.T) {
	for _, c := range [][2]string{
		{`<h2>A <code>b</code><a href="#a">¶</a></h2><p><a href=/x>c</a> <img alt=d src=e>f`, "## A `b`\n\nc f"},
		{"<ul><li>a<ol><li>b<li>c</ol><li>d</ul>e", "- a\n  1. b\n  2. c\n- d\n\ne"},
		{"<ol start=9><li>a<li><p>b<pre>c\n d</pre></ol>", "9. a\n\n10. b\n\n    ```\n    c\n     d\n    ```"},
		{"a<blockquote><p>b<p>c<blockquote>d</blockquote></blockquote>e", "a\n\n> b\n>\n> c\n>\n> > d\n\ne"},
		{"<pre><code class=language-Go>a\n\n\t```</code></pre>", "````go\na\n\n\t```\n````"},
		{"<pre><span class=linenos>1</span><div>a</div><div> b</div></pre>", "```\na\n b\n```"},
		{"<pre class=linenos>a</pre><h2><a class=headerlink href=#b>b</a></h2>", "```\na\n```\n\n## b"},
		{"<code>`a</code> <code>b</code><code>c</code>", "`` `a `` `bc`"},
		{"<table><tr><th>a<tr><td rowspan=2>b|c<td><p>d<p><code>|</code><tr><td>e</table>", "| a | |\n| --- | --- |\n| b\\|c | d `\\|` |\n|  | e |"},
		{"<table><tr><td><h1>a</h1><td><p>b</table>", "# a\n\nb"},
		{`a <math alttext="x^2"><mi>x</mi></math> b`, "a $x^2$ b"},
		{`<span class=katex><math><semantics><mi>x</mi><annotation encoding=application/x-tex>\{x\}</annotation></semantics></math><span class=katex-html>x</span></span>`, `$\{x\}$`},
		{`a<div class=math>\[a_1 * b\]</div>`, "a\n\n$$a_1 * b$$"},
		{`snake_case, 2 * 3 &lt; 7, R&amp;D [1], C:\dir, #1, ~5 or ~6, a|b, note*`, `snake_case, 2 * 3 < 7, R&D [1], C:\dir, #1, ~5 or ~6, a|b, note*`},
		{"<p># a<p><b>1</b>. b<p>&lt;script>", "\\# a\n\n1\\. b\n\n\\<script>"},
	} {
		got := Page(parse(t, c[0]), Options{All: true, Markdown: true, Intact: true}).Text
		if strings.ReplaceAll(got, "|  |", "| |") != strings.ReplaceAll(c[1], "|  |", "| |") {
			t.Errorf("%s:\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

// Whatever a page says, and wherever, a Markdown parser must give the same words back.
func TestTextStaysText(t *testing.T) {
	pieces := strings.Split("a|b|é|1|.|)|(|[|]|:|!|*|**|_|__|`|```|~|~~~|#|-|---|+|=|\\|&lt;|>|&amp;|amp;|/|@|x| | | |<br>|<i>|</i>|<code>|</code>", "|")
	pieces = append(pieces, "|")
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList))
	random := rand.New(rand.NewPCG(1, 2))
	failures := 0
	for range 20000 {
		source := randomSource(random, pieces)
		root := parse(t, source)
		written := Page(root, Options{All: true, Markdown: true}).Text
		var back bytes.Buffer
		if err := markdown.Convert([]byte(written), &back); err != nil {
			t.Fatal(err)
		}
		if got, want := wordsOf(parse(t, back.String())), wordsOf(root); !slices.Equal(got, want) {
			t.Errorf("%s\nwritten as %q\nreads %q, want %q", source, written, got, want)
			failures++
			if failures == 8 {
				return
			}
		}
	}
}

// TeX is not escaped, and must not be a way to put tags, links or images into the Markdown.
func TestTeXHoldsNoMarkup(t *testing.T) {
	pieces := strings.Split("$|$$|\\(|\\)|\\[|\\]|\\|&lt;|&lt;b|&lt;/|&lt;!--|-->|>|a|_|^|@x.y|:|]: |=|[|]|](|)|!|`| |<br>|<s>|<sup>|</sup>|<code>|</code>|<math><mi>|</math>", "|")
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		source := randomSource(random, pieces)
		written := Page(parse(t, source), Options{All: true, Markdown: true}).Text
		var back bytes.Buffer
		if err := markdown.Convert([]byte(written), &back); err != nil {
			t.Fatal(err)
		}
		for _, markup := range []string{"<a ", "<img", "raw HTML omitted"} {
			if strings.Contains(back.String(), markup) {
				t.Fatalf("%s\nwritten as %q\nreads %q", source, written, &back)
			}
		}
	}
}

func randomSource(random *rand.Rand, pieces []string) string {
	frames := []string{"<p>%", "<h2>%</h2>", "<ul><li>%<li>%</ul>", "<blockquote>%</blockquote>", "<ol><li><pre>%</pre></ol>", "<table><tr><th>%<th>z<tr><td>%<td>%</table>"}
	source := frames[random.IntN(len(frames))]
	for strings.Contains(source, "%") {
		var text strings.Builder
		for range 1 + random.IntN(9) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		source = strings.Replace(source, "%", text.String(), 1)
	}
	return source
}

func wordsOf(root *html.Node) []string { return strings.Fields(Text(root)) }
