package config

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

const maxContact = 200

// checked returns a text value that is valid if check accepts it.
func checked(check func(string) error) value[string] {
	return single(form{kind: "text"}, func(s string) (string, error) { return s, check(s) })
}

func matching(expr, what, fix string) value[string] {
	re := regexp.MustCompile(expr)
	return checked(func(s string) error {
		if !re.MatchString(s) {
			return fmt.Errorf("%s is not %s; %s", quote(s), what, fix)
		}
		return nil
	})
}

var (
	text  = checked(func(string) error { return nil })
	scope = oneOf(crawler.ScopePage, crawler.ScopePrefix, crawler.ScopeHost, crawler.ScopeDomain, crawler.ScopeAny)

	parameter   = matching(`^[^\s=&?#,]+$`, "a parameter name", "list each name alone, as in [ref, sid]")
	clusterName = matching(`^[\w-]{1,64}$`, "a cluster name", "use up to 64 letters, digits, - and _")

	crawlerName = matching(`^[\w.-]+( [\w.-]+)*$`, "a crawler's name", "write it as robots.txt does, as in GPTBot")
)

var agent = checked(func(s string) error {
	if _, err := policy.New(policy.Options{Agent: s}); err != nil || s == "" {
		return fmt.Errorf("%s is not a robots.txt token; use only letters, digits, - and _", quote(s))
	}
	return nil
})

// host is spelt as URLs spell it, since an entry that never matches would deny nothing.
var host = single(form{kind: "text"}, func(s string) (string, error) {
	_, name, hasScheme := strings.Cut(s, "://")
	if !hasScheme {
		name = s
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "*."), ".")
	if ip := net.ParseIP(name); ip != nil && strings.Contains(name, ":") {
		name = "[" + name + "]"
	}
	canonical, err := policy.ResolveURL("", "http://"+name)
	if err == nil && !strings.ContainsAny(name, "*,;") {
		if u, err := url.Parse(canonical); err == nil && u.RequestURI() == "/" {
			return strings.TrimSuffix(u.Hostname(), "."), nil
		}
	}
	return "", fmt.Errorf("%s is not a host name; write it like example.org, and leave paths to crawl.exclude", quote(s))
})

var signal = func() value[policy.Signal] {
	v := oneOf(policy.Signals()...)
	read := v.read
	v.read = func(n *node) (policy.Signal, error) {
		s, err := read(n)
		if err == nil {
			_, err = policy.New(policy.Options{Disable: []policy.Signal{s}})
		}
		if err != nil {
			return "", locate(err, n.place, "")
		}
		return s, nil
	}
	return v
}()

var reachable = regexp.MustCompile(`\w@\w|\w\.\w|https?://\S`)

// contact goes into a comment of the User-Agent header (RFC 9110 §5.6.5).
var contact = checked(func(s string) error {
	for _, r := range s {
		if r < ' ' || r > '~' || strings.ContainsRune(`()\`, r) {
			return fmt.Errorf("%q cannot go in a User-Agent header; write the contact in ASCII on one line, without parentheses or backslashes", r)
		}
	}
	if len(s) > maxContact {
		return fmt.Errorf("longer than %d characters; give one email address or URL", maxContact)
	}
	if s != "" && !reachable.MatchString(s) {
		return fmt.Errorf("site owners cannot reach you at %s; give an email address or URL", quote(s))
	}
	return nil
})

var address = checked(func(s string) error {
	_, port, _ := net.SplitHostPort(s) // on error the port is empty
	if _, err := strconv.ParseUint(port, 10, 16); err != nil && s != "" {
		return fmt.Errorf("%s is not an address to listen on; write it like 127.0.0.1:9090", quote(s))
	}
	return nil
})

// natsURL's error does not repeat the value, which may hold a password.
var natsURL = checked(func(s string) error {
	for server := range strings.SplitSeq(s, ",") {
		u, err := url.Parse(strings.TrimSpace(server))
		if err != nil || u.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) {
			return errors.New("not a NATS URL; write it like nats://127.0.0.1:4222")
		}
	}
	return nil
})
