package scope

import (
	"regexp"
	"slices"
	"strings"
)

// trackingParams lists parameters that name a visitor or a campaign, never a page.
// Short names such as sid and ref are left alone: some sites select content by them.
var trackingParams = []string{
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
	if short := withoutPathSession(path); short != path {
		url = short + url[len(path):]
		path = short
	}
	if !hasQuery {
		return url
	}
	params := strings.Split(query, "&")
	all := len(params)
	params = slices.DeleteFunc(params, func(param string) bool {
		name, _, _ := strings.Cut(param, "=")
		return named(trackingParams, name) || named(extra, name)
	})
	switch len(params) {
	case all:
		return url
	case 0:
		return path
	}
	return path + "?" + strings.Join(params, "&")
}

// withoutPathSession drops a session from a URL that has no query. It keeps the
// session if the result might hold a dot segment: "/a/..;jsessionid=1/b" would
// become another page, "/b".
func withoutPathSession(path string) string {
	if strings.IndexByte(path, ';') < 0 {
		return path
	}
	short := pathSession.ReplaceAllString(path, "")
	if strings.HasSuffix(short, ".") || strings.Contains(short, "./") {
		return path
	}
	return short
}

// named reports whether a parameter is among names, in any case. A final * there matches any ending.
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
		counts[segment]++
		if counts[segment] == repeats {
			return true
		}
	}
	return false
}
