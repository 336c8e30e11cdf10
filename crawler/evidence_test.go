package crawler

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/storage"
)

// history has a line for each change, and then one for each of its files.
func (r *rig) history(url string) string {
	var b strings.Builder
	r.withStore(func(store *storage.Store) {
		changes, err := store.History(url)
		r.ok(err)
		for _, c := range changes {
			fmt.Fprintln(&b, c.Outcome)
			for _, file := range c.Evidence {
				fmt.Fprintln(&b, strings.TrimSpace(fmt.Sprintf("%s %d %q %s", strings.TrimPrefix(file.URL, "http://a.test"), file.Status, file.Rules, file.Note)))
			}
		}
	})
	return b.String()
}

func TestEvidenceSaysWhatCouldNotBeRead(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.serve("http://a.test/", page("first"), page("second"))
		r.serve("http://a.test/ai.txt", answer{status: 200, body: "User-Agent: *\nDisallow: *.jpg"}, answer{status: 500})
		r.serve("http://a.test/.well-known/tdmrep.json", answer{status: 503})
		r.seed(within(ScopePage), "http://a.test/")
		r.crawl()
		time.Sleep(week)
		r.crawl()
		equal(r, "the history", r.history("http://a.test/"), `stored
/robots.txt 404 []
/.well-known/tdmrep.json 503 [] could not be read (HTTP 503 Service Unavailable), so no rule was taken from it
/ai.txt 200 ["1: User-Agent: *" "2: Disallow: *.jpg"]
stored
/robots.txt 404 []
/.well-known/tdmrep.json 503 [] could not be read (HTTP 503 Service Unavailable), so no rule was taken from it
/ai.txt 500 ["1: User-Agent: *" "2: Disallow: *.jpg"] could not be read (HTTP 500 Internal Server Error), so its last version stayed in force
`)
	})
}
