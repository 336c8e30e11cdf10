package robots

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkForbids times one check against ordinary files, and against files that are written to be slow.
// Each slow file defeats a filter that does less than glob.mayMatch.
func BenchmarkForbids(b *testing.B) {
	const page = "/docs/current/sql-select.html"
	for _, test := range []struct {
		name    string
		rules   int
		pattern string // %d is the rule's number
		path    string
	}{
		{"plain rules, none matches", 20, "/private%d/", page},
		{"plain rules, one matches", 20, "/private%d/", "/private7/a.html"},
		{"wildcards, none matches", 20, "/*/p%d/*.html$", page},
		{"wildcards, one matches", 20, "/*/p%d/*.html$", "/a/p7/b.html"},
		{"many wildcards", 16000, "/*/p%d/*.html$", page},
		{"literals in the wrong order", 16000, "/*html*docs*", page},
		{"literals short of the end", 16000, "/*docs*sql$", page},
		{"long patterns and a long path", 120, "/" + strings.Repeat("*a", 2000) + "*b", "/b" + strings.Repeat("a", 4000)},
	} {
		b.Run(test.name, func(b *testing.B) {
			var body strings.Builder
			body.WriteString("User-agent: *\n")
			for i := range test.rules {
				fmt.Fprintf(&body, "Disallow: %s\n", strings.ReplaceAll(test.pattern, "%d", fmt.Sprint(i)))
			}
			rules := NewRules(Parse([]byte(body.String())).All(Disallow))
			b.ReportAllocs()
			for b.Loop() {
				rules.Forbids(test.path)
			}
		})
	}
}
