package policy

import (
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/directive"
	"github.com/heedbot/heedbot/policy/internal/weburl"
)

// This file reads the refusals that concern only images. They count when images are written into the text.

// anyImage stands for the media type of an image, which is never fetched.
const anyImage = "image/*"

// imageRefusals returns the reasons for which none of a document's images is written. Nothing lifts them.
func (s *Site) imageRefusals(e *evidence) (reasons []Reason) {
	p := s.policy
	if !p.images {
		return nil
	}
	add := func(from source, values []directive.Value) {
		for _, v := range values {
			if signal, refuses := p.refusesImages(v); refuses && p.heeds(signal) {
				reasons = append(reasons, Reason{signal, from.where, from.rule})
			}
		}
	}
	if s.robots != nil {
		for _, rule := range s.robots.pageRules {
			if rule.path.Match(target(e.url)) {
				add(rule.from, rule.values)
			}
		}
	}
	for _, l := range s.listings {
		add(l.source(), parseImageValues(l.Action))
	}
	for _, line := range e.headerValues("X-Robots-Tag") {
		add(source{where: "header", rule: "X-Robots-Tag: " + line}, parseImageValues(line))
	}
	for _, m := range e.metas {
		if values := p.imageValuesIn(m); len(values) > 0 {
			add(source{where: "meta", rule: m.cite()}, values)
		}
	}
	return reasons
}

var imageWords = []string{"noimageai", "noimageindex"}

func parseImageValues(list string) []directive.Value {
	return directive.Parse(list, func(name string) bool {
		return isDirective(name) || slices.Contains(imageWords, joiners.Replace(name))
	})
}

// imageValuesIn returns a meta tag's values, each with the agent that it is for.
func (p *Policy) imageValuesIn(m meta) []directive.Value {
	switch {
	case joiners.Replace(m.name) == "noimageai":
		return []directive.Value{{Name: m.name, Arg: fold(m.content)}}
	case !p.addressesCrawler(m):
		return nil
	}
	values := parseImageValues(m.content)
	for i, v := range values {
		if v.Agent == "" && !p.isRobotsMeta(m) {
			values[i].Agent = m.name
		}
	}
	return values
}

// refusesImages reports whether a value keeps images out, and under which signal.
func (p *Policy) refusesImages(v directive.Value) (Signal, bool) {
	name := joiners.Replace(v.Name)
	forUs := v.Agent == "" || v.Agent == p.agent
	switch {
	case name == "noimageai": // like noai, whichever agent it is addressed to
		return SignalNoAI, v.Arg != "false"
	case name == "noimageindex" && forUs:
		return SignalDirectives, true
	case name == "noimageindex":
		return SignalAICrawlers, p.isTrainingCrawler(v.Agent)
	}
	return SignalNoSnippet, forUs && name == "maximagepreview" && v.Arg == "none"
}

// permitsImage reports whether the site's files leave an image on one of its pages free for training.
// The rules of another host are not known, but those of ai.txt are about kinds of file, wherever they are kept.
func (s *Site) permitsImage(page, image string) bool {
	if s.policy.heeds(SignalAITxt) && len(s.aiTxtFor(image, anyImage)) > 0 {
		return false
	}
	if authorityOf(image) != authorityOf(page) {
		return len(s.denied(image)) == 0
	}
	unlisted := *s
	unlisted.listings = nil // they speak of the page
	return unlisted.access(image).Fetch && unlisted.presets(image).withholds() == nil
}

// authorityOf returns a URL's host and port. Old pages still name their own images by http.
func authorityOf(url string) string {
	origin, _ := weburl.Split(url)
	_, authority, _ := strings.Cut(origin, "://")
	return authority
}
