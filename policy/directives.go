package policy

import (
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/directive"
	"github.com/heedbot/heedbot/policy/internal/robots"
)

// This file builds the first three levels of the cascade: robots.txt, sitemap and page.

// A pageRule is a Page-robots line, or one of its short forms.
type pageRule struct {
	path   robots.Pattern
	from   source
	values []directive.Value
}

var pageRuleKeys = []robots.Key{robots.PageRobots, robots.Noindex, robots.Nofollow, robots.Noarchive, robots.Nosnippet}

var shortForms = map[robots.Key]string{
	robots.Noindex: "noindex", robots.Nofollow: "nofollow", robots.Noarchive: "noarchive", robots.Nosnippet: "nosnippet",
}

// lineSource cites a robots.txt line.
func lineSource(line robots.Line, sloppy bool) source {
	reason := robotsReason("", line)
	return source{where: reason.Where, rule: reason.Rule, sloppy: sloppy}
}

// eachLine calls visit for the agent's lines, and for those before any group, which are sloppy.
func (r *robotsRules) eachLine(agent string, visit func(robots.Line, source), keys ...robots.Key) {
	for _, line := range r.file.robots.Ungrouped(keys...) {
		visit(line, lineSource(line, true))
	}
	for _, line := range r.file.robots.For(agent, keys...) {
		visit(line, lineSource(line, line.Guessed))
	}
}

func (r *robotsRules) readPageRules(p *Policy) {
	r.eachLine(p.agent, func(line robots.Line, from source) {
		path := line.Value
		list := shortForms[line.Key]
		if line.Key == robots.PageRobots {
			path, list, _ = strings.Cut(strings.ReplaceAll(line.Value, "\t", " "), " ")
			if first := parseValues(path); !strings.Contains(path, "/") && len(first) > 0 && isDirective(first[0].Name) {
				path = "/"
				list = line.Value
				from.sloppy = true
			}
		}
		rule := pageRule{robots.Compile(withoutOwnHost(path, r.origin)), from, parseValues(list)}
		rule.from.weight = rule.path.Len()
		switch {
		case path == "": // like an empty Disallow
			return
		case len(rule.values) == 0:
			r.warn(line, "skipped: write a path and then values, as in /drafts/ noindex")
			return
		case !new(cascade).add(p, from, rule.values...):
			r.warn(line, badDate)
		}
		r.pageRules = append(r.pageRules, rule)
	}, pageRuleKeys...)
}

const badDate = "the date of unavailable_after cannot be read, and is skipped; write it as 2026-01-31"

// presets returns levels 1 and 2, which are known before the fetch.
func (s *Site) presets(url string) cascade {
	var site, listed cascade
	if s.robots != nil {
		path := target(url)
		for _, rule := range s.robots.pageRules {
			if rule.path.Match(path) {
				site.add(s.policy, rule.from, rule.values...)
			}
		}
	}
	for _, l := range s.listings {
		listed.add(s.policy, l.source(), parseValues(l.Action)...)
	}
	return site.overriddenBy(listed)
}

// pageCascade returns levels 1 to 3.
func (s *Site) pageCascade(url string, e *evidence) (c cascade, warnings []string) {
	return s.withPageLevel(s.presets(url), e)
}

// withPageLevel lays level 3 over the levels above it. Headers and meta tags are one level.
func (s *Site) withPageLevel(c cascade, e *evidence) (_ cascade, warnings []string) {
	var page cascade
	add := func(from source, values []directive.Value) {
		if !page.add(s.policy, from, values...) && len(warnings) == 0 {
			warnings = append(warnings, from.where+": "+badDate)
		}
	}
	for _, line := range e.headerValues("X-Robots-Tag") {
		add(source{where: "header", rule: "X-Robots-Tag: " + line}, s.valuesForAgent(line))
	}
	for _, m := range e.metas {
		if !s.policy.isRobotsMeta(m) {
			continue
		}
		from := source{where: "meta", rule: m.cite(), sloppy: m.sloppy}
		add(from, s.valuesForAgent(m.content))
		if m.content == "" && !m.sloppy {
			c = c.cleared(from)
		}
	}
	return c.overriddenBy(page), warnings
}

// valuesForAgent returns the values in a line that are addressed to us, or to everyone.
func (s *Site) valuesForAgent(line string) []directive.Value {
	return slices.DeleteFunc(parseValues(line), func(v directive.Value) bool { return v.Agent != "" && v.Agent != s.policy.agent })
}
