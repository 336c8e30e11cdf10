package weburl

import (
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

var bases = []string{
	"https://example.org/", "http://example.org/a/b/c.html?q=/x/y", "http://127.0.0.1:8080/a//b/",
	"https://[::1]/é/%2F/.x?", "http://a_b.example/C|/d", "http://example.org//",
}

var starts = []string{
	"", "", "", "/", "../", "./", "../../", "?", "//", "http://", "https://", "https://example.org", "http://10.0.0.1", "http:",
}

var pieces = strings.Fields(`/ / / a b.html docs x-y example.org . .. ../ ./ ? # : :80 :443 :8080 :080 @ % %2e %2E %2F %41 %zz
	A 1 0x7f 256 - xn-- xn--bcher-kva _ ~ ! $ & ' ( ) * + , ; = [ ] | ^ { " < \ é ß 。`)

func randomRef(random *rand.Rand) string {
	ref := starts[random.IntN(len(starts))]
	for range random.IntN(7) {
		if random.IntN(30) == 0 {
			ref += string([]byte{byte(random.IntN(256))})
		} else {
			ref += pieces[random.IntN(len(pieces))]
		}
	}
	return ref
}

// checkResolve holds one reference to the package's promises, and reports whether it was plain.
func checkResolve(t *testing.T, page, ref string) bool {
	t.Helper()
	base, err := NewBase(page)
	if err != nil {
		return false
	}
	want, err := base.resolveAny(ref)
	got, plain := base.resolvePlain(ref)
	if plain && got != want {
		t.Fatalf("%q on %q: plain gives %q, the parser %q, %v", ref, page, got, want, err)
	}
	if err != nil {
		return false
	}
	if again, err := Canonical(want); again != want {
		t.Fatalf("%q on %q: %q changes to %q, %v", ref, page, want, again, err)
	}
	if sent := asCollySends(t, want); sent != want || len(want) > MaxLength {
		t.Fatalf("%q on %q: %q is sent as %q", ref, page, want, sent)
	}
	if origin, target := Split(want); origin+target != want || strings.Count(origin, "/") != 2 {
		t.Fatalf("%q splits into %q and %q", want, origin, target)
	}
	return plain
}

// asCollySends takes the steps between Colly's Visit and the request line.
func asCollySends(t *testing.T, raw string) string {
	t.Helper()
	rewritten, err := whatwg.NewParser(whatwg.WithPercentEncodeSinglePercentSign()).Parse(raw)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := url.Parse(rewritten.Href(false))
	if err != nil {
		t.Fatal(err)
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, parsed.String(), http.NoBody)
	if err != nil {
		t.Fatal(err)
	}
	return request.URL.Scheme + "://" + request.Host + request.URL.RequestURI()
}

func TestPlainPathAgreesWithParser(t *testing.T) {
	const runs = 20000
	random := rand.New(rand.NewPCG(1, 2))
	plain := 0
	for range runs {
		if checkResolve(t, bases[random.IntN(len(bases))], randomRef(random)) {
			plain++
		}
	}
	if plain < runs/5 {
		t.Errorf("only %d of %d references were plain", plain, runs)
	}
}

func TestOrdinaryLinksArePlain(t *testing.T) {
	for _, ref := range []string{
		"", "#top", "b.html#x", "../up/", "./here", "/root?a=1&b=%2F", "?page=2", "/wiki/Help:%C3%A9_(x)",
		"//example.net/a", "https://www.example.net", "http://127.0.0.1:8080/a",
	} {
		if !checkResolve(t, bases[1], ref) {
			t.Errorf("%q needs the parser", ref)
		}
	}
}

func TestEveryByteIsSentAsResolved(t *testing.T) {
	for c := range 256 {
		for _, around := range []string{"/%2F_x", "/?_x", "/a_", "_", "//a_b.example/"} {
			checkResolve(t, bases[1], strings.Replace(around, "_", string([]byte{byte(c)}), 1))
		}
	}
}

func FuzzResolve(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 60 {
		f.Add(bases[i%len(bases)], randomRef(random))
	}
	f.Fuzz(func(t *testing.T, page, ref string) { checkResolve(t, page, ref) })
}

func BenchmarkResolve(b *testing.B) {
	base, err := NewBase(bases[1])
	if err != nil {
		b.Fatal(err)
	}
	for name, ref := range map[string]string{"plain": "../docs/sql-select.html#x", "parsed": "../docs/sql select.html#x"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				base.Resolve(ref)
			}
		})
	}
}
