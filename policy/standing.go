package policy

import "golang.org/x/net/html"

// A standing is what applies inside an element.
type standing struct {
	cascade
	withheld bool
	// cut is the mark on it or around it, if any.
	cut *mark
}

// cutBy notes a mark, unless an opt-out already cuts here.
func (st *standing) cutBy(m *mark) {
	if st.cut == nil || !st.cut.OptOut {
		st.cut = m
	}
}

// atLeast returns a standing with the restrictions of both. The floor may be nil.
func (st *standing) atLeast(floor *standing) *standing {
	if floor == nil {
		return st
	}
	both := *st
	for a := range aspects {
		if floor.restricts(a) && !st.restricts(a) {
			both.cascade[a] = floor.cascade[a]
		}
	}
	both.withheld = st.withheld || floor.withheld
	if floor.cut != nil {
		both.cutBy(floor.cut)
	}
	if both == *st {
		return st
	}
	return new(both)
}

// A view holds the standings that one walk of a tree found. The zero view keeps none.
type view struct {
	nodes map[*html.Node]*standing
	links map[*html.Node]*standing // what applies to an element's link, with its rel
}

func newView() view {
	return view{nodes: map[*html.Node]*standing{}, links: map[*html.Node]*standing{}}
}

func (v view) keeps() bool { return v.nodes != nil }
