package policy

import (
	"slices"

	"github.com/heedbot/heedbot/policy/internal/robots"
)

// A stance is what a statement says of our use of the text.
type stance uint8

const (
	silent stance = iota
	refuses
	grants
)

// A preferenceKind is one way to say in robots.txt, path by path, whether text may be used.
type preferenceKind struct {
	signal Signal
	keys   []robots.Key
	read   func(robots.Line) (path string, says stance)
	// invites says that a grant of this kind permits training, and so outweighs rules for other crawlers.
	invites bool
}

// Each kind is decided on its own, so that a grant of one kind cannot lift a refusal of another.
var preferenceKinds = []*preferenceKind{contentUsage.inRobots(), contentSignal.inRobots(), contentUse.inRobots(), aiTrainingRules}

// A preference is a robots.txt line that takes a stance.
type preference struct {
	kind    *preferenceKind
	line    robots.Line
	path    robots.Pattern
	refuses bool
	named   bool // its group names the agent
}

// preferences holds the lines of an agent's own group before all others.
type preferences []preference

// add reads the lines of one group. Those of a sloppy one cannot grant.
func (ps *preferences) add(kind *preferenceKind, lines []robots.Line, named, sloppy bool) {
	for _, line := range lines {
		path, says := kind.read(line)
		if says == refuses || says == grants && !sloppy && !line.Guessed {
			*ps = append(*ps, preference{kind, line, robots.Compile(path), says == refuses, named})
		}
	}
}

// decide returns the line of one kind that rules on a path, or nil. The agent's own group
// comes first. Within a group the longest path wins, and a refusal wins a tie.
func (ps preferences) decide(kind *preferenceKind, path string) (best *preference) {
	for i := range ps {
		p := &ps[i]
		ownGroupDecided := best != nil && best.named && !p.named
		if p.kind != kind || ownGroupDecided || !p.path.Match(path) {
			continue
		}
		if best == nil || p.beats(best) {
			best = p
		}
	}
	return best
}

func (p *preference) beats(other *preference) bool {
	if p.path.Len() != other.path.Len() {
		return p.path.Len() > other.path.Len()
	}
	return p.refuses && !other.refuses
}

// refusals returns the line of each kind that refuses a path.
func (ps preferences) refusals(path string) (refusals []*preference) {
	for _, kind := range preferenceKinds {
		if p := ps.decide(kind, path); p != nil && p.refuses {
			refusals = append(refusals, p)
		}
	}
	return refusals
}

// forbids returns the first line that refuses a path.
func (ps preferences) forbids(path string) (robots.Line, bool) {
	if refusals := ps.refusals(path); len(refusals) > 0 {
		return refusals[0].line, true
	}
	return robots.Line{}, false
}

// invite reports whether the agent's own group permits training on a path.
func (ps preferences) invite(path string) bool {
	return slices.ContainsFunc(preferenceKinds, func(kind *preferenceKind) bool {
		p := ps.decide(kind, path)
		return p != nil && p.named && !p.refuses && kind.invites
	})
}

func readPreferences(file *robots.File, agent string) (ps preferences) {
	for _, kind := range preferenceKinds {
		ps.add(kind, file.Named(agent, kind.keys...), true, false)
		ps.add(kind, file.Named(robots.Everyone, kind.keys...), false, false)
		ps.add(kind, file.Ungrouped(kind.keys...), false, true)
	}
	return ps
}

func (s *Site) preferred(url string) (reasons []Reason) {
	if s.robots == nil {
		return nil
	}
	for _, p := range s.robots.preferences.refusals(target(url)) {
		reasons = append(reasons, robotsReason(p.kind.signal, p.line))
	}
	return reasons
}
