package policy

import (
	"slices"
	"strings"
	"unicode"
)

// A Verdict says what may be done with a URL or a page, and why not.
type Verdict struct {
	Fetch  bool // the URL may be requested
	Store  bool // the page may be kept
	Follow bool // the page's links may be followed

	// Reasons lists what restricts the page, and is empty for an unrestricted one.
	// A page that only lost some elements has reasons and is still stored.
	Reasons []Reason
	// RefusedBy lists the signals that keep the page out. A reason that only stops its links is not among them.
	RefusedBy []Signal
	// Skipped says why a page that no signal refuses is still not stored, such as "no text".
	Skipped string
	// NoText says that the page was skipped because it gave no text, although it could be read.
	NoText bool
	// Unread says what more could be read of a page that nothing refuses. It is empty if there is no more.
	Unread Unread
	// Needs lists licences that the page names. Bring them, and judge it again.
	Needs []FileRef
	// Licences are the URLs of the RSL files that robots.txt or the page names.
	Licences []string
	// Links are the distinct absolute URLs that may be followed.
	Links []string
	// Warnings tell of doubtful input that did not change the outcome.
	Warnings []string
	// Confirmable says that a later 304 for the page can go to [Site.Confirm].
	Confirmable bool
	// Permitted holds the document when Judge sets Store, and is zero otherwise.
	Permitted Permitted
}

// Unread names what [Site.Judge] has left unread, and could read if asked.
type Unread string

// The kinds of Unread. A page with either of the last two may be given a [Rendering], and no other page may.
const (
	UnreadPDF        Unread = "pdf"         // The body is a PDF: see [Site.ReadingPDF].
	UnreadScriptOnly Unread = "script-only" // The page has a script, and almost no text.
	UnreadScripts    Unread = "scripts"     // Scripts may add to the page's text.
)

// MayRender reports whether the page may be given to a browser.
func (u Unread) MayRender() bool { return u == UnreadScriptOnly || u == UnreadScripts }

// Refusals returns the reasons without those whose signal only restricts the page.
func (v Verdict) Refusals() []Reason {
	onlyRestricts := func(r Reason) bool { return !slices.Contains(v.RefusedBy, r.Signal) }
	return slices.DeleteFunc(slices.Clone(v.Reasons), onlyRestricts)
}

// A Reason is one publisher's rule that restricts a page. It never quotes page text.
type Reason struct {
	Signal Signal `json:"signal"`
	Where  string `json:"where"` // a robots.txt line, a header or an element
	Rule   string `json:"rule"`
}

const (
	maxReasons   = 32  // in one verdict
	maxRuleRunes = 200 // in one reason
)

// refuse keeps the page out, for this reason.
func (v *Verdict) refuse(r Reason) {
	v.Store = false
	v.addReason(r)
	if !slices.Contains(v.RefusedBy, r.Signal) {
		v.RefusedBy = append(v.RefusedBy, r.Signal)
	}
}

// addReason records a reason once, in a form that is safe to print and store.
func (v *Verdict) addReason(r Reason) {
	r.Where = printable(r.Where)
	r.Rule = printable(r.Rule)
	if len(v.Reasons) < maxReasons && !slices.Contains(v.Reasons, r) {
		v.Reasons = append(v.Reasons, r)
	}
}

// printable bounds a publisher's words and makes them one line of valid UTF-8.
func printable(s string) string {
	var b strings.Builder
	n := 0
	for _, r := range s {
		n++
		if n > maxRuleRunes {
			return b.String() + "…"
		}
		if !unicode.IsPrint(r) {
			r = ' '
		}
		b.WriteRune(r)
	}
	return b.String()
}
