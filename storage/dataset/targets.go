package dataset

import (
	"regexp"
	"strings"
)

// markdownTarget matches the end of a link or an image, as the extractor writes it.
var markdownTarget = regexp.MustCompile(`\]\(https?://(?:[^\s()\\]|\\.)+\)`)

// withoutTargets returns a text without the URLs of its links and images. They say nothing of
// its language, and they differ between copies of a page, since relative ones were made absolute.
func withoutTargets(text string) string {
	if !strings.Contains(text, "](http") {
		return text
	}
	return markdownTarget.ReplaceAllString(text, "")
}
