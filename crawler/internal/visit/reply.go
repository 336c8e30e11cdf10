package visit

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/heedbot/heedbot/policy"
)

// MaxHops is how many redirects a page or a site file follows.
const MaxHops = 5

// An Outcome is what one request came to.
type Outcome int

// The outcomes.
const (
	Answered  Outcome = iota // A whole response came, and it is neither an outage nor a wall.
	Excused                  // No try is spent: we stopped, or the fault is not the site's.
	Transient                // Another try may do better.
	Hopeless                 // Another try would end the same way.
	Walled                   // A login, payment or bot wall answered.
)

// A Reply is what came back for a request.
type Reply struct {
	Outcome Outcome
	// Problem explains any outcome but Answered. It never quotes the response.
	Problem string
	// Status is 0 if no headers came.
	Status int
	Header http.Header
	// Body is nil if it was not wanted, or did not arrive whole.
	Body []byte
}

// Redirects reports a status that sends the client to the Location header.
func (r *Reply) Redirects() bool {
	switch r.Status {
	case http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect:
		return true
	}
	return r.Permanent()
}

// Permanent reports a redirect that is for good.
func (r *Reply) Permanent() bool {
	return r.Status == http.StatusMovedPermanently || r.Status == http.StatusPermanentRedirect
}

// IsGone reports an answer that there is no such page.
func (r *Reply) IsGone() bool { return r.Status == http.StatusNotFound || r.Status == http.StatusGone }

// SetsCookie reports a Set-Cookie header.
func (r *Reply) SetsCookie() bool { return r.Header.Get("Set-Cookie") != "" }

// Target returns where a redirect leads, or else why it is not followed. Hops counts the redirects that led to from.
func (r *Reply) Target(from string, hops int) (target, problem string) {
	location := r.Header.Get("Location")
	target, err := policy.ResolveURL(from, location)
	switch {
	case err != nil || location == "":
		return "", "it redirects to no usable URL"
	case hops >= MaxHops:
		return "", fmt.Sprintf("more than %d redirects", MaxHops)
	}
	return target, ""
}

// IsOverloaded reports a status by which a server says that it cannot answer now.
func (r *Reply) IsOverloaded() bool {
	return r.Status/100 == 5 || r.Status == http.StatusTooManyRequests
}

// SiteFile returns the site file that a final reply gives, or nil if its rules stay unknown.
func (r *Reply) SiteFile(ref policy.FileRef) (file *policy.File) {
	switch {
	case r.Outcome == Answered:
		file, _ = policy.ParseFile(ref, r.Status, r.Body)
	case r.Outcome == Walled && !r.IsOverloaded():
		// Whatever its status, a wall is not the file.
		file, _ = policy.ParseFile(ref, http.StatusForbidden, nil)
	}
	return file
}

// StatusText puts a status in words, such as "HTTP 404 Not Found".
func StatusText(status int) string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))
}

// IsWhole reports a status that comes with the whole page.
func IsWhole(status int) bool {
	return status == http.StatusOK || status == http.StatusNonAuthoritativeInfo
}

// WantsBody reports whether a response's body could be stored, and so is worth downloading.
func WantsBody(status int, header http.Header) bool {
	return IsWhole(status) && policy.Storable(policy.ContentType(header))
}

// WantsPage is WantsBody for a page, which may be a PDF if those are taken.
func WantsPage(url string, status int, header http.Header, takesPDF bool) bool {
	return WantsBody(status, header) || takesPDF && IsWhole(status) && policy.Page{URL: url, Header: header}.IsPDF()
}
