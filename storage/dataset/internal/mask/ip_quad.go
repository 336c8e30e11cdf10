package mask

import (
	"slices"
	"strings"
)

// A quad is four dotted numbers that would make a public IPv4 address. In
// manuals, most are section numbers or versions, so the text around them decides.
type quad struct {
	parts         [4]byte
	before, after string
}

var numberingWords = newVocabulary(`§ §§ section sections subsection sec sect chapter clause clauses paragraph para
	article appendix annex table figure fig item step rule requirement oid ec
	version versions ver v release build revision rev firmware driver
	abschnitt kapitel ziffer absatz punkt chapitre paragraphe sección seção secção capítulo apartado sezione
	capitolo paragraaf hoofdstuk rozdział bölüm раздел разделе пункт пункте глава
	versión versão versione versie wersja wersji sürüm sürümü версия версии версию
	版本 バージョン 버전 第 章节`)

var networkWords = newVocabulary(`ip ips ipv4 address addresses addr dns nameserver nameservers resolver resolvers
	server servers host hosts gateway proxy subnet ping dig nslookup traceroute ssh telnet
	connect connects connected connecting connection connections traffic packets resolves
	adresse adressen serveur dirección servidor endereço indirizzo adres serwer sunucu адрес адреса сервер
	地址 服务器 アドレス サーバ 주소 서버`)

// resolvers are the well-known addresses whose numbers are all small.
// 1.1.1.1 and 1.0.0.1 are left out: they are as often a section or a version.
var resolvers = [][4]byte{{8, 8, 8, 8}, {8, 8, 4, 4}, {9, 9, 9, 9}}

func (q quad) isAddress() bool {
	if q.runsOn() {
		return false
	}
	if q.isHostOfURL() || q.isMapped() || q.hasPort() || q.hasPrefixLength() || q.startsLogEntry() {
		return true
	}
	word, earlier := introduction(q.before)
	switch {
	case numberingWords.has(strings.TrimSuffix(word, ".")), q.numbersTitle(), q.isAmount(), q.followsProduct():
		return false
	case q.hasLargeParts(), slices.Contains(resolvers, q.parts):
		return true
	}
	return networkWords.has(word) && !endsProductName(earlier, word) || q.isLabelledIP()
}

// runsOn reports that the numbers only start a name, as in 1.2.3.4b or 1.2.3.4.tar.gz.
func (q quad) runsOn() bool {
	isLowerOrDigit := func(r rune) bool { return isLower(r) || isDigit(r) }
	return isWordRune(firstRune(q.after)) || hasMarkThen(q.after, "._", isLowerOrDigit)
}

func (q quad) isHostOfURL() bool {
	return endsInAuthority(strings.TrimSuffix(tail(q.before, maxLookAround), "@"))
}

// mappedPrefix writes an IPv4 address as one of IPv6.
const mappedPrefix = "::ffff:"

func (q quad) isMapped() bool {
	return strings.EqualFold(tail(q.before, len(mappedPrefix)), mappedPrefix)
}

// numbersTitle reports the number of a heading, or of an entry in a table of contents.
func (q quad) numbersTitle() bool {
	marks := lastLine(tail(q.before, 64))
	if strings.Trim(marks, " \t#>-*+[|") != "" {
		return false
	}
	if strings.HasPrefix(q.after, ".") {
		return hasMarkThen(q.after, ".", isBlank)
	}
	return strings.Contains(marks, "#") && isBlank(firstRune(q.after)) && slices.Max(q.parts[:]) < 100
}

// isAmount reports money or a measure with dots between its thousands.
func (q quad) isAmount() bool {
	hasCurrency := isCurrency(lastRune(strings.TrimSuffix(q.before, " ")))
	hasCents := hasMarkThen(q.after, ",", isDigit) && len(leading(head(q.after[1:], 4), isDigitOrDot)) == 2
	return slices.Min(q.parts[1:]) >= 100 && (hasCurrency || hasCents || startsWithUnit(q.after))
}

// followsProduct reports a version as in Chrome/120.0.0.0, but not the path of a URL.
func (q quad) followsProduct() bool {
	rest, hasSlash := strings.CutSuffix(tail(q.before, 32), "/")
	name := trailing(rest, isAlnum)
	isPath := isOneOf(lastRune(strings.TrimSuffix(rest, name)), "./")
	return hasSlash && isLetter(firstRune(name)) && !isPath && !networkWords.has(name)
}

// hasPort reports ":22" and " port 22".
func (q quad) hasPort() bool {
	port, isNamed := strings.CutPrefix(head(q.after, 16), ":")
	if !isNamed {
		port, isNamed = strings.CutPrefix(port, " port ")
	}
	digits := leading(port, isDigit)
	return isNamed && 2 <= len(digits) && len(digits) <= 5 && !hasMarkThen(port[len(digits):], ".", isDigit)
}

// startsLogEntry reports the client in a web server's log.
func (q quad) startsLogEntry() bool { return strings.HasPrefix(q.after, " - - ") }

// isLabelledIP reports a sentence that has spoken of an IP address, as in "The IP address of my machine is".
func (q quad) isLabelledIP() bool {
	line := lastLine(tail(q.before, maxLookAround))
	_, since, isLabelled := strings.Cut(strings.ToLower(line), "ip address")
	return isLabelled && !strings.Contains(since, ". ") && slices.Max(q.parts[:]) >= 100
}

// hasPrefixLength reports /8 to /32.
func (q quad) hasPrefixLength() bool {
	rest, hasSlash := strings.CutPrefix(head(q.after, 6), "/")
	digits := leading(rest, isDigit)
	isLength := digits == "8" || digits == "9" || len(digits) == 2 && "10" <= digits && digits <= "32"
	return hasSlash && isLength && !hasMarkThen(rest[len(digits):], ".", isDigit)
}

// hasLargeParts reports numbers that sections and versions seldom reach. Those
// count up from zero, whereas the parts of an address are spread over 0 to 255.
func (q quad) hasLargeParts() bool {
	const large, veryLarge = 32, 100
	count := 0
	for _, part := range q.parts {
		if part >= large {
			count++
		}
	}
	major, minor := q.parts[0], q.parts[1]
	if major >= veryLarge {
		return minor > 0 || count >= 2
	}
	startsAsVersion := minor == 0 || major < large && minor < 10
	return count >= 2 && !startsAsVersion
}

// endsProductName reports a word such as the last of "SQL Server", which a version follows.
func endsProductName(earlier, word string) bool {
	previous, _ := lastWord(earlier)
	isAcronym := word == strings.ToUpper(word)
	isNamePart := isCapitalised(previous) && !networkWords.has(previous) && !isPassedOver(previous)
	return isCapitalised(word) && !isAcronym && isNamePart && strings.HasSuffix(earlier, previous+" ")
}
