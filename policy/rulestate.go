package policy

import "golang.org/x/net/html"

// A ruleState holds the directives and the mark that are in force inside an element.
type ruleState struct {
	cascade
	withheld bool
	// cut is the mark on the element or on one of its ancestors, if any.
	cut *mark
}

// cutBy notes a mark, unless an opt-out already cuts here.
func (state *ruleState) cutBy(m *mark) {
	if state.cut == nil || !state.cut.OptOut {
		state.cut = m
	}
}

// atLeast returns a ruleState with the restrictions of both. The floor may be nil.
func (state *ruleState) atLeast(floor *ruleState) *ruleState {
	if floor == nil {
		return state
	}
	both := *state
	for a := range aspects {
		if floor.restricts(a) && !state.restricts(a) {
			both.cascade[a] = floor.cascade[a]
		}
	}
	both.withheld = state.withheld || floor.withheld
	if floor.cut != nil {
		both.cutBy(floor.cut)
	}
	if both == *state {
		return state
	}
	return new(both)
}

// A view holds the states that one walk of a tree found. The zero view keeps none.
type view struct {
	nodes map[*html.Node]*ruleState
	links map[*html.Node]*ruleState // what applies to an element's link, with its rel
}

func newView() view {
	return view{nodes: map[*html.Node]*ruleState{}, links: map[*html.Node]*ruleState{}}
}

func (v view) keeps() bool { return v.nodes != nil }
