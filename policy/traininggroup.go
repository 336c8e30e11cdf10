package policy

import "github.com/heedbot/heedbot/policy/internal/robots"

// trainingAgent names a purpose, not a crawler, so the * group never stands in for it.
const trainingAgent = "__usage_ai-training"

func (r *robotsRules) readTrainingGroup() {
	r.training = r.rules(r.file.robots.Named(trainingAgent, robots.Allow, robots.Disallow))
}

func (s *Site) trainingGroup(url string) []Reason {
	if s.robots != nil {
		if line, ok := s.robots.training.Forbids(target(url)); ok {
			return []Reason{robotsReason(SignalTrainingGroup, line)}
		}
	}
	return nil
}
