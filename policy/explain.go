package policy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/robots"
)

// A Rule is a line of robots.txt that binds the agent, with what it does in plain words.
type Rule struct {
	Reason
	Effect string `json:"effect"`
}

// Rules returns what robots.txt means for the agent, in the order of the file.
func (s *Site) Rules() (rules []Rule) {
	if s.robots == nil {
		return nil
	}
	x := explanation{policy: s.policy, rules: map[linePlace]Rule{}}
	x.access(s.robots)
	x.optOuts(s.robots)
	x.aiCrawlers(s)
	x.others(s.robots)
	for _, place := range slices.SortedFunc(maps.Keys(x.rules), linePlace.compare) {
		rules = append(rules, x.rules[place])
	}
	return rules
}

// A linePlace tells apart the rules of a line that holds several.
type linePlace struct {
	number int
	text   string
}

func (a linePlace) compare(b linePlace) int {
	return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.text, b.text))
}

// An explanation holds the first effect that was found for each line.
type explanation struct {
	policy *Policy
	rules  map[linePlace]Rule
}

func (x *explanation) add(signal Signal, line robots.Line, effect string) {
	place := linePlace{line.Number, line.Text}
	if _, explained := x.rules[place]; !explained && x.policy.heeds(signal) {
		x.rules[place] = Rule{robotsReason(signal, line), effect}
	}
}

// addPaths explains Allow and Disallow lines.
func (x *explanation) addPaths(signal Signal, lines []robots.Line, why string) {
	for _, line := range lines {
		switch {
		case line.Key == robots.Disallow && line.Value != "":
			x.add(signal, line, "not fetched"+why)
		case line.Key == robots.Disallow, line.Key == robots.Allow:
			x.add(signal, line, "not barred by this group")
		}
	}
}

func (x *explanation) access(r *robotsRules) {
	agent := x.policy.agent
	file := r.file.robots
	if named := file.For(agent, robots.UserAgent); len(named) > 0 {
		x.add(SignalRobots, named[0], agent+" obeys this group")
	}
	x.addPaths(SignalRobots, file.For(agent, robots.Allow, robots.Disallow), "")
}

func (x *explanation) optOuts(r *robotsRules) {
	x.addPaths(SignalTrainingGroup, r.file.robots.Named(trainingAgent, robots.Allow, robots.Disallow), ", since it is barred to training")
	for _, p := range r.preferences {
		if p.refuses {
			x.add(p.kind.signal, p.line, "not fetched, since it may not be used for training")
		} else {
			x.add(p.kind.signal, p.line, "may be used, unless another signal refuses")
		}
	}
	for _, line := range r.file.robots.All(robots.License) {
		if slices.Contains(r.licences.all(), r.licenceURL(line)) {
			x.add(SignalRSL, line, "this licence is read, and may refuse")
		}
	}
}

func (x *explanation) aiCrawlers(s *Site) {
	for _, group := range s.robots.aiGroups.groups {
		refusal := func(line robots.Line, path string) {
			if s.invited(s.robots.origin + "/" + strings.TrimPrefix(path, "/")) {
				x.add(SignalAICrawlers, line, "binds "+group.crawler+", but "+x.policy.agent+" is let in by name")
			} else {
				x.add(SignalAICrawlers, line, "not fetched, since "+group.crawler+" may not train on it")
			}
		}
		for _, line := range group.lines {
			if line.Key == robots.Disallow && line.Value != "" {
				refusal(line, line.Value)
			}
		}
		for _, p := range group.preferences {
			if path, says := p.kind.read(p.line); says == refuses {
				refusal(p.line, path)
			}
		}
		x.addPaths(SignalAICrawlers, group.lines, "") // only the exceptions are left
	}
}

func (x *explanation) others(r *robotsRules) {
	agent := x.policy.agent
	file := r.file.robots
	for _, line := range file.For(agent, robots.CrawlDelay, robots.RequestRate, robots.VisitTime) {
		x.add(SignalRobots, line, "limits when requests are sent")
	}
	for _, line := range file.All(robots.CleanParam) {
		x.add(SignalRobots, line, "these parameters are dropped from URLs")
	}
	for _, line := range append(file.For(agent, robots.AgentSitemap), file.All(robots.Sitemap)...) {
		x.add(SignalRobots, line, "this sitemap is read, and speaks for the whole site")
	}
	r.eachLine(agent, func(line robots.Line, _ source) {
		x.add(SignalDirectives, line, "applies to these pages, unless a sitemap or the page says otherwise")
	}, pageRuleKeys...)
	r.eachLine(agent, func(line robots.Line, _ source) {
		x.add(SignalDirectives, line, "applies to these elements on every page")
	}, robots.ElementRobots)
}
