// Package botauth signs requests and key directories by Web Bot Auth
// (draft-ietf-webbotauth-httpsig-protocol), which is a profile of RFC 9421.
package botauth

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"time"
)

const (
	// lifetime is how long a request's signature holds, and so how long an eavesdropper could reuse it.
	lifetime = time.Minute
	// requestLabel names a request's signature, and its member of Signature-Agent.
	requestLabel = "sig1"
	// nonceBytes is the length of the drafts' nonces, which some verifiers insist on.
	nonceBytes = 64
)

// A Signer signs requests in one name. Any goroutine may use it.
type Signer struct {
	Key Key
	// Origin serves the key directory. It is ASCII, and holds nothing that a quoted string must escape.
	Origin string
	// BareAgent sends Signature-Agent as the string of the early drafts, and not as a dictionary.
	BareAgent bool
}

// Sign adds the three headers of Web Bot Auth to a request that is about to be sent.
func (s Signer) Sign(req *http.Request) {
	nonce := make([]byte, nonceBytes)
	_, _ = rand.Read(nonce) // It never fails.
	now := time.Now()
	s.sign(req, requestLabel, now, now.Add(lifetime), base64.StdEncoding.EncodeToString(nonce))
}

func (s Signer) sign(req *http.Request, label string, created, expires time.Time, nonce string) {
	agent := component{`"signature-agent"`, `"` + s.Origin + `"`}
	field := agent.value
	if !s.BareAgent {
		agent.name += `;key="` + label + `"`
		field = label + "=" + agent.value
	}
	req.Header.Set("Signature-Agent", field)

	covered := []component{{`"@authority"`, authority(req)}, agent}
	parameters := fmt.Sprintf(`;created=%d;keyid="%s";alg="ed25519";expires=%d;nonce="%s";tag="web-bot-auth"`,
		created.Unix(), s.Key.id, expires.Unix(), nonce)
	input, signature := s.Key.sign(label, covered, parameters)
	req.Header.Set("Signature-Input", input)
	req.Header.Set("Signature", signature)
}

// authority returns what net/http sends as Host or :authority, with or without a proxy.
// URLs are canonical, so it has the form of RFC 9421 §2.2.3: lower-case ASCII, and no default port.
func authority(req *http.Request) string {
	if req.Host != "" {
		return req.Host
	}
	return req.URL.Host
}
