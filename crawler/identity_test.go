package crawler

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/fetch"
	"github.com/heedbot/heedbot/policy"
)

const botSeed = "the secret half of the bot's key"

var botKey = ed25519.NewKeyFromSeed([]byte(botSeed))

func botIdentity(t *testing.T, form IdentityForm) *Identity {
	t.Helper()
	identity, err := NewIdentity(botKey, "https://bot.example", form)
	if err != nil {
		t.Fatal(err)
	}
	return identity
}

var signatureInput = regexp.MustCompile(`^sig1=(\("@authority" (\S+)\);created=(\d+);.*;expires=(\d+);.*;tag="web-bot-auth")$`)

// wantSigned verifies a request as the site at authority would, and returns when its signature was made.
func wantSigned(t *testing.T, authority string, header http.Header) time.Time {
	t.Helper()
	input := signatureInput.FindStringSubmatch(header.Get("Signature-Input"))
	if input == nil {
		t.Fatalf("a request to %s has the headers %q", authority, header)
	}
	agent := header.Get("Signature-Agent")
	if input[2] == `"signature-agent";key="sig1"` {
		agent = strings.TrimPrefix(agent, "sig1=")
	}
	base := fmt.Sprintf("\"@authority\": %s\n%s: %s\n\"@signature-params\": %s", authority, input[2], agent, input[1])
	signature, _ := base64.StdEncoding.DecodeString(strings.Trim(strings.TrimPrefix(header.Get("Signature"), "sig1="), ":"))
	if !ed25519.Verify(botKey.Public().(ed25519.PublicKey), []byte(base), signature) {
		t.Errorf("the signature does not hold for:\n%s", base)
	}
	created, _ := strconv.ParseInt(input[3], 10, 64)
	if expires, _ := strconv.ParseInt(input[4], 10, 64); expires-created != 60 {
		t.Errorf("the signature lasts %d s", expires-created)
	}
	return time.Unix(created, 0)
}

func TestEveryRequestIsSignedAtItsTurn(t *testing.T) {
	for form, agent := range map[IdentityForm]string{"": `sig1="https://bot.example"`, FormString: `"https://bot.example"`} {
		t.Run(string(form), func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				r.robots("http://a.test", "Crawl-delay: 100\nSitemap: http://cdn.test/m.xml")
				r.serve("http://cdn.test/m.xml", urlset("http://a.test/listed"))
				r.serve("http://a.test/", moved(302, "https://b.test:8443/"))
				r.serve("https://b.test:8443/", page("moved"))
				r.serve("http://a.test/listed", answer{status: 500}, page("listed"))
				r.cfg.Identity = botIdentity(r.T, form)
				r.seed(within(ScopeAny), "http://a.test/")
				r.crawl()
				r.wantStored("http://a.test/listed", "https://b.test:8443/")

				signatures := map[string]bool{}
				for _, h := range r.hits {
					created := wantSigned(r.T, strings.Split(h.url, "/")[2], h.header)
					equal(r, h.url+" was signed at", created.Unix(), h.start.Unix())
					equal(r, "Signature-Agent", h.header.Get("Signature-Agent"), agent)
					signatures[h.header.Get("Signature")] = true
				}
				equal(r, "different signatures", len(signatures), len(r.hits))
				r.wantNowhere(botSeed)
			})
		})
	}
}

func TestNothingIsSignedWithoutAnIdentity(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://a.test", 1))
		equal(r, "stored", r.crawl().Summary.Stored, 1)
		for _, h := range r.hits {
			equal(r, "headers", h.header.Get("Signature")+h.header.Get("Signature-Input")+h.header.Get("Signature-Agent"), "")
		}
	})
}

