package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/robots"
)

// A vocabulary is a way to state preferences as label=value, in a header, a meta tag or a robots.txt line.
type vocabulary struct {
	signal Signal
	header string
	key    robots.Key
	// grants are the exact forms that permit. The refusals are those that refuse without a "no".
	grants, refusals []string
	// A "no" to a training label refuses. One to a broad label does unless training is granted.
	training, broad []string
}

var (
	labelled    = regexp.MustCompile(`([\w-]+)\s*([=:])\s*(["']?)(\??\w+)`)
	leadingPath = regexp.MustCompile(`^[/*]\S*`)
)

func (v *vocabulary) read(statement string) (says stance) {
	for _, m := range labelled.FindAllStringSubmatch(strings.ToLower(statement), -1) {
		label := strings.ReplaceAll(m[1], "_", "-")
		value := m[4]
		switch {
		case slices.Contains(v.grants, m[1]+m[2]+m[3]+value):
			says = grants
		case slices.Contains(v.refusals, label+"="+value), isNo(value) && slices.Contains(v.training, label):
			return refuses
		case isNo(value) && slices.Contains(v.broad, label) && says != grants:
			says = refuses
		}
	}
	return says
}

// inRobots returns the vocabulary's robots.txt line, whose statement may follow a path.
func (v *vocabulary) inRobots() *preferenceKind {
	read := func(line robots.Line) (string, stance) {
		path := leadingPath.FindString(line.Value)
		return path, v.read(line.Value[len(path):])
	}
	return &preferenceKind{signal: v.signal, keys: []robots.Key{v.key}, read: read, invites: len(v.training) > 0}
}

func (v *vocabulary) inResponse(_ *Site, e *evidence) (reasons []Reason) {
	for _, line := range e.headerValues(v.header) {
		if v.read(line) == refuses {
			reasons = append(reasons, Reason{v.signal, "header", v.header + ": " + line})
		}
	}
	for _, m := range e.metas {
		if strings.EqualFold(m.name, v.header) && v.read(m.content) == refuses {
			reasons = append(reasons, Reason{v.signal, "meta", m.cite()})
		}
	}
	return reasons
}
