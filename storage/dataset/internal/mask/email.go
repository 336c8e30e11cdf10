package mask

import (
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// The limits of RFC 5321 §4.5.3.1, with room for escapes in the local part.
const (
	maxLocalBytes  = 128
	maxDomainBytes = 255
)

// maxUnspacedLetters is how much of a run of Chinese or the like is taken for
// a name, since nothing shows where the sentence stops and the name starts.
const maxUnspacedLetters = 4

func emails(text string) iter.Seq[span] {
	return inOrder(emailsAround(text, "@"), emailsAround(text, "%40"))
}

func emailsAround(text, sign string) iter.Seq[span] {
	return around(text, sign, func(text string, at int) (span, bool) {
		domain := domainAtStart(head(text[at+len(sign):], maxDomainBytes))
		if domain == "" {
			return span{}, false
		}
		local := localPartAtEnd(tail(text[:at], maxLocalBytes))
		hit := span{Start: at - len(local), End: at + len(sign) + len(domain)}
		before, after := text[:hit.Start], text[hit.End:]
		return hit, local != "" && isMailbox(tail(before, maxLookAround), local, after)
	})
}

// isMailbox rules out the other things that are written as an address is.
func isMailbox(before, local, after string) bool {
	isHandle := strings.HasSuffix(before, "@") // as in @ann@social.example
	return !isHandle && !isLogin(before, local, after) && !isMessageID(before, local)
}

// isMessageID reports a name that a machine made, in a link to a mailing list's archive.
func isMessageID(before, local string) bool {
	const timestampDigits = 14
	word := trailing(before, func(r rune) bool { return isURLSafe(r) || isOneOf(r, ":/.?=&%+#~") })
	digits := countOf(local, isDigit)
	isMachineMade := digits >= timestampDigits || digits > 0 && countOf(local, isUpper) > 2
	// A query often holds a reader's own address, such as AnnBergLund85.
	mayBePerson := strings.Contains(word, "?") && digits <= len("1985")
	return strings.Contains(word, "://") && isMachineMade && !mayBePerson
}

// localPartAtEnd returns the name that ends a text, without the punctuation that leads up to it.
func localPartAtEnd(text string) string {
	if isUnspaced(lastRune(text)) {
		name := []rune(trailing(text, isUnspaced))
		return string(name[max(0, len(name)-maxUnspacedLetters):])
	}
	local := trailing(text, isLocalRune)
	for i := len(local) - 1; i >= 0; i-- {
		if size := boundaryAtStart(local[i:]); size > 0 {
			local = local[i+size:]
			break
		}
	}
	local = strings.TrimLeft(local, `.-'’&%\`+string(zeroWidthSpace))
	if !strings.ContainsFunc(local, isWordRune) {
		return ""
	}
	return local
}

func isLocalRune(r rune) bool {
	return isWordRune(r) || r == zeroWidthSpace || isOneOf(r, `._+-'’&%\`)
}

// boundaryAtStart returns the length of something that cannot be inside a
// name: an ellipsis, a backslash that is no escape, or an encoded delimiter.
func boundaryAtStart(s string) int {
	switch {
	case strings.HasPrefix(s, ".."):
		return 2
	case s[0] == '\\' && !isOneOf(firstRune(s[1:]), "._+-&"):
		return 1
	case startsWithPercentCode(s) && !strings.EqualFold(s[:3], "%2B"):
		return 3
	}
	return 0
}

func startsWithPercentCode(s string) bool {
	return len(s) >= 3 && s[0] == '%' && consistsOf(s[1:3], isHex)
}

// domainAtStart returns the longest name at the start of a text that ends in a
// top-level domain. That rules out files and versions, such as logo@2x.png.
func domainAtStart(text string) string {
	end := 0
	for from := 0; ; {
		label := labelAtStart(text[from:])
		startsSentence := end > 0 && isCapitalised(label) && !strings.ContainsFunc(text[:end], isUpper)
		if label == "" || startsSentence {
			return text[:end]
		}
		if from > 0 {
			if top := topLevelDomainAtStart(label); top != "" {
				end = from + len(top)
			}
		}
		from += len(label)
		if !strings.HasPrefix(text[from:], ".") {
			return text[:end]
		}
		from++
	}
}

func labelAtStart(text string) string {
	if isUnspaced(firstRune(text)) {
		return leading(text, isUnspaced)
	}
	return leading(text, func(r rune) bool { return isWordRune(r) || r == '-' || r == zeroWidthSpace })
}

// topLevelDomainAtStart allows for a word that follows without a space, as in "orgPhone".
func topLevelDomainAtStart(label string) string {
	if isTopLevelDomain(label) {
		return label
	}
	const maxBytes = 18
	previous := utf8.RuneError
	for i, r := range head(label, maxBytes) {
		startsWord := !isWordRune(r) || isLower(previous) && isUpper(r)
		if startsWord && isTopLevelDomain(label[:i]) {
			return label[:i]
		}
		previous = r
	}
	return ""
}

// unlistedDomains are kept for examples and private networks, or are commonly used for them.
var unlistedDomains = newVocabulary(`example test invalid localhost local localdomain internal lan corp tld
	测试 測試 广告 テスト 테스트 испытание δοκιμή परीक्षा إختبار آزمایشی`)

func isTopLevelDomain(label string) bool {
	if len(label) < 2 {
		return false
	}
	label = strings.ToLower(label)
	if unlistedDomains.words[label] {
		return true
	}
	ascii, err := idna.Punycode.ToASCII(label)
	if err != nil {
		return false
	}
	_, isListed := publicsuffix.PublicSuffix("example." + ascii)
	return isListed
}

var loginCommands = newVocabulary("ssh scp sftp rsync mosh")

// isLogin reports a user at a host, which only looks like an address.
func isLogin(before, user, after string) bool {
	command := trailing(strings.TrimSuffix(before, " "), isAlnum)
	return loginCommands.words[command] || endsInAuthority(before) || startsWithRemotePath(user, after)
}

// endsInAuthority reports whether a text ends between a URL's "//" and its path.
func endsInAuthority(text string) bool {
	userinfo := trailing(text, func(r rune) bool { return isAlnum(r) || isOneOf(r, `:._-~%!$&*+=^\`) })
	rest := strings.TrimSuffix(text, userinfo)
	return strings.HasSuffix(rest, "//") && !strings.HasSuffix(rest, "mailto://")
}

// startsWithRemotePath reports what follows the host in git@host:tides.git, or a port.
func startsWithRemotePath(user, after string) bool {
	after, hasColon := strings.CutPrefix(after, ":")
	if !hasColon {
		return false
	}
	path := leading(head(after, maxLookAround), func(r rune) bool { return isAlnum(r) || isOneOf(r, "/~._-") })
	path = strings.TrimRight(path, ".")
	isRepository := user == "git" && path != ""
	isPort := consistsOf(path, isDigit) && len(path) <= len("65535")
	return isRepository || isPort || strings.ContainsAny(path, "/~")
}
