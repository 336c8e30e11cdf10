package robots

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// matchesByDefinition is RFC 9309 §2.2.3 for text without escapes.
func matchesByDefinition(pattern, path string) bool {
	switch {
	case pattern == "":
		return true
	case pattern == "$":
		return path == ""
	case pattern[0] == '*':
		return matchesByDefinition(pattern[1:], path) || path != "" && matchesByDefinition(pattern, path[1:])
	default:
		return path != "" && path[0] == pattern[0] && matchesByDefinition(pattern[1:], path[1:])
	}
}

func TestPatternAgreesWithDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(alphabet string) string {
		s := []byte{'/'}
		for range random.IntN(7) {
			s = append(s, alphabet[random.IntN(len(alphabet))])
		}
		return string(s)
	}
	folder := "/" + strings.Repeat("f", maxCompiled)
	for range 2000 {
		pattern := text("aa/***$$.:# \\")
		compiled := Compile(pattern)
		long := Compile(folder + pattern)
		for range 20 {
			path := text("aaa//$*.:# \\")
			want := matchesByDefinition(pattern, path)
			if compiled.Match(path) != want || long.Match(folder+path) != want {
				t.Fatalf("%q on %q: want %v", pattern, path, want)
			}
		}
	}
}

func TestPatternMatchesEitherReading(t *testing.T) {
	if !Compile("/%7ea").Match("/~a") || !Compile("/~a").Match("/%7Ea") || Compile("/a%2Fb").Match("/a/b") {
		t.Error("unreserved escapes must match their character, and reserved ones must not")
	}
	if got := Compile("/%7Ea*$").Len(); got != len("/~a*$") {
		t.Errorf("length %d", got)
	}
}

func TestRulesKeepFewMatchers(t *testing.T) {
	const count = 1000
	var body strings.Builder
	body.WriteString("User-agent: *\n")
	for i := range count {
		fmt.Fprintf(&body, "Disallow: /*-%d-*x$\n", i)
	}
	rules := NewRules(Parse([]byte(body.String())).All(Disallow))
	held := func() (size int) {
		for _, rule := range rules.ranked[asWritten] {
			if rule.glob.matcher.Load() != nil {
				size += rule.glob.matcherSize()
			}
		}
		return size
	}
	if _, ok := rules.Forbids("/x-1-y"); ok || held() != 0 {
		t.Errorf("a path that no rule matches: forbidden is %v, %d bytes compiled", ok, held())
	}
	for i := range count {
		if line, _ := rules.Forbids(fmt.Sprintf("/a-%d-x", i)); line.Number != i+2 {
			t.Fatalf("path %d is decided by line %d", i, line.Number)
		}
	}
	if size := held(); size == 0 || size > maxCachedBytes {
		t.Errorf("%d bytes of matchers are kept", size)
	}
}
