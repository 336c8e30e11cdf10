package policy

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/heedbot/heedbot/policy/internal/directive"
	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/redact"
	"github.com/heedbot/heedbot/policy/internal/robots"
	"github.com/heedbot/heedbot/policy/internal/selector"
)

// Past these limits a site's pages are left out, since some rule would not be applied.
const (
	maxSelectors  = 500
	selectorSteps = 10_000_000 // for one page with its frames
)

var errCostlyRules = errors.New("the site's Element-robots rules are too many or too costly")

// An elementRule is one selector of an Element-robots line.
type elementRule struct {
	selector *selector.Selector
	written  string
	// attribute is "rel" or "rev" for a rule that presets it, at level 5.
	attribute string
	level     cascade
}

var (
	quotedValues = regexp.MustCompile(`^(.*?)\s*['"‘’“”]([^'"‘’“”\]]*)['"‘’“”]?\s*;?$`)
	bareValues   = regexp.MustCompile(`(?i)^(.*?)((?:[\s,]+(?:no\w+|none|ignore|skip|unapproved|untrusted))+)\s*(?:\s#.*)?$`)
	relKeyword   = regexp.MustCompile(`(?i)\s(rel|rev)\s*=?$`)
)

func (r *robotsRules) readElementRules(p *Policy) {
	r.eachLine(p.agent, func(line robots.Line, from source) {
		r.elementLines = append(append(r.elementLines, line.Value...), '\n')
		if before, _, found := strings.Cut(line.Value, " # "); found && !strings.ContainsAny(before, `'"`) {
			line.Value = before
		}
		m := quotedValues.FindStringSubmatch(line.Value)
		if m == nil {
			m = bareValues.FindStringSubmatch(line.Value)
			from.sloppy = true
		}
		if m == nil {
			r.warn(line, "skipped: write selectors and then values in quotes, as in div.menu 'noindex'")
			return
		}
		list := m[1]
		rule := elementRule{}
		if keyword := relKeyword.FindStringSubmatch(list); keyword != nil {
			list = strings.TrimSuffix(list, keyword[0])
			rule.attribute = fold(keyword[1])
		}
		rule.level.add(p, from, parseValues(m[2])...)
		if rule.attribute != "" {
			rule.level = cascade{follow: rule.level[follow]} // the text of a link stays
		}
		if rule.level == (cascade{}) {
			return
		}
		for _, text := range selector.Split(list) {
			if len(r.elementRules) == maxSelectors || len(text) > selector.MaxLength {
				r.warn(line, "more than 500 selectors, or one over 1,000 bytes: the site's pages are left out")
				r.tooCostly = true
				return
			}
			var err error
			rule.selector, err = selector.Compile(text)
			if err != nil {
				r.warn(line, "a selector is skipped: "+err.Error())
				continue
			}
			rule.written = text
			r.elementRules = append(r.elementRules, rule)
		}
	}, robots.ElementRobots)
}

// classValues returns the directives in a class such as robots-index-follow, if it is one for us.
func (p *Policy) classValues(class string) (values []directive.Value) {
	for _, agent := range []string{"robots", p.agent} {
		if n := len(agent); len(class) <= n+1 || class[n] != '-' || !strings.EqualFold(class[:n], agent) {
			continue
		}
		for name := range strings.SplitSeq(strings.ReplaceAll(fold(class[len(agent):]), "-no-", "-no")[1:], "-") {
			if !isDirective(name) {
				return nil
			}
			values = append(values, directive.Value{Name: name})
		}
		break
	}
	return values
}

// mayAddress reports whether classes hold "robots-" or our name and a hyphen. Few do, and this is quick to tell.
func (p *Policy) mayAddress(classes string) bool {
	for at := range len(classes) {
		if classes[at] == '-' && (endsInWord(classes[:at], "robots") || endsInWord(classes[:at], p.agent)) {
			return true
		}
	}
	return false
}

// endsInWord reports whether s ends in a word, in any case.
func endsInWord(s, word string) bool {
	start := len(s) - len(word)
	return start >= 0 && s[start]|0x20 == word[0]|0x20 && strings.EqualFold(s[start:], word)
}

// classLevel returns what an element's classes say.
func (p *Policy) classLevel(element, classes string) (level cascade) {
	for class := range strings.FieldsSeq(classes) {
		if values := p.classValues(class); values != nil {
			level.add(p, source{where: "element", rule: "<" + element + ` class="` + class + `">`}, values...)
		}
	}
	return level
}

// wrapMark turns the rules that can be decided from a start tag alone into a mark. A mark is cut
// from the source, so it also covers text that the author wrote inside an element and the parser
// moved out of it. No nested rule can restore what a mark cuts.
func (w *elements) wrapMark() mark {
	alone := elements{policy: w.policy, budget: selectorSteps}
	for _, rule := range w.rules {
		if rule.selector.Local() {
			alone.rules = append(alone.rules, rule)
		} else if slices.ContainsFunc(rule.level[:], func(r *ruling) bool { return r != nil && !r.Restricts }) {
			alone.rules = nil // this permission might override the other rules
			break
		}
	}
	return mark{SignalDirectives, "", redact.Mark{On: func(t *markup.Token) bool {
		n := &html.Node{Type: html.ElementNode, DataAtom: t.Atom, Data: strings.ToLower(string(t.Name))}
		for _, a := range t.Attrs {
			n.Attr = append(n.Attr, html.Attribute{Key: strings.ToLower(string(a.Key)), Val: a.Value()})
		}
		level, _ := alone.levels(n)
		return level.withholds() != nil
	}}}
}
