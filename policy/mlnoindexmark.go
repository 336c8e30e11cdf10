package policy

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/redact"
	"github.com/heedbot/heedbot/policy/internal/spelling"
)

// A tag is marked if it holds the word anywhere that a name could have been meant.
// Only inside a well-formed value is the word a mere mention.
var mlnoindexMark = mark{SignalMLNoIndex, "<? mlnoindex>", redact.Mark{
	Words: mlnoindexWords, OptOut: true,
	On: func(t *markup.Token) bool {
		_, marked := mlnoindexInTag(t)
		return marked
	},
	Cite: func(l *markup.Lexer) string {
		found, _ := mlnoindexInTag(&l.Token)
		return found.cited
	},
}}

// An occurrence is a place where the word mlnoindex counts as a refusal.
type occurrence struct {
	// cited quotes it, with "…" for whatever may be page text.
	cited string
	// damaged says that it is not written as MLNoIndex 2023.1 has it.
	damaged bool
}

// bracketedAddress matches the start of <https://example.org/mlnoindex> or <mlnoindex@example.org>, which are no tags.
var bracketedAddress = regexp.MustCompile(`^(?i:https?:|ftp:|mailto:.*|www\..+|[\w.+-]+@[\w-]+(?:\.[\w-]+)+)$`)

func mlnoindexInTag(t *markup.Token) (found occurrence, ok bool) {
	if t.Atom == 0 && bracketedAddress.Match(t.Name) {
		return occurrence{}, false
	}
	for _, a := range t.Attrs {
		found, ok = mlnoindexInAttr(a)
		if ok {
			return occurrence{"<" + markup.ElementName(t.Atom) + " " + found.cited + ">", found.damaged || t.Mended || t.Hidden}, true
		}
	}
	if word := mlnoindexWord(t.Name); word != "" {
		return occurrence{"<" + elide(t.Name, word) + ">", true}, true
	}
	return occurrence{}, false
}

func mlnoindexInAttr(a markup.Attr) (found occurrence, ok bool) {
	if a.Form == markup.Borrowed && !slices.Contains(mlnoindexWords, strings.TrimPrefix(fold(string(a.Key)), "data-")) {
		return occurrence{}, false // it is enough that it marks the tag in which it was written
	}
	if word := mlnoindexWord(a.Key); word != "" {
		withdrawn := bytes.HasSuffix(a.Key, []byte(word)) && !mlnoindexRefuses(a.Value())
		return occurrence{citeKey(a, word), !a.Is("mlnoindex") || !a.WellFormed()}, !withdrawn
	}
	word := mlnoindexWord(a.Val)
	switch {
	case word == "":
		return occurrence{}, false
	case isClass(a) && hasMLNoIndexClass(a.Value()):
		return occurrence{`class="` + elide(bytes.TrimSpace(a.Val), word) + `"`, true}, true
	}
	return occurrence{"…" + word + "…", true}, !onlyMentions(a)
}

// citeKey quotes an attribute whose key holds the word.
func citeKey(a markup.Attr, word string) string {
	key := elide(a.Key, word)
	if strings.EqualFold(string(a.Key), "data-"+word) {
		key = string(a.Key)
	}
	if a.Form == markup.Valueless || a.Form == markup.Spill {
		return key
	}
	return key + `="` + quote(a.Value()) + `"`
}

// elide returns the word, with "…" for what is before and after it in text.
func elide(text []byte, word string) string {
	before, after, _ := bytes.Cut(text, []byte(word))
	return strings.Repeat("…", min(1, len(before))) + word + strings.Repeat("…", min(1, len(after)))
}

func isClass(a markup.Attr) bool {
	return a.Is("classname") || spelling.Near(fold(string(a.Key)), "class")
}

func hasMLNoIndexClass(classes string) bool {
	names := strings.FieldsFunc(fold(classes), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	})
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(mlnoindexWords, name) })
}

// onlyMentions reports whether a value that holds the word is well-formed.
func onlyMentions(a markup.Attr) bool {
	if a.Form != markup.Bare {
		return a.Form == markup.InQuotes || a.Form == markup.Carrier
	}
	start, end := mlnoindexWords.Find(a.Val)
	switch {
	case bytes.ContainsAny(a.Val, `"'<`):
		return false
	case end < len(a.Val) && a.Val[end] != '=':
		return true // a name would end here
	case start == 0:
		return takesName(a)
	}
	return standsApart(a, a.Val[:start])
}

// namingKeys are the attributes whose value may well be just the word. In any other, as in
// <p hidden=mlnoindex>, the real value is taken to be missing, and the word is a mark.
var namingKeys = strings.Fields("href src id title alt name for value content")

func takesName(a markup.Attr) bool {
	return slices.ContainsFunc(namingKeys, a.Is) || bytes.HasPrefix(a.Key, []byte("aria-"))
}

// standsApart reports whether the word ends a URL or a longer name, after a separator. If not, a space was lost.
func standsApart(a markup.Attr, before []byte) bool {
	last := before[len(before)-1]
	if a.Is("href") || a.Is("src") || bytes.Contains(before[:len(before)-1], []byte("/")) {
		return strings.IndexByte("-_.:/#?=&+@~", last) >= 0 || bytes.HasSuffix(before, []byte("%20"))
	}
	isName := takesName(a) || a.Is("class") || bytes.HasPrefix(a.Key, []byte("data-"))
	return isName && strings.IndexByte("-_.:", last) >= 0
}
