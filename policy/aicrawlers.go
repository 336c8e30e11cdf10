package policy

import (
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/directive"
)

// trainingCrawlers collect text to train models. A site that bars them most
// likely means us too. Search and assistant agents are left out on purpose.
var trainingCrawlers = []string{
	"GPTBot", "ClaudeBot", "anthropic-ai", "CCBot", "Google-Extended", "Applebot-Extended", "Bytespider",
	"meta-externalagent", "FacebookBot", "AI2Bot", "Ai2Bot-Dolma", "cohere-training-data-crawler", "Diffbot", "PanguBot",
	"Amazonbot", "Webzio-Extended", "omgili", "omgilibot", "DeepSeekBot", "TikTokSpider", "Timpibot", "Cotoyogi",
	"ICC-Crawler", "FriendlyCrawler", "ChatGLM-Spider", "MistralAI-Training",
}

// bingbot crawls both for search and for training. Of the rules for it, heedbot obeys
// only those that Microsoft reads as a refusal of training.
const bingbot = "bingbot"

// isTrainingCrawler reports whether the agent is a training crawler.
func (p *Policy) isTrainingCrawler(agent string) bool {
	return slices.ContainsFunc(p.aiCrawlers, func(crawler string) bool { return strings.EqualFold(crawler, agent) })
}

// aiCrawlers applies what robots.txt says to training crawlers.
func (s *Site) aiCrawlers(url string) (reasons []Reason) {
	const cited = 3
	if s.robots == nil {
		return nil
	}
	for _, group := range s.robots.aiGroups.groups {
		if line, ok := group.refuses(target(url)); ok && len(reasons) < cited {
			reasons = append(reasons, group.reason(FileRobots, line))
		}
	}
	if len(reasons) > 0 && s.invited(url) {
		return nil
	}
	return reasons
}

// invited reports whether robots.txt permits url to our agent by name. That outweighs what it says to other crawlers.
func (s *Site) invited(url string) bool {
	return s.robots != nil && (s.robots.aiGroups.invite(target(url)) || s.robots.preferences.invite(target(url)))
}

// aiCrawlersInResponse applies what X-Robots-Tag and meta tags say to training crawlers.
func (s *Site) aiCrawlersInResponse(e *evidence) (reasons []Reason) {
	for _, line := range e.headerValues("X-Robots-Tag") {
		if slices.ContainsFunc(parseValues(line), s.policy.barsTraining) {
			reasons = append(reasons, Reason{SignalAICrawlers, "header", "X-Robots-Tag: " + line})
		}
	}
	for _, m := range e.metas {
		if slices.ContainsFunc(s.policy.metaValues(m), s.policy.barsTraining) {
			reasons = append(reasons, Reason{SignalAICrawlers, "meta", m.cite()})
		}
	}
	if len(reasons) > 0 && (s.invited(e.url) || s.aiTxt.invites(e.url) || s.policy.invitedByResponse(e)) {
		return nil
	}
	return reasons
}

// barsTraining reports whether a value keeps another crawler from training on the page.
// Values for our own agent, or for everyone, are left to the cascade.
func (p *Policy) barsTraining(v directive.Value) bool {
	keepsNoCopy := v.Name == "noarchive" || v.Name == "nocache"
	switch v.Agent {
	case "", p.agent:
		return false
	case bingbot:
		if keepsNoCopy {
			return true
		}
	}
	return p.isTrainingCrawler(v.Agent) && (keepsNoCopy || v.Name == "noindex" || v.Name == "none")
}

// metaValues returns a meta tag's directives, each with the agent that it is for.
func (p *Policy) metaValues(m meta) []directive.Value {
	agent := m.name
	// A name may list several crawlers, with spaces between them.
	for name := range strings.FieldsSeq(m.name) {
		if p.isTrainingCrawler(name) || name == bingbot && !p.isTrainingCrawler(agent) {
			agent = name
		}
	}
	if !p.isRobotsMeta(m) && !p.isTrainingCrawler(agent) && agent != bingbot {
		return nil
	}
	values := parseValues(m.content)
	for i, v := range values {
		if v.Agent == "" && agent != "robots" && agent != "x-robots-tag" {
			values[i].Agent = agent
		}
	}
	return values
}

// invitedByResponse reports whether a header or a well-formed meta tag permits the page to our agent by name.
func (p *Policy) invitedByResponse(e *evidence) bool {
	invites := func(v directive.Value) bool {
		permits := v.Name == "index" || v.Name == "all" || v.Name == "archive"
		return permits && v.Agent == p.agent && v.Arg == ""
	}
	inHeader := func(line string) bool { return slices.ContainsFunc(parseValues(line), invites) }
	inMeta := func(m meta) bool { return !m.sloppy && slices.ContainsFunc(p.metaValues(m), invites) }
	return slices.ContainsFunc(e.headerValues("X-Robots-Tag"), inHeader) || slices.ContainsFunc(e.metas, inMeta)
}
