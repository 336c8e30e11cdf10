package policy

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/redact"
	"github.com/heedbot/heedbot/policy/internal/robots"
	"github.com/heedbot/heedbot/policy/internal/spelling"
)

// Lint tells a publisher of what looks like a refusal in a page and is none, and of
// each damaged mark that counts all the same. It changes no verdict.
func (s *Site) Lint(page Page) []string {
	warnings := s.policy.lintHeaders(page)
	if page.IsPDF() {
		return warnings
	}
	if page.Rendering != nil {
		page = s.newHistory(page).shown(page)
	}
	media, text, err := s.decodeBody(page)
	text = decode.ReplaceNULs(text, "")
	if err != nil || s.policy.isPlain(media, text) {
		return warnings
	}
	var found findings
	lines := lineCounter{text: text}
	s.policy.lintDocument(text, media == decode.XHTML, 0, func(offset int, message string) {
		found.add(lines.at(offset), message)
	})
	return append(warnings, found.warnings()...)
}

// lintDocument reports on a document that is so many frames deep. What it finds in a frame is put at the iframe's tag.
func (p *Policy) lintDocument(text []byte, xhtml bool, depth int, report func(offset int, message string)) {
	l := markup.NewLexer(text, xhtml)
	if mlnoindexWords.In(text) {
		l.Marks = mlnoindexWords
	}
	for l.Next() && !l.Incomplete {
		if l.Kind != markup.StartTag {
			continue
		}
		for _, message := range p.lintTag(l) {
			report(l.Start, message)
		}
		switch {
		case !l.HasSrcdoc() || depth == maxFrameDepth:
		case l.SrcdocIsWhole():
			p.lintDocument([]byte(l.Get("srcdoc")), false, depth+1, func(_ int, message string) { report(l.Start, message) })
		default:
			report(l.Start, "a srcdoc is not read, since its tag is damaged; look for a stray or missing quote")
		}
	}
}

func (p *Policy) lintTag(l *markup.Lexer) (messages []string) {
	if len(l.Marks) > 0 {
		if found, ok := p.mlnoindexInToken(l); ok && found.damaged {
			return []string{"a damaged or non-standard mark was honoured: " + found.cited + "; other crawlers may miss it"}
		}
	}
	if l.Atom == atom.Meta {
		for _, m := range readMeta(redact.NewTag(l)) {
			messages = append(messages, p.lintMeta(m)...)
		}
	}
	for _, a := range l.Attrs {
		if (a.Form == markup.Runaway || a.Form == markup.Carrier) && a.Is("href") {
			messages = append(messages, "a link holds markup and is not followed; look for a missing quote")
		}
		if written := ineffectiveMark(a); written != "" {
			element := markup.ElementName(l.Atom)
			messages = append(messages, "<"+element+" "+written+"> has no effect; write <"+element+" mlnoindex>")
		}
	}
	return messages
}

// ineffectiveMark returns an attribute that looks like a mark and is none, as written, or "".
func ineffectiveMark(a markup.Attr) string {
	if looksLikeMark(a.Key) {
		return string(a.Key)
	}
	if !a.Is("class") {
		return ""
	}
	for class := range bytes.FieldsSeq(a.Val) {
		if looksLikeMark(class) {
			return `class="` + string(class) + `"`
		}
	}
	return ""
}

func looksLikeMark(name []byte) bool {
	const longest = len("data-ml-no-index")
	// Nearly every name fails this quick test.
	if len(name) > longest || !bytes.ContainsAny(name, "nN") || !bytes.ContainsAny(name, "oOxX") {
		return false
	}
	if mlnoindexWords.In(name) || strings.EqualFold(string(name), "data-nosnippet") {
		return false
	}
	word := strings.TrimPrefix(joiners.Replace(fold(string(name))), "data")
	return isNoAIWord(word) || word == "noindex" || spelling.Near(word, "mlnoindex") || spelling.Near(word, "nosnippet")
}

