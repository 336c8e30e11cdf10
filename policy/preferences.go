package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/robots"
)

// A vocabulary is a way to state preferences as label=value, in a header or a robots.txt line.
type vocabulary struct {
	signal Signal
	header string
	key    robots.Key
	// grants are the exact forms that permit training.
	grants []string
	// A "no" to a training label refuses. One to a broad label does unless training is granted.
	training, broad []string
}

var (
	labelled    = regexp.MustCompile(`([\w-]+)\s*([=:])\s*(["']?)(\??\w+)`)
	leadingPath = regexp.MustCompile(`^[/*]\S*`)
)

// read returns the item of a statement that refuses training, if any, and whether training is granted.
func (v *vocabulary) read(statement string) (refusal string, granted bool) {
	var broad string
	for _, m := range labelled.FindAllStringSubmatch(strings.ToLower(statement), -1) {
		label, value := strings.ReplaceAll(m[1], "_", "-"), m[4]
		switch {
		case slices.Contains(v.grants, m[1]+m[2]+m[3]+value):
			granted = true
		case !isNo(value):
		case slices.Contains(v.training, label):
			return label + "=" + value, false
		case slices.Contains(v.broad, label):
			broad = label + "=" + value
		}
	}
	if granted {
		return "", true
	}
	return broad, false
}

// A preference is a robots.txt line that speaks of training.
type preference struct {
	signal  Signal
	line    robots.Line
	path    robots.Pattern
	refuses bool
	named   bool // its group names us
}

func (r *robotsRules) readPreferences(agent string, v *vocabulary) {
	file := r.file.robots
	for i, lines := range [][]robots.Line{file.Named(agent, v.key), file.Named(robots.Everyone, v.key), file.Ungrouped(v.key)} {
		for _, line := range lines {
			path := leadingPath.FindString(line.Value)
			refusal, granted := v.read(line.Value[len(path):])
			if sloppy := i == 2; refusal != "" || granted && !sloppy {
				r.preferences = append(r.preferences, preference{v.signal, line, robots.Compile(path), refusal != "", i == 0})
			}
		}
	}
}

// inRobots lets our own group speak first; within a group the longest path wins, and "no" wins ties.
func (v *vocabulary) inRobots(s *Site, url string) []Reason {
	if s.robots == nil {
		return nil
	}
	var best *preference
	for i := range s.robots.preferences {
		p := &s.robots.preferences[i]
		if p.signal != v.signal || best != nil && best.named && !p.named || !p.path.Match(target(url)) {
			continue
		}
		if best == nil || p.path.Len() > best.path.Len() || p.path.Len() == best.path.Len() && p.refuses && !best.refuses {
			best = p
		}
	}
	if best == nil || !best.refuses {
		return nil
	}
	return []Reason{robotsReason(v.signal, best.line)}
}

func (v *vocabulary) inResponse(_ *Site, e *evidence) (reasons []Reason) {
	for _, line := range e.headerValues(v.header) {
		if refusal, _ := v.read(line); refusal != "" {
			reasons = append(reasons, Reason{v.signal, "header", v.header + ": " + line})
		}
	}
	for _, m := range e.metas {
		if !strings.EqualFold(m.name, v.header) {
			continue
		}
		if refusal, _ := v.read(m.content); refusal != "" {
			reasons = append(reasons, Reason{v.signal, "meta", `<meta name="` + m.name + `" content="` + refusal + `">`})
		}
	}
	return reasons
}
