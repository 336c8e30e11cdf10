package policy_test

import (
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/heedbot/heedbot/policy"
)

// BenchmarkJudge sets the whole of Judge beside the parse alone.
func BenchmarkJudge(b *testing.B) {
	article := `<!doctype html><title>Tides</title><meta name=description content=Tides><script>let x = 1</script>` +
		numbered(`<div class="section"><h2>Heading</h2><p>The sea rises and falls <em>twice</em> a day, and the moon
		is the cause of most of it, as <a href="/notes/%d">the notes</a> explain at some length.</p></div>`, 100)
	b.Run("parse", func(b *testing.B) {
		for b.Loop() {
			if _, err := html.Parse(strings.NewReader(article)); err != nil {
				b.Fatal(err)
			}
		}
	})
	pages := parserBombs()
	pages["unmarked"], pages["marked"] = article, article+"<p mlnoindex>Not this</p>"
	site := openSite(b, policy.Options{})
	for name, body := range pages {
		b.Run(name, func(b *testing.B) {
			page := htmlPage(body)
			b.ReportAllocs()
			for b.Loop() {
				site.Judge(page)
			}
		})
	}
}
