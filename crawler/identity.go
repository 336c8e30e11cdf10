package crawler

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/botauth"
	"github.com/heedbot/heedbot/policy"
)

// IdentityForm is the way in which the Signature-Agent header is written.
type IdentityForm string

// The forms. Verifiers differ in which they accept.
const (
	FormDictionary IdentityForm = "dictionary" // sig1="https://bot.example", as the current draft asks
	FormString     IdentityForm = "string"     // "https://bot.example", as the early drafts did
)

// An Identity is a name that sites can verify: with one in its Config, a crawl
// signs every request by Web Bot Auth. Printing, logging or marshalling it never shows the private key.
type Identity struct {
	signer botauth.Signer
}

// NewIdentity returns the identity whose key directory is served at a URL that
// [IdentityURL] accepts. The empty form means FormDictionary.
func NewIdentity(key ed25519.PrivateKey, url string, form IdentityForm) (*Identity, error) {
	if form != "" && form != FormDictionary && form != FormString {
		return nil, fmt.Errorf("unknown form %q; use %s or %s", form, FormDictionary, FormString)
	}
	origin, err := IdentityURL(url)
	if err != nil {
		return nil, err
	}
	secret, err := botauth.NewKey(key)
	if err != nil {
		return nil, err
	}
	return &Identity{botauth.Signer{Key: secret, Origin: origin, BareAgent: form == FormString}}, nil
}

// IdentityURL checks the URL at which a key directory is served, and returns it as requests name it:
// an https origin, such as https://bot.example. The directory's whole URL stands for its origin.
func IdentityURL(raw string) (string, error) {
	if !strings.HasPrefix(strings.ToLower(strings.TrimSpace(raw)), "https://") {
		return "", errors.New("verifiers fetch keys only over HTTPS; write the URL like https://bot.example")
	}
	canonical, err := policy.ResolveURL("", raw)
	if err != nil {
		return "", err
	}
	u, err := url.Parse(canonical)
	if err != nil || strings.ContainsAny(u.Host, `"\`) {
		return "", errors.New("the host name is not valid; write the URL like https://bot.example")
	}
	origin := "https://" + u.Host
	if canonical != origin+"/" && canonical != origin+botauth.DirectoryPath {
		return "", fmt.Errorf("verifiers look for keys only at %s; write %s, without a path or query", botauth.DirectoryPath, origin)
	}
	return origin, nil
}

// String returns the identity's URL and the ID of its key.
func (id Identity) String() string { return id.signer.Origin + " with key " + id.signer.Key.ID() }

// A KeyDirectory is the response with which an identity's URL vouches for its keys.
type KeyDirectory struct {
	// URL is where to serve it.
	URL string
	// Header holds signatures over the URL's host and the exact bytes of Body.
	Header http.Header
	Body   []byte
}

// Directory returns the key directory, signed for the time from now until expires.
// It lists the identity's own key and then the others, as is needed while one replaces another.
func (id *Identity) Directory(expires time.Time, others ...ed25519.PrivateKey) (KeyDirectory, error) {
	if err := id.validate(); err != nil {
		return KeyDirectory{}, err
	}
	keys := []botauth.Key{id.signer.Key}
	for _, other := range others {
		key, err := botauth.NewKey(other)
		if err != nil {
			return KeyDirectory{}, err
		}
		if !slices.ContainsFunc(keys, func(listed botauth.Key) bool { return listed.ID() == key.ID() }) {
			keys = append(keys, key)
		}
	}
	body, header := botauth.Directory(id.signer.Origin, keys, time.Now(), expires)
	return KeyDirectory{URL: id.signer.Origin + botauth.DirectoryPath, Header: header, Body: body}, nil
}

// validate accepts nil, which stands for a crawl that does not sign.
func (id *Identity) validate() error {
	if id != nil && id.signer.Key.ID() == "" {
		return errors.New("the identity has no key; make it with NewIdentity")
	}
	return nil
}

// sign signs a request that is about to be sent. A nil identity leaves it as it is.
func (id *Identity) sign(req *http.Request) {
	if id != nil {
		id.signer.Sign(req)
	}
}