var (
	refusingValues = slices.Concat(noAIWords, []string{"noindex", "nofollow", "noarchive", "nocache", "nosnippet", "none", "mlnoindex"})
	metaNames      = []string{"robots", "mlnoindex", "tdm-reservation", "content-signal", "content-usage", "ai-training"}
	headerNames    = []string{"X-Robots-Tag", "TDM-Reservation", "Content-Signal", "Content-Usage"}
)

// nearMiss returns the one of the known words that written was meant for, or "" if it is one of them or like none.
func nearMiss(written string, known []string) string {
	if slices.ContainsFunc(known, func(word string) bool { return strings.EqualFold(word, written) }) {
		return ""
	}
	letters := func(word string) string { return strings.ReplaceAll(joiners.Replace(fold(word)), " ", "") }
	written = letters(written)
	for _, word := range known {
		if spelling.Near(written, letters(word)) {
			return word
		}
	}
	return ""
}

func didYouMean(what, written, meant string) string {
	return what + ` "` + written + `" is not one that heedbot knows; did you mean "` + meant + `"?`
}

func (p *Policy) agents() []string { return append([]string{p.agent}, p.aiCrawlers...) }

func (p *Policy) lintMeta(m meta) (messages []string) {
	if meant := nearMiss(m.written, append(p.agents(), metaNames...)); meant != "" && !mlnoindexWords.In([]byte(m.name)) {
		messages = append(messages, didYouMean("the meta name", m.written, meant))
	}
	if p.addressesCrawler(m) {
		messages = append(messages, p.lintValues(m.content)...)
	}
	if m.name == "tdm-reservation" && isUnclearReservation(m.content) {
		messages = append(messages, unclearReservation(m.content))
	}
	return messages
}

func (p *Policy) lintValues(list string) (messages []string) {
	const longest = 4 << 10 // no real list comes near it
	for _, v := range parseValues(list[:min(len(list), longest)]) {
		honoured := isNoAIWord(v.Name) || mlnoindexWords.In([]byte(v.Name))
		if meant := nearMiss(v.Name, refusingValues); meant != "" && !honoured {
			messages = append(messages, didYouMean("the value", v.Name, meant))
		}
		if meant := nearMiss(v.Agent, p.agents()); meant != "" {
			messages = append(messages, didYouMean("the crawler", v.Agent, meant))
		}
	}
	return messages
}

func (p *Policy) lintHeaders(page Page) (warnings []string) {
	var messages []string
	for _, name := range slices.Sorted(maps.Keys(page.Header)) {
		if meant := nearMiss(strings.TrimSpace(name), headerNames); meant != "" {
			messages = append(messages, didYouMean("the name", name, meant))
		}
	}
	for _, line := range headerValues(page.Header, "X-Robots-Tag") {
		messages = append(messages, p.lintValues(line)...)
	}
	for _, value := range headerValues(page.Header, "TDM-Reservation") {
		if isUnclearReservation(value) {
			messages = append(messages, unclearReservation(value))
		}
	}
	for _, message := range messages[:min(len(messages), maxWarnings)] {
		warnings = append(warnings, "header: "+printable(message))
	}
	return warnings
}

// lintFile finds the near misses in a robots.txt or an ai.txt.
func (p *Policy) lintFile(f *File) (warnings []string) {
	if f.robots == nil {
		return nil
	}
	var found findings
	for _, line := range f.robots.All(robots.UserAgent, robots.Disallow, robots.DisallowAITraining) {
		if line.Misspelt {
			found.add(line.Number, "a misspelt key was read as "+misspeltKeys[line.Key]+"; other crawlers may skip it")
		}
		if line.Key != robots.UserAgent {
			continue
		}
		for name := range strings.SplitSeq(line.Value, ",") {
			name, _, _ = strings.Cut(strings.TrimSpace(name), "/")
			if meant := nearMiss(name, p.agents()); meant != "" {
				found.add(line.Number, didYouMean("the crawler", name, meant))
			}
		}
	}
	for _, warning := range found.warnings() {
		warnings = append(warnings, string(f.ref.Kind)+", "+warning)
	}
	return warnings
}

var misspeltKeys = map[robots.Key]string{robots.UserAgent: "User-agent", robots.Disallow: "Disallow", robots.DisallowAITraining: "DisallowAITraining"}
