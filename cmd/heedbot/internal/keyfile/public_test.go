package keyfile

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/x509"
	"encoding/pem"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var (
	publicPEM  = string(PublicPEM(testKey))
	publicLine = strings.Split(publicPEM, "\n")[1]
)

func TestPublicKeyHoweverSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(publicPEM)
	for name, content := range map[string]string{
		"plain":              publicPEM,
		"BOM and CRLF":       "\ufeff" + strings.ReplaceAll(publicPEM, "\n", "\r\n"),
		"UTF-16":             utf16,
		"indented":           "  " + strings.ReplaceAll(publicPEM, "\n", " \n\t"),
		"from a JSON string": `"` + strings.ReplaceAll(publicPEM, "\n", `\n`) + `"`,
		"no-break spaces":    strings.ReplaceAll(publicPEM, " ", "\u00a0"),
		"after its private":  testPEM + publicPEM,
		"twice":              publicPEM + publicPEM,
	} {
		if key, err := ReadPublic(saved(t, content)); err != nil || !key.Equal(testKey.Public()) {
			t.Errorf("%s: got another key, or %v", name, err)
		}
	}
}

func TestOtherFilesAreNoPublicKey(t *testing.T) {
	labelled := func(label string) string { return strings.ReplaceAll(publicPEM, "PUBLIC KEY", label) }
	other, _ := ecdsa.GenerateKey(elliptic.P256(), nil)
	der, _ := x509.MarshalPKIXPublicKey(other.Public())
	for _, test := range []struct{ path, want string }{
		{saved(t, testPEM), "a private key"},
		{saved(t, string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))), "another kind"},
		{saved(t, labelled("RSA PUBLIC KEY")), "another kind"},
		{saved(t, labelled("CERTIFICATE")), "a certificate"},
		{saved(t, "ssh-ed25519 "+publicLine), "an SSH key"},
		{saved(t, `{"kty":"OKP"}`), "a JSON Web Key"},
		{saved(t, publicPEM+string(PublicPEM(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))))), "more than one"},
		{saved(t, publicPEM[:70]), "cut short"},
		{saved(t, strings.Replace(publicPEM, publicLine, publicLine[:56], 1)), "damaged"},
		{saved(t, publicLine), "no public key"},
		{saved(t, ""), "empty"},
		{filepath.Join(t.TempDir(), "gone.pub"), "does not exist"},
		{publicLine, "a key itself"},
		{testPEM, "a key itself"},
	} {
		_, err := ReadPublic(test.path)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		} else if strings.Contains(err.Error(), secret[24:36]) || strings.Contains(err.Error(), publicLine[24:36]) {
			t.Errorf("the error quotes the key: %v", err)
		}
	}
}