// The server is the proxy for every host but its own, so it sees each authority as it is on the wire.
func TestSignatureCoversTheAuthorityAsSent(t *testing.T) {
	var mu sync.Mutex
	var last *http.Request
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		last = req
	}))
	defer server.Close()
	for name, value := range map[string]string{"HTTP_PROXY": server.URL, "NO_PROXY": ""} {
		t.Setenv(name, value)
		t.Setenv(strings.ToLower(name), value)
	}
	fetcher := fetch.New(fetch.Options{AllowPrivate: true, KeepStandardLog: true, Sign: botIdentity(t, "").sign})
	defer fetcher.Close()

	for raw, want := range map[string]string{
		server.URL:                     server.Listener.Addr().String(),
		"http://A.Test.:80/":           "a.test",
		"http://a.test:443/":           "a.test:443",
		"http://bücher.test:81/":       "xn--bcher-kva.test:81",
		"http://[2001:DB8:0::1]:8080/": "[2001:db8::1]:8080",
	} {
		url, _ := policy.ResolveURL("", raw)
		resp, err := fetcher.Get(t.Context(), fetch.Request{URL: url})
		if err != nil {
			t.Fatal(err)
		}
		resp.Release()
		mu.Lock()
		req := last
		mu.Unlock()
		if req.Host != want {
			t.Errorf("%s was sent to %s", raw, req.Host)
		}
		wantSigned(t, want, req.Header)
	}
}

func TestKeyNeverShows(t *testing.T) {
	cfg := DefaultConfig()
	cfg.Identity = botIdentity(t, "")
	var shown bytes.Buffer
	// Behind an unexported field, fmt calls no String method.
	hidden := struct{ identity Identity }{*cfg.Identity}
	for _, value := range []any{cfg, &cfg, cfg.Identity, *cfg.Identity, hidden} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d"} {
			fmt.Fprintf(&shown, verb, value)
		}
		slog.New(slog.NewTextHandler(&shown, nil)).Info("", "value", value)
		slog.New(slog.NewJSONHandler(&shown, nil)).Info("", "value", value)
		if err := json.NewEncoder(&shown).Encode(value); err != nil {
			t.Error(err)
		}
	}
	start := []byte(botSeed[:9])
	for _, spelling := range []string{
		string(start), hex.EncodeToString(start), base64.StdEncoding.EncodeToString(start), "116 104 101 32", "0x74, 0x68, 0x65",
	} {
		if strings.Contains(shown.String(), spelling) {
			t.Errorf("the key shows as %q", spelling)
		}
	}
	if !strings.Contains(shown.String(), "https://bot.example with key ") {
		t.Error("the identity does not say whose it is")
	}
}

func TestIdentityURL(t *testing.T) {
	for raw, want := range map[string]string{
		"https://bot.example":           "https://bot.example",
		" HTTPS://Bot.Example:443/ ":    "https://bot.example",
		"https://bücher.example:8443#x": "https://xn--bcher-kva.example:8443",
		"https://bot.example/.well-known/http-message-signatures-directory": "https://bot.example",
	} {
		if got, err := IdentityURL(raw); got != want || err != nil {
			t.Errorf("%q: got %q, %v", raw, got, err)
		}
	}
	for _, raw := range []string{
		"", "bot.example", "http://bot.example", "https://", "https://bot.example/keys", "https://bot.example/?a",
		"https://me:hunter2@bot.example", `https://bot".example`,
	} {
		if got, err := IdentityURL(raw); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %q, %v", raw, got, err)
		}
	}
}

func TestBadIdentityIsRefused(t *testing.T) {
	if _, err := NewIdentity(botKey[:ed25519.SeedSize], "https://bot.example", ""); err == nil {
		t.Error("half a key was accepted")
	}
	if _, err := NewIdentity(botKey, "https://bot.example", "list"); err == nil {
		t.Error("an unknown form was accepted")
	}
	cfg := DefaultConfig()
	cfg.Contact = "ops@example.org"
	cfg.Identity = &Identity{}
	if _, err := New(cfg, nil); err == nil || !strings.Contains(err.Error(), "NewIdentity") {
		t.Errorf("an identity without a key gave %v", err)
	}
}
