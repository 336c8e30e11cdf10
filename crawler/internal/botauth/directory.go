package botauth

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// DirectoryPath is where verifiers look for an origin's keys.
const DirectoryPath = "/.well-known/http-message-signatures-directory"

// Directory returns the key set that an https origin is to serve, and the headers to serve it with.
// Each key signs the origin and the body, so that nobody else can list it as theirs.
func Directory(origin string, keys []Key, created, expires time.Time) (body []byte, header http.Header) {
	var members []string
	for _, key := range keys {
		members = append(members, fmt.Sprintf(`{"kty":"OKP","crv":"Ed25519","kid":"%s","x":"%s","use":"sig"}`, key.id, key.public))
	}
	body = []byte(`{"keys":[` + strings.Join(members, ",") + `]}`)
	sum := sha256.Sum256(body)
	digest := "sha-256=" + byteSequence(sum[:])

	covered := []component{{`"@authority";req`, strings.TrimPrefix(origin, "https://")}, {`"content-digest"`, digest}}
	var inputs, signatures []string
	for i, key := range keys {
		parameters := fmt.Sprintf(`;created=%d;expires=%d;keyid="%s";tag="http-message-signatures-directory"`,
			created.Unix(), expires.Unix(), key.id)
		input, signature := key.sign(fmt.Sprintf("sig%d", i+1), covered, parameters)
		inputs = append(inputs, input)
		signatures = append(signatures, signature)
	}
	return body, http.Header{
		"Content-Type": {"application/http-message-signatures-directory+json"},
		// A proxy that compressed the body would spoil its digest.
		"Cache-Control":   {"max-age=3600, no-transform"},
		"Content-Digest":  {digest},
		"Signature-Input": {strings.Join(inputs, ", ")},
		"Signature":       {strings.Join(signatures, ", ")},
	}
}
