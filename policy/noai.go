package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/directive"
)

// Any meta tag may mention these words, but only one that addresses a crawler means them.
var crawlerName = regexp.MustCompile(`bots?\b|crawler|spider|slurp|yandex|bing|google$`)

// noAIRefusals finds noai, noml and ai-training:disallow, whichever agent they are addressed to.
func noAIRefusals(s *Site, e *evidence) (reasons []Reason) {
	for _, line := range e.headerValues("X-Robots-Tag") {
		if noAIToken(line) != "" {
			reasons = append(reasons, Reason{SignalNoAI, "header", "X-Robots-Tag: " + line})
		}
	}
	for _, m := range e.metas {
		content, name := m.content, m.name
		switch {
		case name == "noai" || name == "noml" || name == "ai-training":
			content = name + ":" + content
		case s.isRobotsMeta(m) || slices.ContainsFunc(s.policy.aiCrawlers, func(c string) bool { return strings.EqualFold(c, name) }):
		case len(name) > 32 || len(content) > 200 || !crawlerName.MatchString(name):
			continue
		}
		if token := noAIToken(content); token != "" {
			reasons = append(reasons, Reason{SignalNoAI, "meta", `<meta name="` + name + `" content="` + token + `">`})
		}
	}
	return reasons
}

func noAIToken(list string) string {
	for _, v := range directive.Parse(list, func(name string) bool { return name == "noai" || name == "noml" || isDirective(name) }) {
		switch {
		case (v.Name == "noai" || v.Name == "noml") && v.Arg != "false":
			return v.Name
		case v.Name == "ai-training" && isNo(v.Arg):
			return v.String()
		}
	}
	return ""
}

func isNo(value string) bool {
	return slices.Contains([]string{"n", "no", "false", "0", "?0", "disallow", "disallowed", "deny", "none"}, value)
}
