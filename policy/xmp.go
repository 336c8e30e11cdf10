package policy

import (
	"bytes"
	"cmp"
	"html"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/pdf/lazy"
)

// This file reads the refusals in a PDF's XMP. It matches names without their namespaces, which are
// often wrong, and uses no XML parser, which would stop at the first slip and miss what follows.

const (
	xmpWhere           = "xmp"
	maxEmbeddedLicence = 500 << 10
)

// xmpRefusals returns what the XMP packets of the PDF at url say against training, in one reason a signal.
func xmpRefusals(url string, packets [][]byte) (l licensing) {
	var says xmpStatements
	for _, packet := range packets {
		packet = withoutProse(packet)
		says.readProperties(packet)
		says.readLicences(packet)
	}
	if says.reservation != "" {
		l.reasons = append(l.reasons, Reason{SignalTDMRep, xmpWhere, printable("tdm:reservation: " + says.reservation + says.policy)})
	}
	if says.prohibition != "" {
		l.reasons = append(l.reasons, Reason{SignalPLUS, xmpWhere, "plus:DataMining: " + says.prohibition})
	}
	l.add(xmpWhere, says.terms(url))
	return l
}

// xmpProse matches a title or a description that has no markup but RDF's, and so can only mention a refusal.
// No match runs past the start of another, which keeps the search linear.
var xmpProse = lazy.Regexp(`<dc:(?:title|description)(?:\s[^<>]*)?>(?:[^<]|</?rdf:(?:Alt|li)\b[^<>]*>)*</dc:(?:title|description)>|` +
	`dc:(?:title|description)="[^"<]*[^"<=]"`)

// proseCDATA matches the start of a title or a description whose text is a CDATA section.
var proseCDATA = lazy.Regexp(`(<dc:(?:title|description)>(?:\s*<rdf:(?:Alt|li)\b[^<>]*>)*\s*)<!\[CDATA\[[^\[\]]*\]\]>`)

func withoutProse(packet []byte) []byte {
	return xmpProse().ReplaceAllLiteral(proseCDATA().ReplaceAll(packet, []byte("$1")), []byte(" "))
}

// xmpStatements are those of all packets together. Any one refusal stands.
type xmpStatements struct {
	reservation string   // the word that reserves
	policy      string   // the citation of a TDM policy
	prohibition string   // a term of the PLUS vocabulary
	licences    [][]byte // the source of each rsl element
}

// xmpProperty matches the start of an element or an attribute that may refuse. Its groups hold the name of one or the other.
var xmpProperty = lazy.Regexp(`(?i)<\s*` + xmpName + `[\s/>]|[\s"']` + xmpName + `\s*=`)

const xmpName = `(?:[\w.-]+:)?(?:tdm[-_]?)?(reservation|policy|data[-_]?mining)`

// readProperties looks for each value only as far as the next property, so that no byte is read for two.
func (s *xmpStatements) readProperties(packet []byte) {
	matches := xmpProperty().FindAllSubmatchIndex(packet, -1)
	for i, m := range matches {
		end := len(packet)
		if i+1 < len(matches) {
			end = matches[i+1][0]
		}
		if isElement := m[2] >= 0; isElement {
			s.note(string(packet[m[2]:m[3]]), elementValue(packet[m[3]:end]))
		} else {
			s.note(string(packet[m[4]:m[5]]), attributeValue(packet[m[1]:end]))
		}
	}
}

var (
	xmlValue   = lazy.Regexp(`^\s*(?:"([^"<>]*)|'([^'<>]*)|([^\s<>]*))`)
	xmlComment = lazy.Regexp(`(?s)<!--.*?(?:-->|$)|<!\[CDATA\[|\]\]>`)
	// rdfWrapping matches the rest of a start tag, and then text within RDF's containers.
	rdfWrapping = lazy.Regexp(`^[^<>]*>?(?:[^<]|</?rdf:(?:Alt|Bag|Seq|li|value|Description)\b[^<>]*>)*`)
	rdfValue    = lazy.Regexp(`\b(?:resource|value)\s*=`)
	xmlTag      = lazy.Regexp(`^[^<>]*>|<[^<>]*>`)
)

