package extract

// hasArticle reports whether the page's comments are under an article, and not the posts of a forum.
func (o *outline) hasArticle() bool {
	var inComments, inArticle float32
	groups := 0
	for i := 1; i < len(o.nodes); {
		n := &o.nodes[i]
		i++
		switch {
		case n.dropped:
			i = int(n.end)
		case n.hints&comments != 0 && n.holds&(headline|landmark) == 0:
			inComments, groups = inComments+n.prose, groups+1
			i = int(n.end)
		case n.hints&(story|body) != 0 && inComments == 0:
			inArticle = max(inArticle, o.proseBeforeComments(n, i))
		}
	}
	total := o.nodes[0].prose
	short := inArticle > 0 && !o.forum
	return groups > 0 && (short || total-inComments > articleLength || inComments < (1-commentsShare)*total)
}

// proseBeforeComments returns the running text of an element's children from first on, up to the one that holds comments.
func (o *outline) proseBeforeComments(n *node, first int) (prose float32) {
	if n.holds&comments == 0 {
		return n.prose
	}
	for i := first; i < int(n.end); i = int(o.nodes[i].end) {
		if c := &o.nodes[i]; (c.hints|c.holds)&comments == 0 {
			prose += c.prose
		}
	}
	return prose
}
