package policy

import "time"

// A Document is the permitted part of a page. Its strings are valid UTF-8.
type Document struct {
	URL              string
	Text             string
	Title            string
	Description      string
	Canonical        string    // the page's rel=canonical, or empty
	Parent           string    // the page above it, if a sitemap says
	Language         string    // as a sitemap gives it
	Hreflang         string    // the languages for which its hreflang links name the page itself, as in "da,nb"
	License          string    // an SPDX id, else the licence's URL, or empty
	Flag             string    // why the text is likely junk: listing, redirect, needs-script, soft-404, wall; or empty
	Expires          time.Time // its unavailable_after date, or zero
	RobotsSHA256     string    // of the robots.txt in force
	ExcludedElements int       // how many parts the publisher's marks removed
	Time             time.Time // of the fetch
	MediaType        string    // what the body was read as; empty in a document that the first release stored
	Rendered         bool      // the text is what a browser showed
}

// Permitted is a sealed Document, and proof that its publisher allows it.
// Only [Site.Judge] makes one. It has no unmarshaller, and cannot be changed.
type Permitted struct {
	document *Document
	withheld *withheld
	// imagesRefusedBy is the signal by which the page keeps its images out of the text, if it does.
	imagesRefusedBy Signal
}

// Document returns a copy of the document, or false for the zero Permitted.
func (p Permitted) Document() (Document, bool) {
	if p.document == nil {
		return Document{}, false
	}
	return *p.document, true
}
