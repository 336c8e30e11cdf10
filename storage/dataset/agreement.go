package dataset

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// agreement counts how many of a page's hreflang and URL name its text's language. A site often serves
// its English text under every language that lacks a translation. Naming another language does not
// count against a page, since /hr/ and /os.html are seldom Croatian and Ossetian.
func agreement(c *candidate) (count int8) {
	for _, tags := range [][]string{strings.Split(c.Hreflang, ","), tagsInURL(c.URL)} {
		named := languagesOf(tags)
		if len(named) == 0 {
			continue
		}
		if code, _ := c.language(); slices.Contains(named, code) {
			count++
		}
	}
	return count
}

func languagesOf(tags []string) (codes []string) {
	for _, tag := range tags {
		if code, ok := baseLanguage(tag); ok {
			codes = append(codes, code)
		}
	}
	return codes
}

// tagInURL matches a tag such as en, pt-BR, es-419 or zh_Hans. Codes of three letters are left out, since most are also words.
var tagInURL = regexp.MustCompile(`^([a-z]{2})(?:[-_](?:[a-z]{2}|\d{3}|hans|hant|latn|cyrl)){0,2}$`)

var languageParameters = []string{"lang", "language", "locale", "hl", "lng"}

// tagsInURL returns what may name a language in a URL, as in en.example.org, /en/, /page.en.html and ?lang=en.
func tagsInURL(link string) (tags []string) {
	u, err := url.Parse(strings.ToLower(link))
	if err != nil {
		return nil
	}
	parts := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' || r == '.' })
	if labels := strings.Split(u.Hostname(), "."); len(labels) > 2 {
		parts = append(parts, labels[0])
	}
	query := u.Query()
	for _, name := range languageParameters {
		parts = append(parts, query[name]...)
	}
	for _, part := range parts {
		if tag := tagInURL.FindStringSubmatch(part); tag != nil {
			tags = append(tags, tag[1])
		}
	}
	return tags
}
