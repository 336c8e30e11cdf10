package visit_test

import (
	"net/http"
	"testing"

	"github.com/heedbot/heedbot/crawler/internal/visit"
)

func TestLocationIsSentAsItsBytes(t *testing.T) {
	for location, want := range map[string]string{
		"/entr\xe9e?q=\xe9":         "http://site.test/entr%E9e?q=%E9",
		"/entrée?q=é":               "http://site.test/entr%C3%A9e?q=%C3%A9",
		"/é\xe9%E9#\xe9":            "http://site.test/%C3%A9%E9%E9",
		"//bücher.test/\x93\xfa":    "http://xn--bcher-kva.test/%93%FA",
		"http://b\xfccher.test/the": "",
	} {
		reply := visit.Reply{Status: http.StatusFound, Header: http.Header{"Location": {location}}}
		if got, _ := reply.Target("http://site.test/", 0); got != want {
			t.Errorf("%q leads to %q, want %q", location, got, want)
		}
	}
}
