// Package robots reads robots.txt (RFC 9309) into numbered lines and groups,
// and matches its patterns. It does no I/O.
package robots

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Everyone is the agent of the group that binds crawlers no other group names.
const Everyone = "*"

const maxWarnings = 20

// Line is a line whose key is known.
type Line struct {
	Number int
	Key    Key
	// Misspelt says that the line's key was misspelt. Guessed says that only a misspelt User-agent
	// line ties this one to the agent that was asked for. Neither kind of line grants anything.
	Misspelt, Guessed bool

	Text  string // as written, without comment or padding
	Value string

	// The line binds File.agents[from:to]: the agents of its group named above it.
	from, to int32
}

// File is a parsed robots.txt, the same for every agent. It is immutable.
type File struct {
	lines    []Line
	agents   []mention // in the order named
	warnings []string
}

// A mention is an agent's name in a User-agent line.
type mention struct {
	token    string // in lower case
	misspelt bool   // the line's key was misspelt
}

// Names reports whether a User-agent line names the agent.
func (f *File) Names(agent string) bool {
	agent = token(agent)
	return slices.ContainsFunc(f.agents, func(m mention) bool { return m.token == agent })
}

// Named returns the lines with one of the keys that bind the agent by name.
// The group of Everyone does not stand in, but may be asked for.
func (f *File) Named(agent string, keys ...Key) (lines []Line) {
	agent = token(agent)
	// seen[i] counts the mentions in agents[:i], so a huge group costs nothing per line.
	seen := make([]struct{ all, exact int32 }, len(f.agents)+1)
	for i, m := range f.agents {
		seen[i+1] = seen[i]
		if m.token == agent {
			seen[i+1].all++
		}
		if m == (mention{token: agent}) {
			seen[i+1].exact++
		}
	}
	for _, line := range f.All(keys...) {
		if seen[line.to].all > seen[line.from].all {
			line.Guessed = seen[line.to].exact == seen[line.from].exact
			lines = append(lines, line)
		}
	}
	return lines
}

// For returns the lines with one of the keys that the agent must obey: those
// of all groups naming it, else those of Everyone (RFC 9309 §2.2.1).
// A misspelt User-agent line adds its group, and does not free the agent from Everyone's.
func (f *File) For(agent string, keys ...Key) []Line {
	named := f.Named(agent, keys...)
	if slices.Contains(f.agents, mention{token: token(agent)}) {
		return named
	}
	return append(f.Named(Everyone, keys...), named...)
}

// Ungrouped returns the lines with one of the keys that precede every group.
func (f *File) Ungrouped(keys ...Key) []Line {
	return slices.DeleteFunc(f.All(keys...), func(l Line) bool { return l.to > 0 })
}

// All returns the lines with one of the keys, from any group or none.
func (f *File) All(keys ...Key) []Line {
	var lines []Line
	for _, line := range f.lines {
		if slices.Contains(keys, line.Key) {
			lines = append(lines, line)
		}
	}
	return lines
}

// Lines returns every line whose key is known.
func (f *File) Lines() []Line { return slices.Clone(f.lines) }

// Warnings lists skipped lines as "NUMBER: cause". They never quote the file.
func (f *File) Warnings() []string { return slices.Clone(f.warnings) }

// Size estimates the bytes of memory held.
func (f *File) Size() int {
	size := 96 + 64*cap(f.lines) + 40*cap(f.agents) + 96*len(f.warnings)
	for _, line := range f.lines {
		size += len(line.Text)
	}
	return size
}

func (f *File) hasAgents() bool { return len(f.agents) > 0 }

func (f *File) warn(number int, cause string) {
	switch {
	case len(f.warnings) < maxWarnings:
		f.warnings = append(f.warnings, warning(number, cause))
	case len(f.warnings) == maxWarnings:
		f.warnings = append(f.warnings, warning(number, "skipped; further skipped lines are not listed"))
	}
}

func warning(number int, cause string) string { return fmt.Sprintf("%d: %s", number, cause) }

// trainingValue matches three words at most, or a plain refusal. It keeps a sentence
// that starts with "Training:" out of the file, since that would be page text.
var trainingValue = regexp.MustCompile(`(?i)^\S+(?:\s+\S+){0,2}$|^\W*(?:deny|denied|disallow(?:ed)?|not?|never|prohibited|forbidden|conditional)\b`)

// builder sorts lines into groups.
type builder struct {
	file     File
	group    int32 // where the current group starts in file.agents
	hasRules bool  // whether the next User-agent line starts another
}

// add keeps the line, or returns why not.
func (b *builder) add(line Line) (problem string) {
	switch {
	case line.Key == UserAgent:
		if b.hasRules {
			b.group = int32(len(b.file.agents))
			b.hasRules = false
		}
		b.file.agents = appendAgents(b.file.agents, line)
	case !b.file.hasAgents() && (line.Key.isRule() || line.Key == CrawlDelay):
		return "no User-agent line comes before it"
	case line.Key.endsAgents():
		b.hasRules = true
	case line.Key == Training && !trainingValue.MatchString(line.Value):
		return "Training must be allow, deny or conditional"
	case line.Key == CrawlDelay:
		if _, ok := parseDelay(line.Value); !ok {
			return "Crawl-delay must be a number of seconds"
		}
	}
	line.from = b.group
	line.to = int32(len(b.file.agents))
	b.file.lines = append(b.file.lines, line)
	return ""
}

// appendAgents adds the agents that a User-agent line lists. It adds at least
// one, so that a group naming nobody is still a group.
func appendAgents(agents []mention, line Line) []mention {
	before := len(agents)
	for part := range strings.SplitSeq(line.Value, ",") {
		for i, word := range strings.Fields(part) {
			if name := token(word); name != "" && (name != Everyone || i == 0) {
				agents = append(agents, mention{name, line.Misspelt})
			}
		}
	}
	if len(agents) == before {
		agents = append(agents, mention{token: "?"}) // not a token
	}
	return agents
}

// token returns the product token that starts a name: "heedbot" of "HeedBot/1.0".
// Digits count, beyond RFC 9309, because real crawlers have them: AI2Bot.
func token(name string) string {
	if name == Everyone {
		return name
	}
	end := 0
	for end < len(name) && (isAlphanumeric(name[end]) || name[end] == '-' || name[end] == '_') {
		end++
	}
	return strings.ToLower(name[:end])
}
