package policy

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/markup"
)

// This file reads a text that holds a few NULs, and sees that they hide no rule.

// readDespiteNULs reads text with its NULs removed. A NUL may have stood for a space, so the text
// is also read with spaces in their place. If that finds a further rule, the page is left out.
func (e *evidence) readDespiteNULs(s *Site, text []byte, reveal bool) error {
	spaced := new(*e)
	if err := e.read(s, decode.ReplaceNULs(text, ""), reveal); err != nil {
		return err
	}
	if err := spaced.read(s, decode.ReplaceNULs(text, " "), reveal); err != nil {
		return err
	}
	if s.restrictsMore(spaced, e) || e.elements.nulsMayHideRule(text) {
		return decode.ErrUndecodable
	}
	return nil
}

// nulsMayHideRule reports whether a rule could need one NUL to be a space and another to be
// nothing, which neither reading tries. A selector can name any word, and span several tags.
func (w *elements) nulsMayHideRule(text []byte) bool {
	places := placesOfNULs(text)
	inAllTags := 0
	for l := markup.NewLexer(decode.ReplaceNULs(text, ""), false); l.Next(); {
		if l.Kind == markup.Text || l.Kind == markup.Code {
			continue
		}
		first, _ := slices.BinarySearch(places, l.Start+1)
		end, _ := slices.BinarySearch(places, l.End)
		inTag := end - first
		inAllTags += inTag
		mayHideSelector := len(w.rules) > 0 && inAllTags > 1
		mayHideRuleInTag := inTag > 1 && mentionsRule(l.Raw()) && !w.isMarked(&l.Token)
		if mayHideSelector || mayHideRuleInTag {
			return true
		}
	}
	return false
}

// isMarked reports whether a start tag's element is cut, whatever else the tag may say.
// A meta tag never counts, since a rule hidden in it would apply to the whole page.
func (w *elements) isMarked(t *markup.Token) bool {
	if t.Kind != markup.StartTag || t.Atom == atom.Meta {
		return false
	}
	return slices.ContainsFunc(w.marks, func(m mark) bool { return m.On != nil && m.On(t) })
}

// placesOfNULs returns where each run of NULs stood, as offsets into the text without them.
func placesOfNULs(text []byte) (places []int) {
	at := 0
	for piece := range bytes.SplitSeq(text, []byte{0}) {
		places = append(places, at)
		at += len(piece)
	}
	return slices.Compact(places[1:])
}

func mentionsRule(tag []byte) bool {
	tag = searchable(tag)
	return slices.ContainsFunc(refusalWords, func(word string) bool { return bytes.Contains(tag, []byte(word)) })
}

// restrictsMore reports whether one reading of a page finds a rule that another misses.
func (s *Site) restrictsMore(one, other *evidence) bool {
	surplus := map[Reason]int{}
	for _, r := range s.restrictions(other) {
		surplus[r]--
	}
	for _, r := range s.restrictions(one) {
		surplus[r]++
		if surplus[r] > 0 {
			return true
		}
	}
	return false
}

// restrictions returns the reasons for which a document is refused, cut or not followed.
func (s *Site) restrictions(e *evidence) []Reason {
	var v Verdict
	s.applyPageRules(&v, e, endOfTime)
	return append(v.Reasons, e.cuts().reasons...)
}
