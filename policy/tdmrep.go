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
	for _, object := range jsonObject.FindAll(text, -1) {
		members := map[string]string{}
		for _, m := range jsonMember.FindAllSubmatch(object, -1) {
			value := strings.Trim(string(m[2]), `"'“”`)
			_ = json.Unmarshal(m[2], &value) // it has escapes only if it is a string
			members[strings.ReplaceAll(fold(string(m[1])), "_", "-")] = strings.TrimSpace(value)
		}
		rule := pathRule{Pattern: members["location"]}
		if reserves(members["tdm-reservation"]) {
			rule.Refusal = printable("location: " + rule.Pattern + ", tdm-reservation: 1" + citePolicy(members["tdm-policy"]))
		} else if members["tdm-reservation"] != "0" || rule.Pattern == "" || !valid && !cut {
			continue
		}
		f.paths = append(f.paths, rule)
	}
	if cut && len(f.paths) > 0 {
		f.problem = "is larger than 500 KiB; a path that its start does not cover counts as reserved"
		f.paths = append(f.paths, pathRule{Refusal: "the file is too large to be read to its end"})
	}
}

func citePolicy(url string) string {
	if _, err := ResolveURL("http://base.invalid/", url); err != nil || !strings.Contains(url, "/") || strings.Contains(url, " ") {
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
	var reserved, lifted bool
	for _, value := range e.headerValues("TDM-Policy") {
		policy = citePolicy(value)
	}
	for _, m := range e.metas {
		switch m.name {
		case "tdm-reservation":
			reserved, lifted = reserved || reserves(m.content), lifted || m.content == "0" && !m.sloppy
		case "tdm-policy":
			policy = citePolicy(m.content)
		}
	}
	var reasons []Reason
	if reserved {
		reasons = append(reasons, Reason{SignalTDMRep, "meta", `<meta name="tdm-reservation" content="1">` + policy})
	}
	for _, value := range e.headerValues("TDM-Reservation") {
		if reserves(value) && !lifted {
			reasons = append(reasons, Reason{SignalTDMRep, "header", "TDM-Reservation: " + value + policy})
		}
	}
	return reasons
}
