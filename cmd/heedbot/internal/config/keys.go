package config

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

// keys lists every setting of a config file.
var keys = []key[loader]{
	field("contact", contact, func(l *loader) *string { return &l.Crawl.Contact }),
	field("agent", agent, func(l *loader) *string { return &l.Crawl.Policy.Agent }),
	pathField("data", func(l *loader) *string { return &l.Data }),
	field("seeds", later("seed"), func(l *loader) *[]*node { return &l.seeds }),
	field("seed_files", later("text"), func(l *loader) *[]*node { return &l.seedFiles }),

	field("crawl.scope", scope, func(l *loader) *crawler.Scope { return &l.reach.Scope }),
	patternField("crawl.include", func(l *loader) (*[]string, *hints) { return &l.reach.Include, &l.hints }),
	patternField("crawl.exclude", func(l *loader) (*[]string, *hints) { return &l.reach.Exclude, &l.hints }),
	patternField("crawl.store", func(l *loader) (*[]string, *hints) { return &l.reach.Store, &l.hints }),
	field("crawl.strip_params", listOf(parameter), func(l *loader) *[]string { return &l.Crawl.StripParams }),
	field("crawl.max_depth", depth, func(l *loader) *int { return &l.reach.MaxDepth }),
	field("crawl.max_pages", count, func(l *loader) *int { return &l.Crawl.MaxPages }),
	field("crawl.max_pages_per_host", count, func(l *loader) *int { return &l.Crawl.MaxPagesPerHost }),
	field("crawl.max_time", duration(0), func(l *loader) *time.Duration { return &l.Crawl.MaxTime }),
	field("crawl.delay", duration(0), func(l *loader) *time.Duration { return &l.Crawl.Delay }),
	field("crawl.max_per_address", count, func(l *loader) *int { return &l.Crawl.MaxPerAddress }),
	field("crawl.concurrency", integer(1, 65536), func(l *loader) *int { return &l.Crawl.Concurrency }),
	field("crawl.timeout", duration(time.Millisecond), func(l *loader) *time.Duration { return &l.Crawl.Timeout }),
	field("crawl.max_page_size", size, func(l *loader) *int64 { return &l.Crawl.MaxPageSize }),
	field("crawl.max_wait", duration(0), func(l *loader) *time.Duration { return &l.Crawl.MaxWait }),
	field("crawl.revisit_after", duration(0), func(l *loader) *time.Duration { return &l.Crawl.RevisitAfter }),
	field("crawl.sitemaps", boolean, func(l *loader) *bool { return &l.Crawl.Sitemaps }),
	field("crawl.skip_traps", boolean, func(l *loader) *bool { return &l.Crawl.SkipTraps }),
	field("crawl.pdf", boolean, func(l *loader) *bool { return &l.Crawl.PDF }),
	field("crawl.render", render, func(l *loader) *crawler.Render { return &l.reach.Render }),
	{"crawl.browser", text.form, setBrowser},
	field("crawl.headers", headers, func(l *loader) *http.Header { return &l.Crawl.Headers }),
	field("crawl.allow_private", boolean, func(l *loader) *bool { return &l.Crawl.AllowPrivate }),

	field("policy.disable", listOf(signal), func(l *loader) *[]policy.Signal { return &l.Crawl.Policy.Disable }),
	field("policy.follow_excluded_links", boolean, func(l *loader) *bool { return &l.Crawl.Policy.FollowExcludedLinks }),
	field("policy.deny_hosts", listOf(host), func(l *loader) *[]string { return &l.Crawl.Policy.DenyHosts }),
	field("policy.ai_crawlers", listOf(crawlerName), func(l *loader) *[]string { return &l.Crawl.Policy.AICrawlers }),

	field("extract.content", oneOf[policy.Content]("main", "all"), func(l *loader) *policy.Content { return &l.Crawl.Policy.Content }),
	field("extract.format", oneOf[policy.Format]("markdown", "text"), func(l *loader) *policy.Format { return &l.Crawl.Policy.Format }),
	field("extract.keep", selectors, func(l *loader) *[]string { return &l.reach.Keep }),
	field("extract.drop", selectors, func(l *loader) *[]string { return &l.reach.Drop }),
	field("extract.links", boolean, func(l *loader) *bool { return &l.Crawl.Policy.Links }),
	field("extract.images", boolean, func(l *loader) *bool { return &l.Crawl.Policy.Images }),

	{"identity.key", text.form, setIdentityKey},
	field("identity.url", identityURL, func(l *loader) *string { return &l.identity.url }),
	field("identity.form", oneOf(crawler.FormDictionary, crawler.FormString), func(l *loader) *crawler.IdentityForm { return &l.identity.form }),

	field("metrics", address, func(l *loader) *string { return &l.Metrics }),

	field("cluster.nats", natsURL, func(l *loader) *string { return &l.Cluster.NATS }),
	field("cluster.name", clusterName, func(l *loader) *string { return &l.Cluster.Name }),
	field("cluster.shards", integer(1, 4096), func(l *loader) *int { return &l.Cluster.Shards }),
	field("cluster.replicas", integer(1, 5), func(l *loader) *int { return &l.Cluster.Replicas }),
	pathField("cluster.credentials", func(l *loader) *string { return &l.Cluster.Credentials }),
	pathField("cluster.tls_ca", func(l *loader) *string { return &l.Cluster.TLSCA }),
	pathField("cluster.tls_cert", func(l *loader) *string { return &l.Cluster.TLSCert }),
	pathField("cluster.tls_key", func(l *loader) *string { return &l.Cluster.TLSKey }),
}

