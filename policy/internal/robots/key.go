package robots

import (
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/spelling"
)

// Key is the kind of a line, whatever its spelling.
type Key uint8

// The keys that Parse keeps. Their numbers are never stored.
const (
	UserAgent Key = iota + 1
	Allow
	Disallow
	CrawlDelay
	RequestRate
	VisitTime
	CleanParam
	Sitemap
	AgentSitemap
	License
	ContentUsage
	ContentSignal
	PageRobots
	ElementRobots
	Noindex
	Nofollow
	Noarchive
	Nosnippet
	DisallowAITraining
	AllowAITraining
	Training     // of ai.txt
	TrainingDeny // of ai.txt
)

// keys holds each spelling in lower case, without hyphens, underscores or spaces.
var keys = map[string]Key{
	"useragent":     UserAgent,
	"allow":         Allow,
	"disallow":      Disallow,
	"crawldelay":    CrawlDelay,
	"requestrate":   RequestRate,
	"visittime":     VisitTime,
	"cleanparam":    CleanParam,
	"sitemap":       Sitemap,
	"agentsitemap":  AgentSitemap,
	"license":       License,
	"licence":       License,
	"contentusage":  ContentUsage,
	"contentsignal": ContentSignal,
	"pagerobots":    PageRobots,
	"elementrobots": ElementRobots,
	"noindex":       Noindex,
	"nofollow":      Nofollow,
	"noarchive":     Noarchive,
	"nosnippet":     Nosnippet,

	"disallowaitraining": DisallowAITraining,
	"allowaitraining":    AllowAITraining,
	"training":           Training,
	"aitraining":         Training,
	"trainingdeny":       TrainingDeny,
}

// farMisspellings of Disallow are more than one slip away, and common all the same.
var farMisspellings = []string{"dissalow", "diasllow", "dissallows", "disallowed"}

var keyPunctuation = strings.NewReplacer("-", "", "_", "", " ", "", "\t", "")

// lookupKey returns the Key that name spells or misspells, or 0.
func lookupKey(name string) (key Key, misspelt bool) {
	name = keyPunctuation.Replace(strings.ToLower(strings.TrimSpace(name)))
	key = keys[name]
	switch {
	case key != 0:
		return key, false
	case spelling.Near(name, "disallow") || slices.Contains(farMisspellings, name):
		return Disallow, true
	case spelling.Near(name, "useragent"):
		return UserAgent, true
	case spelling.Near(name, "disallowaitraining"):
		return DisallowAITraining, true
	}
	return 0, false
}

// isRule reports whether the key is one of RFC 9309's two rules.
func (k Key) isRule() bool { return k == Allow || k == Disallow }

// endsAgents reports whether the key ends a run of User-agent lines. RFC 9309 §2.2.4 names only its own
// rules. The others are rules by their drafts, and would else pass one crawler's permission on to another.
func (k Key) endsAgents() bool {
	switch k {
	case ContentUsage, ContentSignal, DisallowAITraining, AllowAITraining:
		return true
	}
	return k.isRule()
}
