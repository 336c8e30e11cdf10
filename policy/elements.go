package policy

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/directive"
	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/redact"
	"github.com/heedbot/heedbot/policy/internal/selector"
)

// elements is levels 4 and 5 of the cascade, laid over one page's tree. They
// refine the page and never lift its own restriction, so they start from nothing.
type elements struct {
	policy *Policy
	marks  []mark
	rules  []elementRule
	budget selector.Budget

	// least applies to the whole of a frame's document, and is nil in a page.
	least *standing
	// earlier is the tree as it was before the last step of flattening its shadow roots.
	earlier view

	links   []string     // that may be followed, as written
	erase   []*html.Node // whose text or attributes are withheld
	iframes []iframe     // that have a srcdoc
	reasons []Reason     // one for each part that is withheld
	// restores says that something brings text back inside such a part.
	restores bool

	// view keeps every node's standing, for an inspection or for the next step of flattening.
	view view
}

// lay applies the rules to a parsed document.
func (w *elements) lay(page *redact.Page) error {
	if page.Shadowed {
		if err := w.flatten(page.Root); err != nil {
			return err
		}
	}
	w.walk(page.Root, &standing{})
	if w.budget.Spent() {
		return errCostlyRules
	}
	return nil
}

func (w *elements) walk(n *html.Node, outer *standing) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		floor := cmp.Or(w.earlier.nodes[c], w.least)
		var st *standing
		if c.Type == html.ElementNode {
			st = w.enter(c, outer, floor)
			w.walk(c, st)
		} else {
			st = outer.atLeast(floor)
		}
		// Package redact removes what is inside a mark, and does not know of one in another view or document.
		cutElsewhere := floor != nil && floor.cut != nil
		if st.withheld || cutElsewhere {
			w.erase = append(w.erase, c)
		}
		if w.view.keeps() {
			w.view.nodes[c] = st
		}
	}
}

// enter returns what applies inside an element, and notes the reason if a part to withhold begins there.
func (w *elements) enter(n *html.Node, outer, floor *standing) *standing {
	level, preset := w.levels(n)
	cut, whole := redact.MarkOn(n, len(w.marks))
	// The content of these is written elsewhere, so it is enough that their tag is in a cut.
	whole = whole || cut >= 0 && (n.DataAtom == atom.Slot || n.DataAtom == atom.Iframe)
	st := outer
	if level != (cascade{}) || whole {
		st = &standing{cascade: outer.under(level), cut: outer.cut}
		if whole {
			st.cutBy(&w.marks[cut])
		}
		by := st.withholds()
		st.withheld = by != nil
		counted := outer.withheld || floor != nil && floor.withheld
		if st.withheld && !counted {
			w.reasons = append(w.reasons, by.Reason)
		}
		w.restores = w.restores || outer.withheld && !st.withheld
	}
	st = st.atLeast(floor)
	w.noteLinks(n, st, preset, cut)
	if n.DataAtom == atom.Iframe && n.Namespace == "" && markup.NodeAttr(n, "srcdoc") != "" {
		w.iframes = append(w.iframes, iframe{n, st})
	}
	return st
}

// noteLinks keeps an element's links that may be followed. Its tag is in the cut of that mark, or of none if -1.
func (w *elements) noteLinks(n *html.Node, st *standing, preset cascade, cut int) {
	link := markup.NodeLink(n)
	if link == "" {
		if (n.DataAtom == atom.Noscript || n.DataAtom == atom.Noframes) && w.follows(st) {
			w.fallbackLinks(n, st)
		}
		return
	}
	at := *st
	at.cascade = st.under(w.linkLevel(n, preset))
	if cut >= 0 && w.marks[cut].OptOut {
		at.cut = &w.marks[cut]
	}
	at = *at.atLeast(w.earlier.links[n])
	if w.follows(&at) && !inTemplate(n) {
		w.links = append(w.links, link)
	}
	if w.view.keeps() {
		w.view.links[n] = new(at)
	}
}

func (w *elements) follows(st *standing) bool {
	return !st.restricts(follow) && (st.cut == nil || !st.cut.OptOut || w.policy.followExcluded)
}

func inTemplate(n *html.Node) bool {
	for ; n != nil; n = n.Parent {
		if n.DataAtom == atom.Template {
			return true
		}
	}
	return false
}

// levels returns what robots.txt and then its classes say of an element, and what robots.txt presets for its link.
func (w *elements) levels(n *html.Node) (level, preset cascade) {
	for i := range w.rules {
		rule := &w.rules[i]
		into := &level
		if !rule.selector.Match(n, &w.budget) {
			continue
		}
		if rule.attribute != "" {
			into = &preset
		}
		for a, r := range rule.level {
			if r != nil {
				into.contest(aspect(a), r)
			}
		}
	}
	if classes := markup.NodeAttr(n, "class"); strings.Contains(classes, "-") {
		level = level.under(w.policy.classLevel(markup.ElementName(n.DataAtom), classes))
	}
	return level, preset
}

// linkLevel returns level 5: rel and rev, over their preset.
func (w *elements) linkLevel(n *html.Node, preset cascade) cascade {
	var own cascade
	for _, a := range n.Attr {
		if a.Key != "rel" && a.Key != "rev" {
			continue
		}
		from := source{where: "attribute", rule: a.Key + `=""`, sloppy: true}
		if a.Key == "rel" && strings.TrimSpace(a.Val) == "" && preset.restricts(follow) {
			// With the preset gone, the link is as the elements around it say.
			return cascade{}
		}
		for name := range strings.FieldsFuncSeq(fold(a.Val), func(r rune) bool { return r == ',' || r == ';' || r <= ' ' }) {
			name = strings.Replace(name, "no-", "no", 1)
			if isDirective(name) && name != "none" {
				from.rule = a.Key + `="` + name + `"`
				own.add(w.policy, from, directive.Value{Name: name})
			}
		}
	}
	return preset.under(cascade{follow: own[follow]})
}

// fallbackLinks finds the links meant for readers like us, which the parser left as text.
func (w *elements) fallbackLinks(n *html.Node, st *standing) {
	if n.FirstChild == nil || n.FirstChild.Type != html.TextNode || !strings.Contains(strings.ToLower(n.FirstChild.Data), "href") {
		return
	}
	fallback, err := html.ParseFragmentWithOptions(strings.NewReader(n.FirstChild.Data), &html.Node{Type: html.ElementNode, DataAtom: atom.Div, Data: "div"}, html.ParseOptionEnableScripting(false))
	if err != nil {
		return
	}
	root := &html.Node{Type: html.ElementNode, DataAtom: atom.Div, Data: "div", Parent: n}
	for _, c := range fallback {
		if c.DataAtom != atom.Meta { // a refresh here leads only to a plea for scripts
			root.AppendChild(c)
		}
	}
	inner := elements{policy: w.policy, marks: w.marks, rules: w.rules, budget: w.budget, least: w.least}
	inner.walk(root, st)
	// This text has not been mended, so a link in it may have lost a quote.
	sound := slices.DeleteFunc(inner.links, func(link string) bool { return markup.HoldsMarkup([]byte(link)) })
	w.links = append(w.links, sound...)
	w.budget = inner.budget
}
