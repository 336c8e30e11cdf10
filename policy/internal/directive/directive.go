// Package directive splits the value lists of robots meta tags, X-Robots-Tag
// and their kin. It knows their syntax, not their meaning.
package directive

import (
	"regexp"
	"strings"
)

// A Value is one item of a list, in lower case.
type Value struct {
	Agent string // whom a prefix addresses it to; empty for everyone
	Name  string
	Arg   string // what follows the colon of "name: arg"
}

func (v Value) String() string {
	if v.Arg == "" {
		return v.Name
	}
	return v.Name + ":" + v.Arg
}

var (
	word = regexp.MustCompile(`^[^a-z0-9*]*((?:no[ _-])?[a-z0-9*][\w*-]*)(?:/\d[\w.]*)?(\s*[:=]\s*)?`)
	arg  = regexp.MustCompile(`^["']?([\w.+-]*)`)

	negation = regexp.MustCompile(`\b(?:not|don['’]?t|never)\s+`)
	// addressed matches what may follow an agent's name, beyond the values that the caller knows.
	addressed = regexp.MustCompile(`^(?:no\w\w|max[-_]|ai-training|unavailable[-_]after|indexifembedded|ml[-_]?noindex|disallow[-_]?ai)`)

	noPrefix = strings.NewReplacer("no ", "no", "no-", "no", "no_", "no")
)

// Parse splits one line. A word before a colon is an agent, if a value follows
// and known does not report the word itself as one. So are the unknown words just before it.
func Parse(line string, known func(name string) bool) (values []Value) {
	rest := negation.ReplaceAllString(strings.ToLower(line), "no ")
	agents := []string{""}
	var names []string // the unknown words just passed, which may be a list of agents
	for {
		m := word.FindStringSubmatch(rest)
		if m == nil {
			return values
		}
		rest = rest[len(m[0]):]
		v := Value{Name: m[1]}
		if strings.HasPrefix(v.Name, "no") {
			v.Name = noPrefix.Replace(v.Name[:min(3, len(v.Name))]) + v.Name[min(3, len(v.Name)):]
		}
		following := arg.FindStringSubmatch(rest)
		switch {
		case v.Name == "unavailable_after" || v.Name == "unavailable-after":
			rest = usualDates(rest)
			v.Name = "unavailable_after"
			v.Arg = date.FindString(rest)
			rest = rest[len(v.Arg):]
			v.Arg = strings.Trim(v.Arg, ` "'`)
		case m[2] == "":
			// No colon or equals sign follows, so the word is a value without an argument.
		case known(v.Name) && known(following[1]):
			// The colon only separates two values, as in "noindex: nofollow".
		case takesArgument(v.Name, m[2], known), !startsWithValue(rest, following[1], known):
			v.Arg = following[1]
			rest = rest[len(following[0]):]
		default:
			agents = append(names, v.Name)
			names = nil
			continue
		}
		if known(v.Name) || v.Arg != "" || addressed.MatchString(v.Name) {
			names = nil
		} else if len(names) < maxAgents-1 {
			names = append(names, v.Name)
		}
		values = append(values, v.to(agents[len(agents)-1]))
		if known(v.Name) {
			for _, agent := range agents[:len(agents)-1] {
				values = append(values, v.to(agent))
			}
		}
	}
}

// takesArgument reports whether a word before this separator is a value, and so cannot be an agent.
func takesArgument(name, separator string, known func(name string) bool) bool {
	return known(name) || strings.HasPrefix(name, "max-") || strings.HasPrefix(name, "ai-training") || strings.Contains(separator, "=")
}

// startsWithValue reports whether the text after a colon, whose first word is given, could be addressed to an agent.
func startsWithValue(text, firstWord string, known func(name string) bool) bool {
	return known(firstWord) || addressed.MatchString(noPrefix.Replace(text))
}

// maxAgents bounds the list of agents before one colon, since each known value is repeated for each.
const maxAgents = 16

func (v Value) to(agent string) Value {
	if agent != "*" && agent != "robots" {
		v.Agent = agent
	}
	return v
}
