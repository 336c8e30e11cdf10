package policy

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// reserves reads tdm-reservation. The standard's value is 1; 2 is from its first drafts.
func reserves(value string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(fold(value), func(r rune) bool { return strings.ContainsRune(`,;"' /`, r) }), func(word string) bool {
		return slices.Contains([]string{"1", "1.0", "2", "true", "yes"}, word)
	})
}

// isUnclearReservation reports a value that says neither yes nor no.
func isUnclearReservation(value string) bool { return !reserves(value) && !isNo(fold(value)) }

func unclearReservation(value string) string {
	const longest = 8 // more could be page text
	if len(value) > longest {
		value = "…"
	}
	return `a tdm-reservation of "` + printable(value) + `" reserves nothing; write 1 or 0`
}

const jsonString = `"(?:[^"\\]|\\.)*"`

var (
	jsonObject = regexp.MustCompile(`\{(?:` + jsonString + `|[^{}])*`)
	jsonMember = regexp.MustCompile(`(?i)\b(location|tdm[-_]reservation|tdm[-_]policy)\s*["'”]?\s*:\s*(` + jsonString + `|'[^']*'|“[^”]*”|[\w.]+)`)
)

// parseTDMRep reads objects one by one, so that a stray comma or a cut does not void the reservations.
func (f *File) parseTDMRep(text []byte, cut bool) {
	valid := json.Valid(text)
	if !valid && len(bytes.TrimSpace(text)) > 0 {
		f.problem = "is not valid JSON; only the reservations that can be made out count"
	}
	var unclear findings
	lines := lineCounter{text: text}
	for _, at := range jsonObject.FindAllIndex(text, -1) {
		object := text[at[0]:at[1]]
		members := map[string]string{}
		for _, m := range jsonMember.FindAllSubmatch(object, -1) {
			value := strings.Trim(string(m[2]), `"'“”`)
			_ = json.Unmarshal(m[2], &value) // it has escapes only if it is a string
			members[strings.ReplaceAll(fold(string(m[1])), "_", "-")] = strings.TrimSpace(value)
		}
		if value, given := members["tdm-reservation"]; given && isUnclearReservation(value) {
			unclear.add(lines.at(at[0]), unclearReservation(value))
		}
		rule := pathRule{Pattern: members["location"]}
		if reserves(members["tdm-reservation"]) {
			rule.Refusal = printable("location: " + rule.Pattern + ", tdm-reservation: " + members["tdm-reservation"] + citePolicy(members["tdm-policy"]))
		} else if members["tdm-reservation"] != "0" || rule.Pattern == "" || !valid && !cut {
			continue
		}
		f.paths = append(f.paths, rule)
	}
	if warnings := unclear.warnings(); f.problem == "" && len(warnings) > 0 {
		f.problem = warnings[0]
	}
	if cut && len(f.paths) > 0 {
		f.problem = "is larger than 500 KiB; a path that its start does not cover counts as reserved"
		f.paths = append(f.paths, pathRule{Refusal: "the file is too large to be read to its end"})
	}
}

func citePolicy(url string) string {
	if _, err := ResolveURL("http://base.invalid/", url); err != nil || !strings.Contains(url, "/") || strings.ContainsAny(url, " <>") {
		return ""
	}
	return ", tdm-policy: " + url
}

// reservedInFile lets the first match win, as the standard has it.
func (s *Site) reservedInFile(url string) []Reason {
	for _, rule := range s.tdmrep {
		if !rule.pattern.Match(target(url)) {
			continue
		}
		if rule.Refusal != "" {
			return []Reason{{SignalTDMRep, string(FileTDMRep), rule.Refusal}}
		}
		break
	}
	return nil
}

// reservedInResponse lets the meta tag override the header.
func reservedInResponse(_ *Site, e *evidence) []Reason {
	var policy string
	var reserving []meta
	lifted := false
	for _, value := range e.headerValues("TDM-Policy") {
		policy = citePolicy(value)
	}
	for _, m := range e.metas {
		switch {
		case m.name == "tdm-reservation" && reserves(m.content):
			reserving = append(reserving, m)
		case m.name == "tdm-reservation":
			lifted = lifted || m.content == "0" && !m.sloppy
		case m.name == "tdm-policy" && !m.mended:
			policy = citePolicy(m.content)
		}
	}
	var reasons []Reason
	for _, m := range reserving {
		reasons = append(reasons, Reason{SignalTDMRep, "meta", m.cite() + policy})
	}
	for _, value := range e.headerValues("TDM-Reservation") {
		if reserves(value) && !lifted {
			reasons = append(reasons, Reason{SignalTDMRep, "header", "TDM-Reservation: " + value + policy})
		}
	}
	return reasons
}
