package crawler

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// maxHeaderLine is about what common servers accept for one field.
const maxHeaderLine = 8000

// reservedHeaders are those that an operator may not set. Some servers read _ or .
// in a name as a hyphen, so the names are compared in lower case and with hyphens.
var reservedHeaders = []struct {
	names *regexp.Regexp
	why   string
}{
	{regexp.MustCompile(`^(user-*agent|sec-ch-ua(-.*)?)$`), "heedbot always says who it is; set agent and contact instead"},
	{regexp.MustCompile(`^host$`), "a site's rules would be applied to another site's pages; put the host in the seed"},
	{regexp.MustCompile(`^(cookie2?|authori[sz]ation)$`), "heedbot reads only public pages; remove it"},
	{regexp.MustCompile(`^proxy-`), "it would reach the sites too; put a proxy's password in its URL"},
	{regexp.MustCompile(`^signature`), "heedbot signs each request itself; set identity instead"},
	{regexp.MustCompile(`^(if-.*|range|a-im)$`), "heedbot must get whole pages, and asks by itself whether one has changed; remove it"},
	{
		regexp.MustCompile(`^(accept-encoding|connection|content-(length|encoding|range)|expect|http2-settings|keep-alive|te|trailer|transfer-encoding|upgrade)$`),
		"heedbot decides how a request and its response are sent; remove it",
	},
}

// CheckHeader returns an error if [Config.Headers] may not hold this field. The error never quotes the value.
func CheckHeader(name, value string) error {
	if before, _, found := strings.Cut(name, ":"); found && before != "" {
		return fmt.Errorf("the name of the header %.100q holds a colon; give the name and the value apart", before)
	}
	if !httpguts.ValidHeaderFieldName(name) {
		return fmt.Errorf("%.100q is not a header name; use letters, digits and hyphens, as in Accept-Language", name)
	}
	if len(name)+len(value) > maxHeaderLine {
		return fmt.Errorf("the header %.100s is longer than %d bytes, which servers refuse; shorten it", name, maxHeaderLine)
	}
	plain := strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(name))
	for _, reserved := range reservedHeaders {
		if reserved.names.MatchString(plain) {
			return fmt.Errorf("the header %s cannot be set, since %s", name, reserved.why)
		}
	}
	if !httpguts.ValidHeaderFieldValue(value) {
		return fmt.Errorf("the header %s holds a line break or another control character; write its value on one line", name)
	}
	return nil
}

func checkHeaders(headers http.Header) error {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		// A name without values is checked too, since it would displace a field of our own.
		if err := CheckHeader(name, strings.Join(headers[name], ", ")); err != nil {
			return err
		}
	}
	return nil
}
