package mask

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The length of a number with its calling code. The upper limit is E.164's.
const (
	minPhoneDigits = 7
	maxPhoneDigits = 15
)

func phones(text string) iter.Seq[span] {
	return inOrder(around(text, "+", phoneAt), around(text, "＋", phoneAt))
}

var phoneWords = newVocabulary(`tel telephone phone fax telefax mobile cell call ring dial whatsapp sms hotline
	telefon fon mobil tél téléphone teléfono telefono telefone telefoon тел телефон факс 电话 電話 手机 전화`)

func phoneAt(text string, at int) (span, bool) {
	const maxBytes = 96
	_, signSize := utf8.DecodeRuneInString(text[at:])
	before, after := strings.TrimSuffix(text[:at], `\`), head(text[at+signSize:], maxBytes)
	groups := digitGroups(after)
	if isDigit(lastRune(before)) || len(groups.digits()) < minPhoneDigits {
		return span{}, false
	}
	word, _ := introduction(before)
	isAnnounced := phoneWords.has(strings.TrimSuffix(word, "."))
	if !isAnnounced && groups.isAddedTo(before) {
		return span{}, false
	}
	number := groups.phone(after, isAnnounced)
	if number == nil {
		return span{}, false
	}
	hit := span{Start: at, End: at + signSize + number.last().end}
	if number.closesOuterBracket() && strings.HasSuffix(text[:at], "(") {
		hit.Start--
	}
	return hit, true
}

// endsInOperand reports whether a plus sign straight after a text would add to it.
func endsInOperand(text string) bool {
	r := lastRune(text)
	return isWordRune(r) || isOneOf(r, "+)]}^")
}

// A group is a run of digits in what may be a phone number.
type group struct {
	separator string // what leads up to the digits
	digits    string
	end       int // in bytes from the plus sign
}

// A number is the groups that follow a plus sign.
type number []group

func digitGroups(text string) number {
	const maxGroups = 10
	var n number
	for end := 0; len(n) < maxGroups; {
		separator := leading(text[end:], isPhoneSeparator)
		digits := leading(text[end+len(separator):], isDigit)
		if digits == "" || !joinsGroups(separator, len(n) == 0) {
			break
		}
		end += len(separator) + len(digits)
		n = append(n, group{separator, digits, end})
	}
	return n
}

func isPhoneSeparator(r rune) bool {
	return isBlank(r) || isDash(r) || isInvisible(r) || isOneOf(r, "./()·（）")
}

// isInvisible reports a mark that lets a number wrap, or keeps it left to right in Hebrew or Arabic.
func isInvisible(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) }

func joinsGroups(separator string, isFirst bool) bool {
	if isFirst {
		separator = strings.TrimLeftFunc(separator, isInvisible)
		return strings.TrimSuffix(strings.TrimFunc(separator, isBlank), "(") == "" && len(separator) <= 3
	}
	const maxRunes = len(") - (")
	endsSentence := strings.Contains(separator, ".") && strings.ContainsFunc(separator, isBlank)
	return !endsSentence && !strings.Contains(separator, "..") && utf8.RuneCountInString(separator) <= maxRunes
}

func (n number) last() group { return n[len(n)-1] }

func (n number) digits() string {
	var digits strings.Builder
	for _, g := range n {
		digits.WriteString(g.digits)
	}
	return digits.String()
}

// isAddedTo reports a sum. Inline elements can join a label to its number,
// so a term straight before the sign is not enough where the digits are set out as for dialling.
func (n number) isAddedTo(before string) bool {
	if isBlank(firstRune(n[0].separator)) {
		return len(n) < 3 || endsInOperand(strings.TrimSuffix(before, " "))
	}
	return endsInOperand(before) && !n.isSetOut()
}

// isSetOut reports a calling code, a space, and at least two more groups.
func (n number) isSetOut() bool {
	code, _ := n.split()
	return len(n) >= 3 && n[0].digits == code && isBlank(firstRune(n[1].separator))
}

// closesOuterBracket reports a number that is written as in "(+48) 22 525 80 00".
func (n number) closesOuterBracket() bool {
	for _, g := range n {
		if i := strings.IndexAny(g.separator, "()"); i >= 0 {
			return g.separator[i] == ')'
		}
	}
	return false
}

// phone returns the groups that make a phone number, or nil. It takes the most
// that fit the country. After a word such as "Tel.", any length of E.164 will do.
func (n number) phone(text string, isAnnounced bool) number {
	var misfit number
	for count := len(n); count > 0; count-- {
		candidate := n[:count]
		if !candidate.endsBefore(text[candidate.last().end:]) || !candidate.couldBeDialled() {
			continue
		}
		if !isAnnounced && candidate.looksLikeQuantity() {
			continue
		}
		if candidate.fitsCountry() {
			return candidate
		}
		if isAnnounced && misfit == nil {
			misfit = candidate
		}
	}
	return misfit
}

// endsBefore reports whether the number can end here: whether its last group is
// whole, and is not a time, a price, a year or a remark in brackets.
func (n number) endsBefore(after string) bool {
	last := n.last()
	switch {
	case hasMarkThen(after, ".:-", isDigit):
		return false
	case startsWithUnit(after) && len(last.digits) <= len("999"):
		return false
	case n.endsInPrice(after):
		return false
	case len(n) == 1:
		hasExtension := hasMarkThen(after, "x", isDigit)
		return hasExtension || !isWordRune(firstRune(after))
	}
	return !strings.ContainsAny(last.separator, "(（") && !n.endsInYear()
}

// endsInPrice reports "9.99", or the start of "19,99", after what is a number without it.
func (n number) endsInPrice(after string) bool {
	last, rest := n.last(), n[:len(n)-1]
	if hasMarkThen(after, ",", isDigit) {
		return len(last.digits) <= 3 && rest.fitsCountry()
	}
	if len(rest) == 0 || !isBlank(lastRune(rest.last().separator)) {
		return false
	}
	return last.separator == "." && len(last.digits) == 2 && rest[:len(rest)-1].fitsCountry()
}

// endsInYear reports a year after what is a number of the usual length without it.
func (n number) endsInYear() bool {
	const usualDigits = 11
	last, rest := n.last(), n[:len(n)-1]
	isYear := len(last.digits) == 4 && "1900" <= last.digits && last.digits < "2100"
	standsApart := strings.ContainsFunc(last.separator, isBlank)
	return isYear && standsApart && len(rest.digits()) >= usualDigits && rest.fitsCountry()
}

func (n number) couldBeDialled() bool {
	code, national := n.split()
	length := len(code) + len(strings.TrimPrefix(national, "0"))
	return code != "" && minPhoneDigits <= length && length <= maxPhoneDigits
}

// split returns the calling code, which is empty if there is no such code, and the digits after it.
func (n number) split() (code, national string) {
	digits := n.digits()
	for size := 1; size <= min(3, len(digits)); size++ {
		if _, isCode := nationalLengths[digits[:size]]; isCode {
			return digits[:size], digits[size:]
		}
	}
	return "", digits
}

func (n number) fitsCountry() bool {
	code, national := n.split()
	if code == "1" && strings.HasPrefix(national, "0") {
		return false
	}
	// The trunk prefix of "+44 (0)20" is not dialled from abroad.
	length := len(strings.TrimPrefix(national, "0"))
	limits, isCode := nationalLengths[code]
	return isCode && limits.min <= length && length <= limits.max
}

// looksLikeQuantity reports the ways in which other things are written with a sign.
func (n number) looksLikeQuantity() bool {
	const minRunTogetherDigits = 10
	code, _ := n.split()
	digits := n.digits()
	isShort := n[0].digits != code && len(digits) < minRunTogetherDigits
	isRound := strings.HasSuffix(digits, "000000")
	hasShape := func(isShape func(number) bool) bool { return isShape(n) }
	return isShort || isRound || slices.ContainsFunc(quantityShapes, hasShape)
}

var quantityShapes = []func(number) bool{
	number.isDecimal, number.isThousands, number.isDate, number.isRoundRange, number.isSingleDigits,
}

// isDecimal reports a fraction or a coordinate. A number with dots has more than one.
func (n number) isDecimal() bool {
	return len(n) > 1 && n[1].separator == "." && (len(n) == 2 || n[2].separator != ".")
}

// isThousands reports an amount in groups of three. With three such groups after the
// first it must be round, because that is how Spain and Poland write phone numbers.
func (n number) isThousands() bool {
	isOtherwise := func(g group) bool { return len(g.digits) != 3 || strings.ContainsAny(g.separator, "-()/") }
	if len(n) < 2 || slices.ContainsFunc(n[1:], isOtherwise) {
		return false
	}
	return len(n) <= 3 || n[1].digits == "000" || n[len(n)-2].digits == "000"
}

func (n number) isDate() bool {
	if len(n) < 3 {
		return false
	}
	year, month, day := n[0], n[1], n[2]
	hasHyphens := month.separator == "-" && day.separator == "-"
	return hasHyphens && len(year.digits) >= 4 && len(month.digits) == 2
}

func (n number) isRoundRange() bool {
	return len(n) == 2 && strings.HasSuffix(n[0].digits, "00") && strings.HasSuffix(n[1].digits, "00")
}

func (n number) isSingleDigits() bool {
	const maxSingles = 4
	singles := 0
	for _, g := range n {
		if len(g.digits) == 1 {
			singles++
		}
	}
	return singles > maxSingles
}
