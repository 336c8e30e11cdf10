package main

import (
	"cmp"
	"strings"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

// parseName reads a host or URL prefix as an operator writes it. The first result is what was written.
// A second follows if the URL has parameters that the crawl dropped, as one from a mail does.
func parseName(written string) ([]storage.Takedown, error) {
	name, err := storage.ParseTakedown(written)
	if err != nil {
		return nil, err
	}
	url := "http://" + string(name)
	clean := crawler.CleanURL(url)
	if clean == url || strings.HasSuffix(clean, "/") {
		return []storage.Takedown{name}, nil
	}
	cleanName, err := storage.ParseTakedown(clean)
	return []storage.Takedown{name, cleanName}, err
}

// A routeName is a URL that was written with a route.
type routeName struct {
	url string
	// document has the spellings of the URL without it.
	document []storage.Takedown
}

// takedowns returns the route alone if the crawl has rendered its document, since that may be a whole site.
// Otherwise the route is only a fragment of the page that is meant.
func (n routeName) takedowns(folders []folder) ([]storage.Takedown, error) {
	document, _, _ := strings.Cut(n.url, "#")
	for _, f := range folders {
		route, routeErr := f.Lookup(n.url)
		page, pageErr := f.Lookup(document)
		if err := cmp.Or(routeErr, pageErr); err != nil {
			return nil, err
		}
		if isKnown(route) || page.Page != nil && page.Page.Rendered {
			return []storage.Takedown{storage.TakedownOf(n.url)}, nil
		}
	}
	return n.document, nil
}
