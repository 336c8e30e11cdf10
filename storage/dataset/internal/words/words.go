// Package words finds and counts the words of a text, in scripts with spaces and without.
package words

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// Unspaced reports a letter of a script that is written without spaces. Each counts as a word.
func Unspaced(r rune) bool {
	const firstThai = 0xe00
	return r >= firstThai && unicode.In(r, unspacedScripts...)
}

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

// Count returns the number of words in a text.
func Count(text string) (n int64) {
	for field := range Fields(text) {
		n += int64(max(1, field.Unspaced))
	}
	return n
}

// A Field is a run of characters between spaces, with a count of each kind. Letters leaves out those that are Unspaced.
type Field struct {
	Text                      string
	Letters, Digits, Unspaced int
}

// Fields splits a text as strings.Fields does. Every byte of an export comes through here, so it counts in the same pass.
func Fields(text string) iter.Seq[Field] {
	return func(yield func(Field) bool) {
		for text != "" {
			var field Field
			field, text = cutField(text)
			if field.Text != "" && !yield(field) {
				return
			}
		}
	}
}

// cutField returns what comes before the first space, and what follows that.
func cutField(text string) (field Field, rest string) {
	for at, size := 0, 0; at < len(text); at += size {
		var k kind
		if text[at] < utf8.RuneSelf {
			k, size = asciiKinds[text[at]], 1
		} else {
			k, size = firstKind(text[at:])
		}
		switch k {
		case letter:
			field.Letters++
		case space:
			field.Text = text[:at]
			return field, text[at+size:]
		case digit:
			field.Digits++
		case unspaced:
			field.Unspaced++
		}
	}
	field.Text = text
	return field, ""
}

type kind uint8

const (
	other kind = iota
	space
	letter
	digit
	unspaced
)

var asciiKinds = func() (kinds [utf8.RuneSelf]kind) {
	for r := range kinds {
		kinds[r], _ = firstKind(string(rune(r)))
	}
	return kinds
}()

func firstKind(text string) (k kind, size int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case unicode.IsSpace(r):
		return space, size
	case Unspaced(r):
		return unspaced, size
	case unicode.IsLetter(r):
		return letter, size
	case unicode.IsNumber(r):
		return digit, size
	}
	return other, size
}
