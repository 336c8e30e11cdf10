package policy_test

import (
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/heedbot/heedbot/policy"
)

// get stands in for your crawler's HTTP client.
func get(url string) (status int, body []byte) {
	switch url {
	case "https://example.org/robots.txt":
		return http.StatusOK, []byte("User-agent: *\nContent-Signal: /members/ ai-train=no\n")
	case "https://example.org/tides":
		return http.StatusOK, []byte(`<p>Low water is at noon. <span mlnoindex>The code is 4711.</span></p>`)
	case "https://example.org/licence.xml":
		return http.StatusOK, []byte(`<rsl><content url="/"><license><prohibits type="usage">ai-train</prohibits></license></content></rsl>`)
	}
	return http.StatusNotFound, nil
}

// bring fetches and parses site files. Keep them for up to a day.
func bring(refs []policy.FileRef) (files []*policy.File) {
	for _, ref := range refs {
		status, body := get(ref.URL)
		file, err := policy.ParseFile(ref, status, body)
		if err != nil {
			log.Fatal(err) // the rules are unknown: try the site later
		}
		files = append(files, file)
	}
	return files
}

// Bring the files that a Site needs, ask before the fetch, and judge after it.
func Example() {
	rules, err := policy.New(policy.Options{Agent: "mybot"})
	if err != nil {
		log.Fatal(err)
	}
	var files []*policy.File
	site := rules.Site()
	for _, url := range []string{"https://example.org/tides", "https://example.org/members/map"} {
		for needs := site.Needs(url); len(needs) > 0; needs = site.Needs(url) {
			files = append(files, bring(needs)...)
			site = rules.Site(files...)
		}
		if verdict := site.Access(url); !verdict.Fetch {
			fmt.Println("not fetched:", verdict.Reasons[0].Rule)
			continue
		}
		_, body := get(url)
		verdict := site.Judge(policy.Page{URL: url, Header: http.Header{"Content-Type": {"text/html"}}, Body: body, Time: time.Now()})
		if doc, ok := verdict.Permitted.Document(); ok {
			fmt.Println("stored:", doc.Text)
		}
	}
	// Output:
	// stored: Low water is at noon.
	// not fetched: Content-Signal: /members/ ai-train=no
}

// A page may name a licence of its own. It is not stored until that has been read.
func ExampleSite_Judge() {
	rules, _ := policy.New(policy.Options{})
	page := policy.Page{
		URL:    "https://example.org/essay",
		Header: http.Header{"Link": {`</licence.xml>; rel="license"; type="application/rsl+xml"`}},
		Body:   []byte("<p>An essay.</p>"),
	}
	verdict := rules.Site().Judge(page)
	fmt.Println(verdict.Store, verdict.Needs)

	verdict = rules.Site(bring(verdict.Needs)...).Judge(page)
	fmt.Println(verdict.Store, verdict.Reasons[0].Rule)
	// Output:
	// false [{rsl https://example.org/licence.xml}]
	// false <content url="/"> prohibits ai-train
}