// attributeValue reads from after an equals sign. The quotes may be missing.
func attributeValue(source []byte) string {
	m := xmlValue().FindSubmatch(source)
	return html.UnescapeString(string(slices.Concat(m[1:]...)))
}

// elementValue reads from after an element's name. The value is its text, or an rdf:resource or rdf:value.
func elementValue(source []byte) string {
	source = rdfWrapping().Find(xmlComment().ReplaceAllLiteral(source, nil))
	values := []string{html.UnescapeString(string(xmlTag().ReplaceAllLiteral(source, []byte(" "))))}
	for _, after := range rdfValue().Split(string(source), -1)[1:] {
		values = append(values, attributeValue([]byte(after)))
	}
	return strings.Join(values, " ")
}

// plusProhibition matches the terms that forbid data mining. Each covers training or may cover it:
// even the one for generative AI alone, since nobody knows what a dataset will train.
var plusProhibition = lazy.Regexp(`(?i)DMI-PROHIBITED(?:-(?:AIMLTRAINING|GENAIMLTRAINING|EXCEPTSEARCHENGINEINDEXING|SEECONSTRAINT|SEEEMBEDDEDRIGHTSEXPR|SEELINKEDRIGHTSEXPR))?`)

// note keeps only known words and URLs of a value, since a slip could have put the document's text there.
func (s *xmpStatements) note(name, value string) {
	switch fold(name) {
	case "reservation":
		words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \t\r\n,;\"'/", r) })
		if i := slices.IndexFunc(words, reserves); i >= 0 {
			s.reservation = cmp.Or(s.reservation, fold(words[i]))
		}
	case "policy":
		if url := strings.TrimSpace(value); isPolicyURL(url) {
			s.policy = cmp.Or(s.policy, citePolicy(url))
		}
	default:
		s.prohibition = cmp.Or(s.prohibition, strings.ToUpper(plusProhibition().FindString(value)))
	}
}

func isPolicyURL(value string) bool {
	return fullURL.MatchString(value) && len(strings.Fields(value)) == 1
}

var (
	rslStart = lazy.Regexp(`(?i)<(?:[\w.-]+:)?rsl(?:[\s/>]|$)`)
	rslEnd   = lazy.Regexp(`(?i)</(?:[\w.-]+:)?rsl\s*>`)
)

// readLicences takes a licence without an end tag to run to the end of the packet.
func (s *xmpStatements) readLicences(packet []byte) {
	for len(s.licences) <= maxLicences {
		start := rslStart().FindIndex(packet)
		if start == nil {
			return
		}
		packet = packet[start[0]:]
		length := len(packet)
		if end := rslEnd().FindIndex(packet); end != nil {
			length = end[1]
		}
		if !slices.ContainsFunc(s.licences, func(known []byte) bool { return bytes.Equal(known, packet[:length]) }) {
			s.licences = append(s.licences, packet[:length])
		}
		packet = packet[length:]
	}
}

// terms returns what the embedded licences say of the PDF at url.
func (s *xmpStatements) terms(url string) (terms Terms) {
	if len(s.licences) > maxLicences {
		return tooManyLicences
	}
	for _, source := range s.licences {
		terms = terms.and(embeddedTerms(url, source))
	}
	return terms
}

// embeddedTerms reads one licence. If no entry names the file's address, all of them apply,
// since a file takes its licence along when it is moved or renamed.
func embeddedTerms(url string, source []byte) Terms {
	var file File
	if len(source) > maxEmbeddedLicence {
		file.unreadable("is too large to be read")
	} else {
		file.parseRSL(source)
	}
	at, licence := addressOf(url), compileLicence(url, file.paths)
	terms := licence.inlineTerms([]address{at})
	if !slices.ContainsFunc(licence.entries, func(e licenceEntry) bool { return e.covers(at) }) {
		for _, rule := range file.paths {
			terms = terms.and(rule.terms(url))
		}
	}
	if citesProse().MatchString(terms.Refusal) {
		terms.Refusal = "the licence refuses training"
	}
	return terms
}

// citesProse matches a refusal that quotes words where a URL belongs.
var citesProse = lazy.Regexp(`^<content url="[^"]*\s`)
