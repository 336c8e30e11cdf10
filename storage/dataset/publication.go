package dataset

import (
	"fmt"
	"net/url"
)

// A Publication says what only a dataset's maker knows. Croissant requires all three,
// so croissant.json says as much as the crawl does in place of one that is empty.
type Publication struct {
	// License is the name or the URL of the licence of the collection. Each page keeps its own.
	License string
	// URL is where the dataset will be published.
	URL string
	// Creator is the name of the organisation or person that made it.
	Creator string
}

func (p Publication) validate() error {
	if p.URL != "" && !isWebURL(p.URL) {
		return fmt.Errorf("the dataset's URL %q is not a web address; write it like https://example.org/our-dataset", p.URL)
	}
	return nil
}

func isWebURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}
