package extract

import "regexp"

// dropComments drops the comments under an article, however long. In a forum they are the content.
func (s *sifter) dropComments() {
	s.markCountedComments()
	if s.nodes[0].holds&comments == 0 || !s.hasArticle() {
		return
	}
	total := s.nodes[0].prose + 1
	for i := 1; i < len(s.nodes); i = s.next(i) {
		if n := &s.nodes[i]; n.is(comments) && !s.isWordOfSentence(n) && !n.wrapsContent(n.prose/total) {
			s.dropForGood(n)
		}
	}
	s.measure()
}

var (
	commentWords = setOf(`one comment comments response responses thought thoughts kommentar kommentare gedanken
		commentaire commentaires comentario comentarios comentário comentários commenti reactie reacties`)
	// commentCount matches a count before one word, before a quoted title, or after one word in brackets.
	commentCount = regexp.MustCompile(`(?i)^(\d+|one) ([ck]om\pL+|reacties?)$|^(\d+|one) \pL+ \pL+ ["“„«»]|^[ck]om\pL+ ?\(\d+\)$`)
)

func (s *sifter) countsComments(at int) bool {
	n := &s.nodes[at]
	if !n.is(heading) || n.is(headline|comments) || n.size > labelledLength {
		return false
	}
	return commentWords[s.firstWord(at, int(n.end))] && commentCount.MatchString(s.line(at, sentenceLength))
}

// markCountedComments takes all that follows a heading such as "12 comments" for them, whatever its name.
func (s *sifter) markCountedComments() {
	for i := 1; i < len(s.nodes); i = s.next(i) {
		if !s.countsComments(i) {
			continue
		}
		for at := i; at < int(s.nodes[s.nodes[i].parent].end); at = int(s.nodes[at].end) {
			s.mark(at, comments)
		}
	}
}

// hasArticle reports whether the page has a text that stands without its comments.
func (s *sifter) hasArticle() bool {
	var before, inComments float32
	wrapped := false // one element holds several comments
	for i := 1; i < len(s.nodes); {
		n := &s.nodes[i]
		switch {
		case n.dropped:
			i = int(n.end)
		case n.is(forum) && n.holds&headline != 0 && n.holds&comments != 0:
			return false
		case n.is(comments) && n.holds&(headline|landmark) == 0:
			inComments += n.prose
			wrapped = wrapped || !n.peer && n.prose > 0
			i = int(n.end)
		default:
			if inComments == 0 && n.block && !n.is(heading) {
				before += n.ownProse()
			}
			i++
		}
	}
	root := &s.nodes[0]
	shortPost := before > sentenceLength && root.holds&(forum|replies) == 0 && (wrapped || root.holds&(story|body) != 0)
	return shortPost || root.prose-inComments > articleLength || inComments < (1-commentsShare)*root.prose
}
