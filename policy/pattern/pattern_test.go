package pattern

import "testing"

func TestMatches(t *testing.T) {
	for pattern, want := range map[string]bool{
		"/caf": true, "/café/": true, "/caf%C3%A9/": true, "*.pdf": true, "*.pdf$": false, "/*?x=1$": true, "/a": false, "/café$": false,
		`re:^/café/\w\.pdf\?x=\d$`: true, "re:^/caf%C3%A9/": true, "re:pdf": true, "re: ^/caf": true, "re:(?i)PDF": true,
		"re:^pdf": false, "re:PDF": false, `re:a\.org`: false, "re:C3": false, "/caf.*": false,
	} {
		patterns, err := Compile("/other", pattern)
		if err != nil {
			t.Fatal(err)
		}
		if got := patterns.Match("http://a.org/caf%C3%A9/a.pdf?x=1"); got != want {
			t.Errorf("%s: got %v", pattern, got)
		}
	}
}
