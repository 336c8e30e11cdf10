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
	for _, f := range folders {
		rendered, err := n.hasRoutesIn(f)
		if err != nil {
			return nil, err
		}
		if !rendered {
			continue
		}
		exact, err := f.Lookup(n.url)
		if isKnown(exact) {
			return []storage.Takedown{storage.TakedownOf(n.url)}, err
		}
		return []storage.Takedown{storage.TakedownOf(withoutAnchor(n.url))}, err
	}
	return n.document, nil
}

func (n routeName) hasRoutesIn(f folder) (bool, error) {
	document, _, _ := strings.Cut(n.url, "#")
	own, ownErr := f.Lookup(document)
	next, nextErr := f.PagesAfter(document + "#")
	hasRoutes := len(next) > 0 && strings.HasPrefix(next[0].URL, document+"#")
	return hasRoutes || own.Page != nil && own.Page.Rendered, cmp.Or(ownErr, nextErr)
}

// withoutAnchor drops the ?id= by which docsify names a heading after a route.
func withoutAnchor(url string) string {
	if at := strings.LastIndex(url, "?id="); at >= 0 && strings.Contains(url[:at], "#") {
		return url[:at]
	}
	return url
}
