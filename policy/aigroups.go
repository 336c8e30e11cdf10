package policy

import (
	"slices"

	"github.com/heedbot/heedbot/policy/internal/robots"
)

// aiGroups is what a robots.txt or an ai.txt says to training crawlers.
type aiGroups struct {
	groups []aiGroup
	// invitations are the paths that the file opens to us by name.
	invitations []robots.Pattern
}

type aiGroup struct {
	crawler     string
	lines       []robots.Line
	rules       *robots.Rules
	preferences preferences
}

var aiGroupKeys = []robots.Key{
	robots.Allow, robots.Disallow, robots.ContentUsage, robots.ContentSignal, robots.DisallowAITraining, robots.AllowAITraining,
}

func readAIGroups(file *robots.File, p *Policy, compile func([]robots.Line) *robots.Rules) (a aiGroups) {
	for _, crawler := range p.aiCrawlers {
		if file.Names(crawler) {
			a.add(crawler, file.Named(crawler, aiGroupKeys...), compile)
		}
	}
	if file.Names(bingbot) {
		a.add(bingbot, file.Named(bingbot, aiTrainingRules.keys...), compile)
	}
	for _, line := range file.Named(p.agent, robots.Allow, robots.Disallow) {
		allows := (line.Key == robots.Allow) == (line.Value != "") // an empty Disallow allows all
		if allows && !line.Misspelt && !line.Guessed {
			a.invitations = append(a.invitations, robots.Compile(line.Value))
		}
	}
	return a
}

func (a *aiGroups) add(crawler string, lines []robots.Line, compile func([]robots.Line) *robots.Rules) {
	// Most sites name all the training crawlers in one group, which is compiled only once.
	sameLine := func(a, b robots.Line) bool { return a.Number == b.Number }
	if len(lines) == 0 || slices.ContainsFunc(a.groups, func(g aiGroup) bool { return slices.EqualFunc(g.lines, lines, sameLine) }) {
		return
	}
	group := aiGroup{crawler: crawler, lines: lines, rules: compile(lines)}
	for _, kind := range preferenceKinds {
		ofKind := slices.DeleteFunc(slices.Clone(lines), func(l robots.Line) bool { return !slices.Contains(kind.keys, l.Key) })
		group.preferences.add(kind, ofKind, true, false)
	}
	a.groups = append(a.groups, group)
}

func (a aiGroups) invite(path string) bool {
	return slices.ContainsFunc(a.invitations, func(p robots.Pattern) bool { return p.Match(path) })
}

func (a aiGroups) size() int {
	size := perRule * len(a.invitations)
	for _, group := range a.groups {
		size += group.rules.Size() + perRule*len(group.preferences)
	}
	return size
}

// refuses returns the line that keeps the group's crawler from a path, or from training on it.
func (g aiGroup) refuses(path string) (robots.Line, bool) {
	if line, ok := g.rules.Forbids(path); ok {
		return line, true
	}
	return g.preferences.forbids(path)
}

func (g aiGroup) reason(file FileKind, line robots.Line) Reason {
	reason := lineReason(SignalAICrawlers, file, line)
	reason.Rule += " (for " + g.crawler + ")"
	return reason
}
