package visit

import (
	"net/http"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// maxValidator bounds what a server can have us keep and send back.
const maxValidator = 256

func validators(header http.Header) (v storage.Validators) {
	if tag := header.Get("ETag"); len(tag) <= maxValidator {
		v.ETag = tag
	}
	modified := header.Get("Last-Modified")
	if _, err := http.ParseTime(modified); err == nil {
		v.LastModified = modified
	}
	return v
}

// Conditions returns the headers that ask whether a task's stored page has
// changed, or nil if its body is needed whatever the answer.
func Conditions(t *storage.Task, rules Rules) http.Header {
	if !IsStored(t.Prior) || t.Whole || t.Prior.Validators == (storage.Validators{}) {
		return nil
	}
	// Under other rules, the same body may get another verdict.
	if t.Prior.Stamp != rules.Stamp(t.URL) {
		return nil
	}
	header := http.Header{}
	if t.Prior.ETag != "" {
		header.Set("If-None-Match", t.Prior.ETag)
	}
	if t.Prior.LastModified != "" {
		header.Set("If-Modified-Since", t.Prior.LastModified)
	}
	return header
}

// IsStored reports whether a decision, which may be nil, has a document.
func IsStored(p *storage.Page) bool { return p != nil && p.Outcome == storage.Stored }

// IsStoredPDF reports whether a decision, which may be nil, has the text of a PDF.
func IsStoredPDF(p *storage.Page) bool { return IsStored(p) && p.MediaType == "application/pdf" }

// RefusesPDF reports a PDF that is refused without a look at its body. No stamp covers what ai.txt says of PDFs alone.
func RefusesPDF(rules Rules, page policy.Page) bool {
	return page.IsPDF() && len(rules.Confirm(page).RefusedBy) > 0
}
