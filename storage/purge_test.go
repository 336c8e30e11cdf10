package storage

import (
	"os"
	"strings"
	"testing"
	"time"
)

const secretURL, secretTitle = "https://h0.test/secret", "The withdrawn title"

func withSecret(t *testing.T) *Store {
	s := filled(t, 300)
	ok(t, s.Update(func(tx *Tx) {
		tx.Store(Page{URL: secretURL}, permit(t, secretURL, "<title>"+secretTitle+"</title>text"))
	}))
	return s
}

func wantDocuments(t *testing.T, s *Store, want int) {
	t.Helper()
	got := 0
	for doc, err := range Documents(s) {
		ok(t, err)
		if doc.URL == secretURL {
			t.Error("the erased document is back")
		}
		got++
	}
	if got != want {
		t.Errorf("got %d documents, want %d", got, want)
	}
}

var forgetSecret = ForgetRequest{Takedowns: []Takedown{"h0.test/secret"}}

func TestTakedownCutShortIsHiddenAndFinishedLater(t *testing.T) {
	s := withSecret(t)
	ok(t, s.Update(func(tx *Tx) { tx.imposeTakedowns(forgetSecret.Takedowns) }))
	wantDocuments(t, s, 300)
	ok(t, s.Purge())
	if holds(t, s.db.dir, secretTitle) {
		t.Error("the text is still on disk")
	}
	// A page that was in flight is refused too.
	ok(t, s.Update(func(tx *Tx) {
		tx.Store(Page{URL: secretURL}, permit(t, secretURL, "<title>"+secretTitle+"</title>text"))
	}))
	if holds(t, s.db.dir, secretTitle) {
		t.Error("the text came back")
	}
}

func TestTextThatACrashLeftInTheTailIsErased(t *testing.T) {
	s := filled(t, 300)
	ok(t, s.Update(func(tx *Tx) { *tx.Run() = Run{First: noon} }))
	file, err := os.OpenFile(s.db.path, os.O_WRONLY|os.O_APPEND, 0)
	ok(t, err)
	_, err = file.WriteString(strings.Repeat("\x00", 1<<20) + secretTitle)
	ok(t, err)
	ok(t, file.Close())
	ok(t, s.Update(func(tx *Tx) { tx.Run().Recovered = noon.Add(time.Hour) }))
	ok(t, s.Purge())
	if holds(t, s.db.dir, secretTitle) {
		t.Error("the text is still on disk")
	}
	wantDocuments(t, s, 300)
}

func TestPurgeWaitsForAReaderOfTheErasedText(t *testing.T) {
	s := withSecret(t)
	ok(t, s.makeRoomToGrow())
	purged := make(chan error)
	ok(t, s.view(func(v *view) {
		record := readPage(v, urlKey(secretURL))
		ok(t, s.Update(func(tx *Tx) { tx.Decide(record.RefusedUnasked()) }))
		go func() { purged <- s.scrub() }()
		// Once the purge waits for its lock, no new reader gets one.
		for s.swap.TryRLock() {
			s.swap.RUnlock()
			time.Sleep(time.Millisecond)
		}
		if doc, _ := s.readDocument(v, record); doc.Title != secretTitle {
			t.Errorf("the reader got %+v", doc)
		}
	}))
	ok(t, <-purged)
	if holds(t, s.db.dir, secretTitle) {
		t.Error("the text is still on disk")
	}
}

func TestTakedownsAreExact(t *testing.T) {
	for written, test := range map[string]struct{ covers, spares string }{
		"Example.org":                  {"http://example.org/ https://example.org:8443/a", "http://notexample.org/ http://www.example.org/ http://example.org.uk/"},
		"*.example.org":                {"http://example.org/ http://a.b.example.org/", "http://notexample.org/"},
		"https://example.org/blog":     {"http://example.org/blog https://example.org/blog/a https://example.org/blog?p=1", "https://example.org/blogroll https://example.org/ https://example.org:81/blog"},
		"example.org/blog/":            {"https://example.org/blog/ https://example.org/blog/a", "https://example.org/blog"},
		"http://example.org/p?id=1":    {"http://example.org/p?id=1&x=2", "http://example.org/p?id=10 http://example.org/p"},
		"127.0.0.1:81":                 {"http://127.0.0.1:81/a", "http://127.0.0.1:82/a http://127.0.0.10:81/"},
		"bücher.example":               {"https://xn--bcher-kva.example/", ""},
		"a.org/%7eu/caf%c3%a8_%28b%29": {"http://a.org/~u/caf%C3%A8_(b) http://a.org/%7Eu/caf%c3%a8_%28b)/x", "http://a.org/~u%2Fcaf%C3%A8_(b)"},
		"::1":                          {"http://[::1]:81/", "http://[::2]/"},
		" https://example.org/é#top":   {"https://example.org/%C3%A9", "https://example.org/"},
	} {
		takedown, err := ParseTakedown(written)
		ok(t, err)
		for want, urls := range map[bool]string{true: test.covers, false: test.spares} {
			for url := range strings.FieldsSeq(urls) {
				if _, got := coveredBy(url, func(t Takedown) bool { return t == takedown }); got != want {
					t.Errorf("%s covers %s: %v", written, url, got)
				}
			}
		}
	}
	for _, written := range []string{"", " ", "*", "*.", "*.org", "org", "/", "/blog", "http://", "https:///a.org", ".", "a.org/*", "a.org b.org", "ftp://a.org", "me@a.org", "127.1", "a.org?x", "http:/a.org"} {
		if takedown, err := ParseTakedown(written); err == nil {
			t.Errorf("%q was read as %q", written, takedown)
		}
	}
}
