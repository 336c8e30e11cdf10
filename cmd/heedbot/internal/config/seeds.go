package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

const (
	maxURL      = 4 << 10
	maxWarnings = 20
)

// seedEntry is a seed with settings of its own.
type seedEntry struct {
	crawler.Reach
	url   *node
	hints *hints
}

// seedList gathers distinct seeds. Those with equal settings share one Reach.
type seedList struct {
	seeds    []crawler.Seed
	common   *crawler.Reach
	reaches  map[string]*crawler.Reach
	seen     map[string]*crawler.Reach
	hints    *hints
	warnings []string
	unlisted int // warnings beyond maxWarnings
}

func newSeedList(common crawler.Reach, hints *hints) *seedList {
	s := &seedList{reaches: map[string]*crawler.Reach{}, seen: map[string]*crawler.Reach{}, hints: hints}
	s.common = s.share(common)
	return s
}

func (l *loader) readSeeds(in Input) error {
	s := newSeedList(l.reach, &l.hints)
	for _, n := range l.seeds {
		if err := s.entry(n, s.add); err != nil {
			return err
		}
	}
	for _, raw := range in.URLs {
		if err := s.add(place{}, raw, s.common); err != nil {
			return err
		}
	}
	for _, n := range l.seedFiles {
		name, err := text.read(n)
		if err != nil {
			return locate(err, n.place, "seed_files: ")
		}
		if err := s.readFile(n.place, l.path(name)); err != nil {
			return err
		}
	}
	for _, name := range in.SeedFiles {
		var err error
		if name == "-" && in.Stdin != nil {
			err = s.readSome(stdinName, in.Stdin)
		} else {
			err = s.readFile(place{}, name)
		}
		if err != nil {
			return err
		}
	}
	if s.unlisted > 0 {
		s.warnings = append(s.warnings, fmt.Sprintf("%d more seeds were skipped", s.unlisted))
	}
	l.Crawl.Keep, l.Crawl.Drop = l.reach.Keep, l.reach.Drop
	l.render = l.reach.Render
	l.Crawl.Seeds = s.seeds
	l.Warnings = s.warnings
	return nil
}

// entry reads a URL, or a mapping of a URL and its settings, and hands it to add.
func (s *seedList) entry(n *node, add func(place, string, *crawler.Reach) error) error {
	if n.shape == scalar {
		return add(n.place, n.text, s.common)
	}
	if n.shape != mapping {
		return n.errorf(`a seed is a URL or "url:" with settings, not %s; remove the extra dash or brackets`, n.shape)
	}
	e := seedEntry{Reach: *s.common, hints: s.hints}
	for _, p := range n.pairs {
		k, known := find(seedKeys, p.key.text)
		if !known {
			return asFatal(unknownSeedKey(p.key))
		}
		if err := k.apply(&e, p.value); err != nil {
			return err
		}
	}
	if e.url == nil || e.url.shape != scalar {
		return n.errorf(`this seed has no url; give it one, as "- url: https://…" with its settings below`)
	}
	return add(e.url.place, e.url.text, s.share(e.Reach))
}

func unknownSeedKey(written *node) error {
	var here []string
	for _, k := range seedKeys {
		here = append(here, k.name)
	}
	got := quote(written.text)
	for _, section := range []string{"crawl", "extract"} {
		if _, ok := find(keys, section+"."+written.text); ok {
			return written.errorf(`unknown key %s in a seed; it belongs indented under "%s:"`, got, section)
		}
	}
	if strings.Contains(written.text, "://") {
		return written.errorf(`unknown key %s; write a seed with settings as "- url: https://…"`, got)
	}
	if near := nearest(written.text, here); near != "" {
		return written.errorf("unknown key %s; did you mean %q?", got, near)
	}
	return written.errorf("unknown key %s; the keys of a seed are %s", got, strings.Join(here, ", "))
}

func (s *seedList) share(r crawler.Reach) *crawler.Reach {
	id := fmt.Sprintf("%#v", r)
	if s.reaches[id] == nil {
		s.reaches[id] = &r
	}
	return s.reaches[id]
}

func (s *seedList) add(at place, raw string, reach *crawler.Reach) error {
	url, err := URL(raw)
	if err != nil {
		return at.errorf("seed %v", err)
	}
	if reach.Render.IsOn() {
		url = WithRoute(url, raw)
	}
	switch first := s.seen[url]; {
	case first == nil:
		s.seen[url] = reach
		s.seeds = append(s.seeds, crawler.Seed{URL: url, Reach: reach})
	case first != reach:
		s.warn(at.errorf("seed %s is listed again with other settings; the first are used", quote(url)))
	}
	return nil
}

// addOrWarn is add for seed files, where one bad line must not stop a million good ones.
func (s *seedList) addOrWarn(at place, raw string, reach *crawler.Reach) error {
	if err := s.add(at, raw, reach); err != nil {
		return s.skip(err)
	}
	return nil
}

func (s *seedList) skip(err error) error {
	s.warn(fmt.Errorf("%w (line skipped)", err))
	return nil
}

func (s *seedList) warn(err error) {
	if len(s.warnings) == maxWarnings {
		s.unlisted++
		return
	}
	s.warnings = append(s.warnings, err.Error())
}

var bareHost = regexp.MustCompile(`^([\pL\pM\pN_-]+(?:\.[\pL\pM\pN_-]+)+)\.?(?::\d+)?(?:[/?#]|$)`)

// URL makes a canonical http or https URL of what a person wrote. A public
// host name without a scheme is taken as https.
func URL(raw string) (string, error) {
	s := strings.TrimFunc(raw, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
	lower := strings.ToLower(s)
	switch {
	case len(s) > maxURL:
		return "", fmt.Errorf("%s is longer than %d KiB; give one URL at a time", quote(s), maxURL>>10)
	case !utf8.ValidString(s):
		return "", fmt.Errorf("%s is not UTF-8; save the file as UTF-8", quote(s))
	// The URL standard would drop or escape these, and so glue two entries into one.
	case strings.ContainsFunc(s, unicode.IsControl), strings.Contains(lower, " http://"), strings.Contains(lower, " https://"):
		return "", fmt.Errorf("%s is not one URL; list each URL on its own", quote(s))
	case hasWebScheme(lower):
	case hasPublicHost(lower):
		s = "https://" + s
	default:
		return "", fmt.Errorf("%s is not a web address; start it with https:// or http://", quote(s))
	}
	_, authority, _ := strings.Cut(s, "://")
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		authority = authority[:end]
	}
	if strings.Contains(authority, "@") {
		return "", errors.New("URL holds a user name or password; remove it, since heedbot reads only public pages")
	}
	url, err := policy.ResolveURL("", s)
	if err != nil {
		return "", fmt.Errorf("%s is not a valid URL; check its host, port and length", quote(s))
	}
	return url, nil
}

// WithRoute adds to a result of [URL] the route, such as #/guide, that was written with it, if any was.
func WithRoute(url, raw string) string {
	_, fragment, _ := strings.Cut(strings.TrimSpace(raw), "#")
	routed, _ := policy.ResolveRoute(url, "#"+fragment)
	return cmp.Or(routed, url)
}

func hasWebScheme(s string) bool {
	scheme, _, found := strings.Cut(s, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

func hasPublicHost(s string) bool {
	m := bareHost.FindStringSubmatch(s)
	if m == nil {
		return false
	}
	// The list is in Punycode. The rest of the name is judged when the URL is parsed.
	name, _ := idna.Lookup.ToASCII(strings.ToLower(m[1]))
	suffix, icann := publicsuffix.PublicSuffix(name)
	return icann || strings.Contains(suffix, ".")
}
