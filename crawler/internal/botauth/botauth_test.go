package botauth

import (
	"crypto/ed25519"
	"encoding/base64"
	"net/http"
	"strings"
	"testing"
	"time"
)

// The values here are the test vectors of draft-ietf-webbotauth-httpsig-protocol.
const (
	vectorOrigin = "https://signature-agent.test"
	vectorKeyID  = "poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U"
)

var vectorCreated = time.Unix(1735689600, 0)

// vectorKey is the key of RFC 9421 §B.1.4.
func vectorKey(t testing.TB) Key {
	seed, _ := base64.RawURLEncoding.DecodeString("n4Ni-HpISpVObnQMW0wOhCKROaIKqKtW_2ZYb2p9KcU")
	key, err := NewKey(ed25519.NewKeyFromSeed(seed))
	if err != nil || key.ID() != vectorKeyID {
		t.Fatalf("got the ID %q, %v", key.ID(), err)
	}
	return key
}

// The vectors' labels differ from ours, and from their own members of Signature-Agent. A signature does not cover its label.
func TestRequestVectors(t *testing.T) {
	for _, test := range []struct {
		bare                    bool
		expires                 int64
		nonce, agent, signature string
	}{
		{
			false, 4889289600, "n9p433xm+NJ3ph3upfBIGmsuwHw387YV7Q/F+6BSpGCVjYCqQw6rznNA8PVVLySrAWsv0hQtFioQb6E1YsauiA==",
			`agent2="https://signature-agent.test"`, "RdNFx5Bj6au3YgAMQL/RzmUlZE8QZLIaXGRpw985hWnwPfMxT228NMk6ehRS1PSl4e8PhbNZACSanGdhEwYCCg==",
		},
		{
			true, 1735693200, "e8N7S2MFd/qrd6T2R3tdfAuuANngKI7LFtKYI/vowzk4lAZYadIX6wW25MwG7DCT9RUKAJ0qVkU0mEeLElW1qg==",
			`"https://signature-agent.test"`, "jdq0SqOwHdyHr9+r5jw3iYZH6aNGKijYp/EstF4RQTQdi5N5YYKrD+mCT1HA1nZDsi6nJKuHxUi/5Syp3rLWBA==",
		},
	} {
		req, _ := http.NewRequest(http.MethodGet, "https://example.com/foo", nil)
		signer := Signer{Key: vectorKey(t), Origin: vectorOrigin, BareAgent: test.bare}
		signer.sign(req, "agent2", vectorCreated, time.Unix(test.expires, 0), test.nonce)
		if req.Header.Get("Signature-Agent") != test.agent || req.Header.Get("Signature") != "agent2=:"+test.signature+":" {
			t.Errorf("bare: %t: got %q", test.bare, req.Header)
		}
	}
}

func TestDirectoryVector(t *testing.T) {
	body, header := Directory(vectorOrigin, []Key{vectorKey(t)}, vectorCreated, time.Unix(4889289600, 0))
	if want := `{"keys":[{"kty":"OKP","crv":"Ed25519","kid":"` + vectorKeyID + `","x":"JrQLj5P_89iXES9-vFgrIy29clF9CC_oPPsw3c5D0bs","use":"sig"}]}`; string(body) != want {
		t.Errorf("got the body %s", body)
	}
	for name, want := range map[string]string{
		"Content-Digest":  "sha-256=:CADMT2aBdV/rqQr/NIru64ERQkCobVvllA4V0fLFDu0=:",
		"Signature-Input": `sig1=("@authority";req "content-digest");created=1735689600;expires=4889289600;keyid="` + vectorKeyID + `";tag="http-message-signatures-directory"`,
		"Signature":       "sig1=:l6P8R67tm3kujAxbHWio7ll01qrEZ0dKD/WWlGhNYEmTnFZM8Wt0VQ9zqGfvo7T/UMkBxsigzChM1Gpz7gOVBg==:",
	} {
		if got := header.Get(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestEachKeySignsTheDirectory(t *testing.T) {
	other, _ := NewKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	keys := []Key{vectorKey(t), other}
	body, header := Directory(vectorOrigin, keys, vectorCreated, vectorCreated.Add(time.Hour))
	inputs, signatures := strings.Split(header.Get("Signature-Input"), ", "), strings.Split(header.Get("Signature"), ", ")
	if len(inputs) != 2 || len(signatures) != 2 || inputs[0][:4] == inputs[1][:4] {
		t.Fatalf("got %q", header)
	}
	for i, key := range keys {
		_, parameters, _ := strings.Cut(inputs[i], "=")
		base := "\"@authority\";req: signature-agent.test\n\"content-digest\": " + header.Get("Content-Digest") + "\n\"@signature-params\": " + parameters
		public, _ := base64.RawURLEncoding.DecodeString(key.public)
		signature, _ := base64.StdEncoding.DecodeString(strings.Split(signatures[i], ":")[1])
		if !strings.Contains(string(body), key.public) || !ed25519.Verify(public, []byte(base), signature) {
			t.Errorf("key %d is not listed, or its signature is wrong", i)
		}
	}
}

func BenchmarkSign(b *testing.B) {
	signer := Signer{Key: vectorKey(b), Origin: vectorOrigin}
	req, _ := http.NewRequest(http.MethodGet, "https://example.com/", nil)
	for b.Loop() {
		signer.Sign(req)
	}
}
