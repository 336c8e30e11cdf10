package crawler

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// Scope says how far from its seed a crawl may go.
type Scope string

// The scopes, from narrowest to widest.
const (
	ScopePage   Scope = "page"   // the seed alone
	ScopePrefix Scope = "prefix" // the seed's folder and everything below it
	ScopeHost   Scope = "host"   // the seed's host name, on any scheme or port
	ScopeDomain Scope = "domain" // the seed's registrable domain and its subdomains
	ScopeAny    Scope = "any"    // wherever links lead
)

// Reach bounds what is crawled from one seed.
type Reach struct {
	Scope Scope
	// Include and Exclude are robots.txt-style path patterns, or regular expressions
	// after "re:". A URL must match one of Include, if there are any, and none of Exclude.
	Include, Exclude []string
	// Store has patterns too. If there are any, a page that matches none is read for its links only.
	Store []string
	// Keep and Drop are CSS selectors. Where any of Keep matches, those parts
	// are a page's text. The parts that Drop matches never are.
	Keep, Drop []string
	// MaxDepth is how many links away from the seed a page may be.
	MaxDepth int
	// MaxPages is this seed's own limit on page URLs requested; 0 is none.
	MaxPages int
	// License is recorded for pages that state none.
	License string
	// Render says which pages a browser runs. A stored document that was rendered is rendered again, whatever it says.
	Render Render
}

// Seed is a URL that a crawl starts from.
type Seed struct {
	// URL is canonical, as policy.ResolveURL("", raw) returns it, or policy.ResolveRoute if it is rendered.
	URL string
	// Reach is complete: it inherits nothing. Seeds with no settings of their
	// own share one, so it must not be modified.
	Reach *Reach
}

// Config describes a crawl. Start from DefaultConfig, then set Contact and Seeds.
type Config struct {
	// Contact is an address or URL where site owners reach the operator. It
	// and Version go into the User-Agent header.
	Contact, Version string
	Seeds            []Seed
	// StripParams names query parameters to drop, beyond the built-in ones.
	StripParams []string
	// MaxPages and MaxPagesPerHost limit the page URLs requested, over all
	// runs; 0 is no limit.
	MaxPages, MaxPagesPerHost int
	// Keep and Drop stand in for those of a [Reach] on a stored page that no seed covers any more.
	Keep, Drop []string
	// Browser is the Chromium that renders, as a path or a name on PATH. If it is empty, one is looked for.
	Browser string
	// PDF has the text of PDFs read. A stored PDF is read again, whatever it says.
	PDF bool
	// Delay is the least gap between a host's response and its next request.
	Delay time.Duration
	// MaxPerAddress is the most requests to one IP address in each Delay; 0 is no limit.
	MaxPerAddress int
	// MaxTime ends a run after that long; 0 is no limit.
	MaxTime time.Duration
	// SkipTraps spares the URLs whose shape keeps giving neither new text nor links that lead to any.
	SkipTraps bool
	// Headers are sent with each request, such as From or Accept-Language.
	Headers http.Header
	// Identity signs each request; nil signs none.
	Identity *Identity
	// Concurrency is the most requests in flight, over all hosts.
	Concurrency int
	// Timeout bounds a whole response, body included.
	Timeout time.Duration
	// MaxPageSize bounds a page's body in bytes, after decompression.
	MaxPageSize int64
	// MaxWait ends the crawl when all remaining work is further off than it.
	// RevisitAfter is the age at which a stored document is due again.
	MaxWait, RevisitAfter time.Duration
	// Sitemaps reads the sitemaps that robots.txt names. AllowPrivate permits
	// loopback, private and link-local addresses.
	Sitemaps, AllowPrivate bool
	// Offline makes a crawler that asks nobody, and so needs no Contact. It can only import.
	Offline bool
	Policy  policy.Options
	// RecheckOnly confines [Crawler.Recheck] to the documents that these cover, unless it is empty.
	RecheckOnly []storage.Takedown
	// Log receives scopes and host problems; nil is silent.
	Log *slog.Logger
	// Shard is nil on one machine.
	Shard Shard
	// Observer may be nil.
	Observer Observer
	// KeepStandardLog leaves the standard logger alone. By default a run filters
	// its output, and drops the lines in which net/http quotes a server's bytes.
	// Whoever sets this must keep those lines off the disk in some other way.
	KeepStandardLog bool
}

// DefaultConfig returns the defaults, with no contact and no seeds.
func DefaultConfig() Config {
	return Config{
		Version:       "dev",
		Delay:         time.Second,
		MaxPerAddress: 16,
		SkipTraps:     true,
		Concurrency:   256,
		Timeout:       30 * time.Second,
		MaxPageSize:   10 << 20,
		MaxWait:       10 * time.Minute,
		RevisitAfter:  168 * time.Hour,
		Sitemaps:      true,
		Policy:        policy.Options{Agent: "heedbot"},
	}
}

// DefaultReach returns the reach of a seed that has no settings of its own.
func DefaultReach() Reach {
	return Reach{Scope: ScopePrefix, MaxDepth: 20, Render: RenderNever}
}

func (cfg *Config) validate() error {
	if cfg.Contact == "" && !cfg.Offline {
		return errors.New("a crawl needs a contact: an address or URL where site owners reach you")
	}
	if cfg.Concurrency < 1 || cfg.Timeout <= 0 || cfg.MaxPageSize < 1 {
		return errors.New("concurrency, timeout and page size must be above zero; start from DefaultConfig")
	}
	if cfg.MaxPerAddress < 0 || cfg.MaxTime < 0 {
		return errors.New("the limits on time and on requests to an address cannot be negative; 0 is no limit")
	}
	for _, seed := range cfg.Seeds {
		if seed.Reach == nil {
			return fmt.Errorf("the seed %q has no reach; start from DefaultReach", seed.URL)
		}
	}
	_, selectionErr := policy.NewSelection(cfg.Keep, cfg.Drop)
	return cmp.Or(selectionErr, newSeedList(cfg.Seeds).check(), checkHeaders(cfg.Headers), cfg.Identity.validate())
}

// userAgent is empty for a crawler that sends no request.
func (cfg *Config) userAgent() string {
	if cfg.Offline {
		return ""
	}
	software := fmt.Sprintf("heedbot/%s (+%s)", cfg.Version, cfg.Contact)
	// Under another token, publishers still learn which software is asking.
	if agent := cmp.Or(cfg.Policy.Agent, "heedbot"); agent != "heedbot" {
		return agent + " " + software
	}
	return software
}

// CleanURL returns a canonical URL without the tracking and session parameters that every crawl drops.
func CleanURL(url string) string { return scope.Clean(url, nil) }
