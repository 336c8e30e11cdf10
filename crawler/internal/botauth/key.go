package botauth

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Key makes signatures. Its secret lives in a closure, where fmt, slog and encoders cannot reach it.
type Key struct {
	signBytes func(message []byte) []byte
	// public is the JWK's "x", and id is the JWK's thumbprint.
	public, id string
}

// NewKey returns a Key that has its own copy of the secret.
func NewKey(private ed25519.PrivateKey) (Key, error) {
	if len(private) != ed25519.PrivateKeySize {
		return Key{}, errors.New("the key is not an Ed25519 private key; make one with ed25519.GenerateKey")
	}
	private = slices.Clone(private)
	public := base64.RawURLEncoding.EncodeToString(private.Public().(ed25519.PublicKey))
	// RFC 7638 §3 and RFC 8037 §A.3: a thumbprint hashes these members, in this order, without spaces.
	thumbprint := sha256.Sum256([]byte(`{"crv":"Ed25519","kty":"OKP","x":"` + public + `"}`))
	return Key{
		signBytes: func(message []byte) []byte { return ed25519.Sign(private, message) },
		public:    public,
		id:        base64.RawURLEncoding.EncodeToString(thumbprint[:]),
	}, nil
}

// ID returns the keyid that signatures carry. It is empty for the zero Key.
func (k Key) ID() string { return k.id }

// A component is a part of a message that a signature covers. Both fields are already serialised.
type component struct{ name, value string }

// sign signs the base of RFC 9421 §2.5, and returns a member each for Signature-Input and Signature.
func (k Key) sign(label string, covered []component, parameters string) (input, signature string) {
	var base []byte
	var names []string
	for _, c := range covered {
		base = fmt.Appendf(base, "%s: %s\n", c.name, c.value)
		names = append(names, c.name)
	}
	description := "(" + strings.Join(names, " ") + ")" + parameters
	base = append(base, `"@signature-params": `+description...)
	return label + "=" + description, label + "=" + byteSequence(k.signBytes(base))
}

// byteSequence writes bytes as a structured field does (RFC 9651 §3.3.5).
func byteSequence(b []byte) string { return ":" + base64.StdEncoding.EncodeToString(b) + ":" }
