package extract

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// tidy drops the passages of the main part that are about the page or lead away from it.
func (o *outline) tidy(top int, isIndex bool) {
	o.passages = o.flow(o.passages[:0], top, 0)
	first, last := o.body()
	for i, p := range o.passages {
		atEdge := i < first || i > last && !o.opensSection(i)
		if o.interrupts(p) || atEdge && o.isAboutPage(p) || i < first && !isIndex && o.isSignpost(i) {
			o.drop(p)
		}
		o.dropAnnounced(i)
	}
	o.dropPreamble()
	if !isIndex {
		o.dropTail(o.passages[last+1:])
	}
}

// body returns the first and last passages that are surely text.
func (o *outline) body() (first, last int) {
	first = slices.IndexFunc(o.passages, func(p passage) bool { return p.isBody() && !o.isAboutPage(p) })
	if first < 0 {
		return 0, len(o.passages) - 1
	}
	last = len(o.passages) - 1
	for !o.passages[last].isBody() || o.isAboutPage(o.passages[last]) {
		last--
	}
	return first, last
}

// opensSection reports whether a passage has a heading of its own, as the author has in a manual page.
func (o *outline) opensSection(i int) bool {
	return o.passages[i-1].isHeading() && !o.passages[i].isHeading() && o.passages[i].link == 0
}

// dropPreamble drops the few words above the headline: a site's motto, a section's name, a path.
func (o *outline) dropPreamble() {
	var size int32
	for i, p := range o.passages {
		if p.hints&headline != 0 {
			for _, before := range o.passages[:i] {
				o.drop(before)
			}
			return
		}
		size += p.text
		if size > preambleLength || p.hints&(code|table) != 0 || p.isBody() && o.endsWith(p, ".。") {
			return
		}
	}
}

func (o *outline) opening(p passage) (line string, how opening) {
	if p.text > labelledLength || p.hints&(code|table|headline) != 0 {
		return "", opening{}
	}
	line = o.excerpt(p.from, p.to, 2*labelledLength)
	return line, openingOf(line)
}

// interrupts reports whether a passage is no part of the text, wherever it stands.
func (o *outline) interrupts(p passage) bool {
	if p.hints&pager != 0 && p.text < labelledLength && !endsSentence(o.excerpt(p.from, p.to, 2*labelledLength)) {
		return true
	}
	if p.hints&translation != 0 && p.text-p.link < dateLength && p.link < languageLength*p.links {
		return true
	}
	if p.isItem() || p.link == 0 && p.text > sentenceLength {
		return false
	}
	switch _, how := o.opening(p); how.label {
	case pointer:
		return how.colon && 2*p.link > p.text
	case imageBy:
		return how.colon && p.text < sentenceLength
	case languageBar:
		return how.colon && p.link < languageLength*p.links
	case skipLink:
		return p.isLinks()
	}
	return false
}

var date = regexp.MustCompile(`\b(19|20)\d\d\b|\b\d\d[./]\d\d[./]\d\d\b`)

// isAboutPage reports a date, a byline, tags or an appeal to the reader. Amid the text, the same words would be part of it.
func (o *outline) isAboutPage(p passage) bool {
	if p.isHeading() || p.isItem() && o.nodes[p.list].tag == atom.Dl {
		return false
	}
	line, how := o.opening(p)
	short := p.text < sentenceLength
	switch how.label {
	case pointer, appeal:
		return how.isBare() || how.colon || p.link > 0 || short && !p.isItem() && !endsSentence(line)
	case stamp:
		return how.colon || how.isBare() || date.MatchString(line) && !endsSentence(line) || short && (p.link > 0 || isName(how.rest) || date.MatchString(line))
	case imageBy:
		return how.colon || short && p.link > 0
	}
	return strings.HasPrefix(line, "©") || p.text < dateLength && !p.isItem() && date.MatchString(line) && !endsSentence(line)
}

func endsSentence(line string) bool { return strings.LastIndexAny(line, ".!?:") == len(line)-1 }

// isName reports whether words all start as those of a name do.
func isName(words string) bool {
	return !slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.IndexFunc(word, unicode.IsLower) == 0 && len(word) > 3 })
}

// isSignpost reports whether a passage before the text only leads elsewhere, as a category or a way back does.
func (o *outline) isSignpost(i int) bool {
	p := o.passages[i]
	return p.isLinks() && p.hints&(heading|introduced) == 0 && !p.isItem()
}

// dropTail drops the links to the site's other pages that follow the text.
func (o *outline) dropTail(tail []passage) {
	for _, p := range slices.Backward(tail) {
		switch {
		case o.nodes[p.from].dropped || p.isHeading() && !p.isLinks():
		case p.isItem() && !o.nodes[p.list].isLinks():
			return
		case p.isLinks() && p.hints&(introduced|fragment) == 0 && !o.leavesSite(p.from, p.to):
			o.drop(p)
		default:
			return
		}
	}
}

// dropAnnounced drops the passages that a label such as "Related:" or "About the author" stands over.
func (o *outline) dropAnnounced(at int) {
	_, how := o.opening(o.passages[at])
	rest := o.passages[at+1:]
	switch {
	case how.label == pointer && o.passages[at].text < dateLength:
		for len(rest) > 0 && rest[0].isLinks() && !o.nodes[rest[0].from].dropped {
			o.drop(rest[0])
			rest = rest[1:]
		}
	case how.label == authorBox && len(rest) <= authorPassages && at > len(rest):
		for _, p := range o.passages[at:] {
			o.drop(p)
		}
	}
}

// dropBareHeadings drops a heading or label over links that have all been dropped, such as "Related posts".
func (o *outline) dropBareHeadings(top int) {
	o.passages = o.flow(o.passages[:0], top, 0)
	next, nextRank := int(o.nodes[top].end), 0
	for _, p := range slices.Backward(o.passages) {
		rank := o.rank(p)
		if rank > 1 && rank < textRank && nextRank <= rank && (o.lostLinks(p.to, next) || nextRank == 0 && o.isLabel(p)) {
			o.drop(p)
			next = p.from
			continue
		}
		next, nextRank = p.from, rank
	}
}

const (
	labelRank = 7 + iota
	textRank
)

// rank orders passages by how much they head: 1 to 6 for headings, then a label, then any other text.
func (o *outline) rank(p passage) int {
	if n := &o.nodes[p.from]; n.hints&heading != 0 && n.text < sentenceLength {
		return n.level()
	}
	if p.text < dateLength && p.link == 0 && !p.isItem() {
		if o.isLabel(p) || o.endsWith(p, ":") {
			return labelRank
		}
	}
	return textRank
}

func (o *outline) isLabel(p passage) bool {
	_, how := o.opening(p)
	return how.label == pointer || how.label == appeal
}

// lostLinks reports whether a range of nodes holds links that have been dropped.
func (o *outline) lostLinks(from, to int) bool {
	return slices.ContainsFunc(o.nodes[from:to], func(n node) bool {
		return n.dropped && n.size > 0 && n.hints&ornament == 0 && (n.hints|n.holds)&link != 0
	})
}
