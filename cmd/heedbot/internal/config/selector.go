package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/token"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

var selectors = fatal(listOf(checked(func(s string) error {
	_, err := policy.NewSelection([]string{s}, nil)
	return err
})))

// idStart matches a comment that begins as the name in an ID selector does.
var idStart = regexp.MustCompile(`^[\pL_][\pL\pN_-]*`)

// checkIDSelectors refuses "drop: #sidebar", which YAML reads as a comment after a blank key.
func (y *yamlFile) checkIDSelectors(tokens token.Tokens) error {
	inSelectors := false
	for _, t := range tokens {
		if t.Type == token.MappingValueType && t.Prev != nil {
			inSelectors = t.Prev.Value == "keep" || t.Prev.Value == "drop"
		}
		if !inSelectors || !interruptsValue(t) {
			continue
		}
		if id := idStart.FindString(t.Value); id != "" {
			return asFatal(y.at(t).errorf("YAML reads %s as a comment; put the selector in quotes, or a space after a comment's #", quote("#"+id)))
		}
	}
	return nil
}

// interruptsValue reports a comment that starts where its line's value could go on.
func interruptsValue(t *token.Token) bool {
	if t.Type != token.CommentType || t.Prev == nil || t.Prev.Position.Line != t.Position.Line {
		return false
	}
	closers := []token.Type{token.SingleQuoteType, token.DoubleQuoteType, token.SequenceEndType, token.MappingEndType}
	return !slices.Contains(closers, t.Prev.Type)
}

// Selection returns the selectors that a crawl would use for a URL, which are those of the nearest seed that covers it.
// For any other URL, they are those that all seeds agree on, or else the ones under extract.
func (c *Config) Selection(url string) *policy.Selection {
	reach := c.reachOf(url)
	selection, _ := policy.NewSelection(reach.Keep, reach.Drop) // Each selector was checked when it was read.
	return selection
}

// SelectionAfterRedirects is Selection for the URL that another has led to.
// Unless a seed covers it, it stays with the seed of the URL that was asked for.
func (c *Config) SelectionAfterRedirects(asked, final string) *policy.Selection {
	if nearestSeed(c.Crawl.Seeds, final) == nil {
		return c.Selection(asked)
	}
	return c.Selection(final)
}

// Render says whether the page at a canonical URL is rendered: as the nearest seed has it, or else the crawl.
func (c *Config) Render(url string) crawler.Render {
	if seed := nearestSeed(c.Crawl.Seeds, url); seed != nil {
		return seed.Reach.Render
	}
	return c.render
}

func (c *Config) reachOf(url string) *crawler.Reach {
	if seed := nearestSeed(c.Crawl.Seeds, url); seed != nil {
		return seed.Reach
	}
	if selectAlike(c.Crawl.Seeds) {
		return c.Crawl.Seeds[0].Reach
	}
	return &crawler.Reach{Keep: c.Crawl.Keep, Drop: c.Crawl.Drop}
}

// nearestSeed returns the closest seed that covers a URL, or nil. A seed with scope any counts only on its own host.
func nearestSeed(seeds []crawler.Seed, url string) (nearest *crawler.Seed) {
	for i := range seeds {
		seed := &seeds[i]
		if seed.URL == url {
			return seed
		}
		onlyByLinks := seed.Reach.Scope == crawler.ScopeAny && storage.HostOf(seed.URL) != storage.HostOf(url)
		if onlyByLinks || !seed.Covers(url) {
			continue
		}
		if nearest == nil || sharedFolders(seed.URL, url) > sharedFolders(nearest.URL, url) {
			nearest = seed
		}
	}
	return nearest
}

// sharedFolders counts the leading parts, the host first, that two URLs have in common.
func sharedFolders(a, b string) (n int) {
	first, second := strings.Split(a, "/")[2:], strings.Split(b, "/")[2:]
	for n < min(len(first), len(second)) && first[n] == second[n] && first[n] != "" {
		n++
	}
	return n
}

func selectAlike(seeds []crawler.Seed) bool {
	differs := func(s crawler.Seed) bool {
		return !slices.Equal(s.Reach.Keep, seeds[0].Reach.Keep) || !slices.Equal(s.Reach.Drop, seeds[0].Reach.Drop)
	}
	return len(seeds) > 0 && !slices.ContainsFunc(seeds, differs)
}
