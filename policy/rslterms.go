package policy

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/heedbot/heedbot/policy/internal/extract"
)

// This file reads RSL's XML into rules. rsl.go says which of them apply to a page.

type rslElement struct {
	XMLName  xml.Name
	Attrs    []xml.Attr   `xml:",any,attr"`
	Text     string       `xml:",chardata"`
	Children []rslElement `xml:",any"`
}

func decodeRSL(text []byte) (root rslElement, ok bool) {
	d := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(text, nil)))
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // the terms are ASCII
	err := d.Decode(&root)
	return root, err == nil
}

func (e *rslElement) name() string { return fold(e.XMLName.Local) }

func (e *rslElement) attr(name string) string {
	for _, a := range e.Attrs {
		if fold(a.Name.Local) == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

// own yields the children of this name that are in e's namespace. An extension's element may refuse, but grants nothing.
func (e *rslElement) own(name string) iter.Seq[*rslElement] {
	return func(yield func(*rslElement) bool) {
		for i := range e.Children {
			child := &e.Children[i]
			if child.name() == name && child.XMLName.Space == e.XMLName.Space && !yield(child) {
				return
			}
		}
	}
}

// unreadable makes a licence that was named, and whose terms are unknown, refuse everything.
func (f *File) unreadable(why string) {
	f.problem = why + ", so it counts as a refusal"
	f.paths = []pathRule{{Refusal: "the licence " + why}}
}

func (f *File) parseRSL(text []byte) {
	root, ok := decodeRSL(text)
	switch {
	case !ok || root.name() != "rsl":
		f.unreadable("is not well-formed RSL")
		return
	case !slices.ContainsFunc(root.Children, func(e rslElement) bool { return e.name() == "content" }):
		f.unreadable("has no content element")
		return
	}
	f.paths = root.rules()
}

// rules returns those of an rsl element.
func (e *rslElement) rules() (rules []pathRule) {
	for _, child := range e.Children {
		for _, rule := range child.rulesOfChild() {
			rule.Silent = rule.Silent || rule.Refusal == "" && child.XMLName.Space != e.XMLName.Space
			rules = append(rules, rule)
		}
	}
	return rules
}

// rulesOfChild returns the rule of a content element, and one for each of its alternates.
func (e *rslElement) rulesOfChild() []pathRule {
	if e.name() != "content" {
		// Terms outside any content element can refuse, but not permit.
		if refusal := e.refusal(); refusal != "" {
			return []pathRule{{Pattern: e.attr("url"), Refusal: printable("<" + e.name() + "> " + refusal)}}
		}
		return nil
	}
	rule := e.entry()
	rules := []pathRule{rule}
	for alternate := range e.own("alternate") {
		rule.Pattern = cmp.Or(strings.TrimSpace(alternate.Text), alternate.attr("url"), alternate.attr("href"))
		if rule.Pattern != "" {
			rules = append(rules, rule)
		}
	}
	return rules
}

// entry returns the rule that a content element makes.
func (e *rslElement) entry() pathRule {
	rule := pathRule{Pattern: e.attr("url"), Silent: true}
	refusal := "has no licence"
	for licence := range e.own("license") {
		refusal = ""
		for permits := range licence.own("permits") {
			if slices.ContainsFunc(permits.Attrs, isUsageType) && permits.listsTraining() {
				rule.Silent = false
			}
		}
		for payment := range licence.own("payment") {
			if fold(payment.attr("type")) == "attribution" {
				rule.Attribution = true
				rule.License = cmp.Or(rule.License, payment.standard())
			}
		}
	}
	refusal = cmp.Or(e.refusal(), refusal)
	if refusal != "" {
		return pathRule{Pattern: rule.Pattern, Refusal: printable(`<content url="` + rule.Pattern + `"> ` + refusal)}
	}
	return rule
}

func isUsageType(a xml.Attr) bool {
	return a.Name == xml.Name{Local: "type"} && fold(a.Value) == "usage"
}

// standard returns the SPDX id or the URL of the licence that a payment element names, or "".
func (e *rslElement) standard() string {
	for _, name := range []string{"standard", "custom"} {
		for child := range e.own(name) {
			text := strings.TrimSpace(child.Text)
			if len(text) > maxLicenceURL {
				continue
			}
			url, _ := ResolveURL("", text)
			if licence := cmp.Or(extract.SPDX(text), url); licence != "" {
				return licence
			}
		}
	}
	return ""
}

// trainingUsages are the tokens that include training.
var trainingUsages = []string{"ai-train", "ai-all", "all"}

// listsTraining reads whole tokens, so that an extension's, such as partner:all, permits nothing.
func (e *rslElement) listsTraining() bool {
	tokens := strings.FieldsFunc(fold(e.Text), func(r rune) bool { return unicode.IsSpace(r) || r == ',' })
	return slices.ContainsFunc(tokens, func(token string) bool { return slices.Contains(trainingUsages, token) })
}

// prohibitedUsage reads a prohibition generously. It has the words of RSL 0.9 too.
var prohibitedUsage = regexp.MustCompile(`(?i)(?:^|[^a-z-])(ai[-_ ]?(?:train(?:ing)?|all)|train[-_](?:gen)?ai|all)(?:$|[^a-z-])`)

// refusal cites the first term, in or under e, that stands between us and training.
func (e *rslElement) refusal() string {
	kind := fold(e.attr("type"))
	switch name := e.name(); {
	case e.attr("server") != "" || fold(e.attr("encrypted")) == "true":
		return "needs a licence server"
	case name == "reporting":
		return "needs reporting"
	case (name == "permits" || name == "prohibits") && (strings.HasPrefix(kind, "user") || strings.HasPrefix(kind, "geo")):
		return "has a " + kind + " condition"
	case name == "prohibits":
		if m := prohibitedUsage.FindStringSubmatch(e.Text); m != nil {
			return "prohibits " + m[1]
		}
	case name == "permits" && !e.listsTraining():
		return "does not permit ai-train"
	case name == "payment" && kind != "free" && kind != "attribution":
		return "needs payment"
	}
	for i := range e.Children {
		if refusal := e.Children[i].refusal(); refusal != "" {
			return refusal
		}
	}
	return ""
}

// Terms are what an RSL licence says of one page. The zero value says nothing.
type Terms struct {
	// Refusal cites the term that keeps us from training on it, if any.
	Refusal string `json:"refusal,omitempty"`
	// License is the SPDX id or URL of a licence that asks for attribution, if any.
	License string `json:"license,omitempty"`
}

// ItemTerms reads the RSL elements of one item of the feed at feedURL. The terms bind the item whatever URL
// they name, and refuse if they cannot be read. It also returns the URLs that they name, which they bind too.
func ItemTerms(feedURL, elements string) (terms Terms, urls []string) {
	item, ok := decodeRSL([]byte("<item>" + elements + "</item>"))
	if !ok {
		return Terms{Refusal: "the item's licence is not well-formed RSL"}, nil
	}
	var rules []pathRule
	for _, e := range item.Children {
		if e.name() == "rsl" {
			rules = append(rules, e.rules()...)
		} else {
			rules = append(rules, e.rulesOfChild()...)
		}
	}
	for _, rule := range rules {
		terms = terms.and(rule.terms(feedURL))
		if url, err := ResolveURL(feedURL, rule.Pattern); err == nil && rule.Pattern != "" && len(urls) < maxItemURLs {
			urls = append(urls, url)
		}
	}
	return terms, urls
}

const maxItemURLs = 16

// terms returns what a rule says. A licence that asks for attribution and names no standard is known by its own URL.
func (r pathRule) terms(licenceURL string) Terms {
	if r.Attribution {
		return Terms{License: cmp.Or(r.License, licenceURL)}
	}
	return Terms{Refusal: r.Refusal}
}

// and returns the terms of a page that is under both.
func (t Terms) and(other Terms) Terms {
	return Terms{Refusal: cmp.Or(t.Refusal, other.Refusal), License: cmp.Or(t.License, other.License)}
}
