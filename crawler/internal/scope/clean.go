package scope

import (
	"regexp"
	"slices"
	"strings"
)

// noise lists parameters that name a visitor or a campaign, never a page.
// Short names such as sid and ref are left alone: some sites select content by them.
var noise = []string{
	"utm_*", "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "gad_source", "srsltid", "_ga", "_gl",
	"fbclid", "msclkid", "yclid", "twclid", "ttclid", "igshid", "li_fat_id", "mc_cid", "mc_eid", "mkt_tok",
	"_hsenc", "_hsmi", "__hstc", "__hssc", "__hsfp", "pk_campaign", "pk_kwd", "mtm_*",
	"jsessionid", "phpsessid", "aspsessionid*", "cfid", "cftoken",
}

// Java servers put the session in the path.
var pathSession = regexp.MustCompile(`(?i);jsessionid=[^/;]*`)

// Clean drops tracking and session parameters, and those named in extra. The rest keep their order.
func Clean(url string, extra []string) string {
	path, query, hasQuery := strings.Cut(url, "?")
	if strings.IndexByte(path, ';') >= 0 {
		if short := pathSession.ReplaceAllString(path, ""); short != path && !strings.HasSuffix(short, ".") && !strings.Contains(short, "./") {
			url, path = short+url[len(path):], short
		}
	}
	if !hasQuery {
		return url
	}
	params := strings.Split(query, "&")
	all := len(params)
	params = slices.DeleteFunc(params, func(param string) bool {
		name, _, _ := strings.Cut(param, "=")
		return named(noise, name) || named(extra, name)
	})
	switch len(params) {
	case all:
		return url
	case 0:
		return path
	}
	return path + "?" + strings.Join(params, "&")
}

func named(names []string, name string) bool {
	return slices.ContainsFunc(names, func(listed string) bool {
		if stem, wild := strings.CutSuffix(listed, "*"); wild {
			return len(name) >= len(stem) && strings.EqualFold(name[:len(stem)], stem)
		}
		return strings.EqualFold(name, listed)
	})
}

// Loops reports a path that repeats a segment four times, as a broken relative link makes it.
func Loops(url string) bool {
	const repeats = 4
	path, _, _ := strings.Cut(Target(url), "?")
	if strings.Count(path, "/") < repeats {
		return false
	}
	counts := map[string]int{}
	for segment := range strings.SplitSeq(path[1:], "/") {
		if counts[segment]++; counts[segment] == repeats {
			return true
		}
	}
	return false
}
