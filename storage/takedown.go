package storage

import (
	"bytes"
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/heedbot/heedbot/policy"
)

// A Takedown names what is to be forgotten: a host, a domain with its
// subdomains (*.example.org), or a URL with all below it, under either scheme.
type Takedown string

var hostName = regexp.MustCompile(`^(?:[a-z0-9_-]+\.)*[a-z0-9_-]+$|^\[[0-9a-f:.]+\]$`)

// ParseTakedown reads a takedown as an operator writes it. Erasure cannot be undone, so it guesses nothing.
func ParseTakedown(written string) (Takedown, error) {
	text, wild := strings.CutPrefix(strings.TrimSpace(written), "*.")
	if ip, err := netip.ParseAddr(text); err == nil && ip.Is6() {
		text = "[" + text + "]"
	}
	bare := !strings.Contains(text, "/") && !strings.Contains(text[strings.LastIndexByte(text, ']')+1:], ":")
	full := text
	if !strings.Contains(text, "://") {
		full = "http://" + text
	}
	url, err := policy.ResolveURL("", full)
	host := HostOf(url)
	_, notIP := netip.ParseAddr(strings.Trim(host, "[]"))
	switch {
	case err != nil, !hostName.MatchString(host), strings.ContainsAny(text, "* \t\\"), strings.HasPrefix(full, "http:///"), strings.HasPrefix(full, "https:///"),
		bare && (url != "http://"+host+"/" || strings.ContainsAny(text, "#@")),
		!strings.Contains(text, "://") && !strings.ContainsAny(host, ".:") && host != "localhost",
		notIP == nil && host[0] != '[' && !strings.Contains(text, host), // such as 127.1
		wild && (!bare || notIP == nil):
		return "", fmt.Errorf("%q is not a host or URL; write it like example.org, *.example.org or https://example.org/folder/", written)
	case wild:
		return Takedown("*." + host), nil
	case bare:
		return Takedown(host), nil
	}
	return Takedown(spelling(url)), nil
}

var escape = regexp.MustCompile(`%[0-9a-fA-F]{2}`)

// spelling drops a URL's scheme, and writes each escape one way. Those of separators stay apart from the separators.
func spelling(url string) string {
	return escape.ReplaceAllStringFunc(url[strings.Index(url, "://")+len("://"):], func(escaped string) string {
		if c, _ := strconv.ParseUint(escaped[1:], 16, 8); c > ' ' && c < 0x7f && !strings.ContainsRune("/?&;%#", rune(c)) {
			return string(rune(c))
		}
		return strings.ToUpper(escaped)
	})
}

// coveredBy reports whether any of the takedowns that would cover url is one, and which.
// A URL's prefixes end where a segment or parameter does, so /3 does not cover /30.
func coveredBy(url string, is func(Takedown) bool) (Takedown, bool) {
	host, rest := HostOf(url), spelling(url)
	candidates := []string{host}
	for name := host; name != ""; _, name, _ = strings.Cut(name, ".") {
		candidates = append(candidates, "*."+name)
	}
	root := strings.IndexByte(rest, '/')
	for i := root; i < len(rest); i++ {
		if c := rest[i]; c == '/' || c == '?' || c == '&' || c == ';' {
			candidates = append(candidates, rest[:max(i, root+1)], rest[:i+1])
		}
	}
	for _, candidate := range append(candidates, rest) {
		if is(Takedown(candidate)) {
			return Takedown(candidate), true
		}
	}
	return "", false
}

// forgotten returns the reason that keeps url out for good, if there is one.
func forgotten(tx *bolt.Tx, url string) *policy.Reason {
	takedowns := tx.Bucket(takedownBucket)
	if takedowns.Sequence() == 0 {
		return nil
	}
	if by, ok := coveredBy(url, func(t Takedown) bool { return takedowns.Get([]byte(t)) != nil }); ok {
		return &policy.Reason{Signal: policy.SignalOperator, Where: WhereForgotten, Rule: string(by)}
	}
	return nil
}

// WhereForgotten is the Where of a reason that a takedown gives.
const WhereForgotten = "forget"

// A takedown's value says whether its documents are all erased yet.
var pending, settled = []byte("pending"), []byte("settled")

// A ForgetRequest asks for takedowns to be carried out, or lifted.
type ForgetRequest struct {
	Takedowns    []Takedown
	Undo, DryRun bool
}

// Forgotten is what came of a [ForgetRequest].
type Forgotten struct {
	// Documents counts those erased, or with Undo those that the next crawl will fetch again.
	Documents int
	// Sample holds the first of their URLs.
	Sample []string
	// Unknown lists the takedowns that could not be undone, because they were not in force.
	Unknown []Takedown
}

// Forget erases the documents that the takedowns cover, and blocks their URLs
// for good. When it returns without error, their text is in no file.
func (s *Store) Forget(r ForgetRequest) (f Forgotten, err error) {
	err = s.Update(func(tx *Tx) {
		bucket := tx.btx.Bucket(takedownBucket)
		for _, t := range r.Takedowns {
			switch {
			case r.Undo && bucket.Get([]byte(t)) == nil:
				f.Unknown = append(f.Unknown, t)
			case r.DryRun:
			case r.Undo:
				tx.check(bucket.Delete([]byte(t)))
			default:
				// From this commit on, every reader passes over the documents.
				tx.sequence(bucket)
				tx.check(bucket.Put([]byte(t), pending))
				tx.summary.Forgetting = true
			}
		}
	})
	if err == nil {
		err = s.sweep(r, &f)
	}
	if err == nil && !r.DryRun && !r.Undo {
		err = s.Purge()
	}
	return f, err
}

// Takedowns returns those in force.
func (s *Store) Takedowns() ([]Takedown, error) { return s.takedowns(nil) }

func (s *Store) takedowns(state []byte) (list []Takedown, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		return each(tx.Bucket(takedownBucket), nil, nil, func(k, v []byte) (bool, error) {
			if state == nil || bytes.Equal(v, state) {
				list = append(list, Takedown(k))
			}
			return true, nil
		})
	})
	return list, err
}

func (s *Store) finishForgetting() error {
	list, err := s.takedowns(pending)
	if err != nil {
		return err
	}
	return s.sweep(ForgetRequest{Takedowns: list}, &Forgotten{})
}
