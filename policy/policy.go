package policy

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Signal names one way in which a publisher, or the operator, restricts a page.
type Signal string

// The signals. Their values appear in configs, reasons and exports.
const (
	SignalRobots        Signal = "robots.txt"
	SignalMLNoIndex     Signal = "mlnoindex"
	SignalNoAI          Signal = "noai"
	SignalTrainingGroup Signal = "training-group"
	SignalAICrawlers    Signal = "ai-crawlers"
	SignalContentUsage  Signal = "content-usage"
	SignalContentSignal Signal = "content-signal"
	SignalTDMRep        Signal = "tdmrep"
	SignalRSL           Signal = "rsl"
	SignalAITxt         Signal = "ai.txt"
	SignalOperator      Signal = "operator"
	SignalDirectives    Signal = "directives"
	SignalNoArchive     Signal = "noarchive"
	SignalNoSnippet     Signal = "nosnippet"
	SignalPLUS          Signal = "plus"
	SignalNoCopy        Signal = "no-copy"
)

// Signals lists every signal.
func Signals() []Signal {
	return []Signal{
		SignalRobots, SignalMLNoIndex, SignalNoAI, SignalTrainingGroup, SignalAICrawlers,
		SignalContentUsage, SignalContentSignal, SignalTDMRep, SignalRSL, SignalAITxt,
		SignalOperator, SignalDirectives, SignalNoArchive, SignalNoSnippet, SignalPLUS, SignalNoCopy,
	}
}

// Content chooses how much of a page's permitted text is kept.
type Content string

// The choices of Content.
const (
	ContentMain Content = "main"
	ContentAll  Content = "all"
)

// Format chooses how the text is written.
type Format string

// The choices of Format.
const (
	FormatMarkdown Format = "markdown"
	FormatText     Format = "text"
)

// Options configure a Policy. The zero value heeds every signal.
type Options struct {
	Agent               string   // the token that robots.txt groups are matched against; "heedbot" if empty
	Disable             []Signal // signals to ignore; never SignalRobots or SignalMLNoIndex
	FollowExcludedLinks bool     // follow links inside content that is excluded from ML
	DenyHosts           []string // hosts that are never fetched, with their subdomains
	AICrawlers          []string // AI training crawlers, beyond the built-in list
	Content             Content  // ContentMain if empty
	Format              Format   // FormatMarkdown if empty
	Links               bool     // write links as [text](URL); only in FormatMarkdown
	Images              bool     // write images as ![alt](URL); only in FormatMarkdown
}

// A Policy holds the operator's choices. It is safe for concurrent use.
type Policy struct {
	agent          string // lower case, like denyHosts
	disabled       []Signal
	followExcluded bool
	denyHosts      map[string]bool
	aiCrawlers     []string
	content        Content
	format         Format
	links, images  bool
	marks          []mark // the marks whose signals are heeded
	settings       []byte // the options that a verdict on a body depends on
	edition        []byte // the release and the list of crawlers, which it also depends on: see Site.Stamp

	growing sync.Mutex // see growthGuard
}

// agentToken follows RFC 9309 §2.2.1, but also allows digits, which real crawlers' names have.
var agentToken = regexp.MustCompile(`^[a-z0-9_-]+$`)

// New checks the options and returns their Policy.
func New(o Options) (*Policy, error) {
	p := &Policy{
		agent:          cmp.Or(fold(o.Agent), "heedbot"),
		followExcluded: o.FollowExcludedLinks,
		denyHosts:      map[string]bool{},
		aiCrawlers:     slices.Concat(trainingCrawlers, o.AICrawlers),
		content:        cmp.Or(fold(o.Content), ContentMain),
		format:         cmp.Or(fold(o.Format), FormatMarkdown),
		disabled:       foldAll(o.Disable),
	}
	if !agentToken.MatchString(p.agent) {
		return nil, fmt.Errorf("agent %q is not a robots.txt token; use only letters, digits, - and _", o.Agent)
	}
	if p.content != ContentMain && p.content != ContentAll {
		return nil, fmt.Errorf("unknown content %q; use %s or %s", o.Content, ContentMain, ContentAll)
	}
	if p.format != FormatMarkdown && p.format != FormatText {
		return nil, fmt.Errorf("unknown format %q; use %s or %s", o.Format, FormatMarkdown, FormatText)
	}
	optional := slices.DeleteFunc(Signals(), func(s Signal) bool { return s == SignalRobots || s == SignalMLNoIndex })
	for _, s := range p.disabled {
		switch {
		case !slices.Contains(Signals(), s):
			return nil, fmt.Errorf("cannot disable unknown signal %q; choose from %v", s, optional)
		case !slices.Contains(optional, s):
			return nil, fmt.Errorf("signal %s cannot be disabled; remove it from the list", s)
		}
	}
	for _, host := range foldAll(o.DenyHosts) {
		p.denyHosts[strings.Trim(host, "[].")] = true
	}
	p.settings = fmt.Appendln(nil, p.agent, slices.Sorted(slices.Values(p.disabled)), p.followExcluded, p.content, p.format)
	p.links = o.Links && p.format == FormatMarkdown
	p.images = o.Images && p.format == FormatMarkdown
	if p.links || p.images { // at their defaults they add nothing, so that stored stamps stay valid
		p.settings = fmt.Appendln(p.settings, p.links, p.images)
	}
	p.edition = fmt.Appendln(nil, edition, slices.Compact(slices.Sorted(slices.Values(foldAll(p.aiCrawlers)))))
	p.marks = slices.DeleteFunc(slices.Clone(allMarks), func(m mark) bool { return !p.heeds(m.signal) })
	return p, nil
}

// heeds reports whether the signal is enabled.
func (p *Policy) heeds(s Signal) bool { return !slices.Contains(p.disabled, s) }

// fold drops case and padding, which no name, key or value depends on.
func fold[S ~string](s S) S { return S(strings.ToLower(strings.TrimSpace(string(s)))) }

func foldAll[S ~string](list []S) []S {
	var folded []S
	for _, s := range list {
		s = fold(s)
		if s != "" {
			folded = append(folded, s)
		}
	}
	return folded
}
