package robots

import "strings"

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
)

// keys holds each spelling in lower case, without hyphens, underscores or spaces.
var keys = map[string]Key{
	"useragent":     UserAgent,
	"allow":         Allow,
	"disallow":      Disallow,
	"dissallow":     Disallow,
	"dissalow":      Disallow,
	"disalow":       Disallow,
	"diasllow":      Disallow,
	"disallaw":      Disallow,
	"dissallows":    Disallow,
	"disallows":     Disallow,
	"disallowed":    Disallow,
	"disalllow":     Disallow,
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
}

var keyPunctuation = strings.NewReplacer("-", "", "_", "", " ", "", "\t", "")

// lookupKey returns the Key that name spells, or 0.
func lookupKey(name string) Key {
	return keys[keyPunctuation.Replace(strings.ToLower(strings.TrimSpace(name)))]
}

// isRule reports whether the key ends a run of User-agent lines (RFC 9309 §2.2.4).
func (k Key) isRule() bool { return k == Allow || k == Disallow }