// seedKeys lists the settings of one seed.
var seedKeys = []key[seedEntry]{
	{"url", text.form, func(s *seedEntry, n *node) error {
		s.url = n
		return nil
	}},
	field("scope", scope, func(s *seedEntry) *crawler.Scope { return &s.Scope }),
	patternField("include", func(s *seedEntry) (*[]string, *hints) { return &s.Include, s.hints }),
	patternField("exclude", func(s *seedEntry) (*[]string, *hints) { return &s.Exclude, s.hints }),
	patternField("store", func(s *seedEntry) (*[]string, *hints) { return &s.Store, s.hints }),
	field("max_depth", depth, func(s *seedEntry) *int { return &s.MaxDepth }),
	field("max_pages", count, func(s *seedEntry) *int { return &s.MaxPages }),
	field("keep", selectors, func(s *seedEntry) *[]string { return &s.Keep }),
	field("drop", selectors, func(s *seedEntry) *[]string { return &s.Drop }),
	field("render", render, func(s *seedEntry) *crawler.Render { return &s.Render }),
	field("license", text, func(s *seedEntry) *string { return &s.License }),
}

// key is one setting of a T.
type key[T any] struct {
	name string
	form form
	set  func(*T, *node) error
}

func field[T, V any](name string, v value[V], target func(*T) *V) key[T] {
	return key[T]{name, v.form, func(t *T, n *node) (err error) {
		*target(t), err = v.read(n)
		return err
	}}
}

// pathField is a path, relative to the config file.
func pathField(name string, target func(*loader) *string) key[loader] {
	return key[loader]{name, text.form, func(l *loader, n *node) error {
		written, err := text.read(n)
		if written != "" {
			*target(l) = l.path(written)
		}
		return err
	}}
}

var render = oneOf(crawler.RenderNever, crawler.RenderAuto, crawler.RenderAlways)

// setBrowser takes a path as relative to the config file, and a bare name as one on PATH.
func setBrowser(l *loader, n *node) (err error) {
	l.Crawl.Browser, err = text.read(n)
	if strings.ContainsAny(l.Crawl.Browser, `/\`) {
		l.Crawl.Browser, _ = filepath.Abs(l.path(l.Crawl.Browser)) // Without a working directory, no config could have been read.
	}
	return err
}

// Choices lists the words that a key accepts, if it accepts only some.
func Choices(name string) []string {
	k, _ := find(keys, name)
	return k.form.choices
}

// apply sets the key. One left blank keeps its default.
func (k key[T]) apply(t *T, n *node) error {
	if n.shape == null {
		return nil
	}
	if err := k.set(t, n); err != nil {
		return locate(err, n.place, k.name+": ")
	}
	return nil
}

func find[T any](table []key[T], name string) (key[T], bool) {
	i := slices.IndexFunc(table, func(k key[T]) bool { return k.name == name })
	if i < 0 {
		return key[T]{}, false
	}
	return table[i], true
}

func isSection(name string) bool {
	return slices.ContainsFunc(keys, func(k key[loader]) bool { return strings.HasPrefix(k.name, name+".") })
}

// names lists every key and section.
func names() []string {
	var all []string
	for _, k := range keys {
		if section, _, nested := strings.Cut(k.name, "."); nested && !slices.Contains(all, section) {
			all = append(all, section)
		}
		all = append(all, k.name)
	}
	return all
}
