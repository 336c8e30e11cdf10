package policy

import (
	"slices"

	"github.com/heedbot/heedbot/policy/internal/robots"
)

// trainingCrawlers collect text to train models. A site that bars them most
// likely means us too. Search and assistant agents are left out on purpose.
var trainingCrawlers = []string{
	"GPTBot", "ClaudeBot", "anthropic-ai", "CCBot", "Google-Extended", "Applebot-Extended", "Bytespider",
	"meta-externalagent", "FacebookBot", "AI2Bot", "Ai2Bot-Dolma", "cohere-training-data-crawler", "Diffbot", "PanguBot",
}

type aiGroup struct {
	crawler string
	lines   []robots.Line
	rules   *robots.Rules
}

func (r *robotsRules) readAICrawlers(p *Policy) {
	for _, crawler := range p.aiCrawlers {
		if !r.file.robots.Names(crawler) {
			continue
		}
		lines := r.file.robots.Named(crawler, robots.Allow, robots.Disallow)
		// Most sites name them all in one group.
		sameLine := func(a, b robots.Line) bool { return a.Number == b.Number }
		if !slices.ContainsFunc(r.aiGroups, func(g aiGroup) bool { return slices.EqualFunc(g.lines, lines, sameLine) }) {
			r.aiGroups = append(r.aiGroups, aiGroup{crawler, lines, r.rules(lines)})
		}
	}
	if len(r.aiGroups) == 0 {
		return
	}
	for _, line := range r.file.robots.Named(p.agent, robots.Allow, robots.Disallow) {
		if (line.Key == robots.Allow) == (line.Value != "") { // an empty Disallow allows all
			r.invitations = append(r.invitations, robots.Compile(line.Value))
		}
	}
}

func (s *Site) aiCrawlers(url string) (reasons []Reason) {
	const cited = 3
	if s.robots == nil {
		return nil
	}
	path := target(url)
	for _, group := range s.robots.aiGroups {
		if line, ok := group.rules.Forbids(path); ok && len(reasons) < cited {
			reason := robotsReason(SignalAICrawlers, line)
			reason.Rule += " (for " + group.crawler + ")"
			reasons = append(reasons, reason)
		}
	}
	if len(reasons) > 0 && slices.ContainsFunc(s.robots.invitations, func(p robots.Pattern) bool { return p.Match(path) }) {
		return nil
	}
	return reasons
}
