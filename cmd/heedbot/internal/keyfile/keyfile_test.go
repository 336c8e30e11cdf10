package keyfile

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var (
	testKey = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{7}, ed25519.SeedSize))
	testPEM = string(PrivatePEM(testKey))
	// secret is the line that holds the key.
	secret = strings.Split(testPEM, "\n")[1]
)

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bot.pem")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestKeyHoweverSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(testPEM)
	for name, content := range map[string]string{
		"plain":              testPEM,
		"BOM and CRLF":       "\ufeff" + strings.ReplaceAll(testPEM, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(testPEM, "\n", "\r"),
		"UTF-16":             utf16,
		"no last newline":    strings.TrimSpace(testPEM),
		"indented":           "  " + strings.ReplaceAll(testPEM, "\n", " \n\t"),
		"on one line":        strings.ReplaceAll(testPEM, "\n", " "),
		"from a JSON string": `"` + strings.ReplaceAll(testPEM, "\n", `\n`) + `"`,
		"no-break spaces":    strings.ReplaceAll(testPEM, " ", "\u00a0"),
		"among text":         "Bag Attributes\n    friendlyName: caf\xe9\n" + testPEM + "ED25519 Private-Key:\n",
		"after its public":   string(PublicPEM(testKey)) + testPEM,
		"twice":              testPEM + testPEM,
	} {
		if key, err := Read(saved(t, content)); err != nil || !testKey.Equal(key) {
			t.Errorf("%s: got another key, or %v", name, err)
		}
	}
}

func TestOtherFilesAreNamedAndNeverQuoted(t *testing.T) {
	labelled := func(label string) string { return strings.ReplaceAll(testPEM, "PRIVATE KEY", label) }
	other, _ := ecdsa.GenerateKey(elliptic.P256(), nil)
	der, _ := x509.MarshalPKCS8PrivateKey(other)
	for _, test := range []struct{ content, want string }{
		{string(PublicPEM(testKey)), "a public key"},
		{string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})), "another kind"},
		{labelled("RSA PRIVATE KEY"), "another kind"},
		{labelled("OPENSSH PRIVATE KEY"), "an SSH key"},
		{labelled("ENCRYPTED PRIVATE KEY"), "an encrypted key"},
		{labelled("CERTIFICATE"), "a certificate"},
		{`{"kty":"OKP","d":"` + secret + `"}`, "a JSON Web Key"},
		{testPEM + string(PrivatePEM(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))), "more than one"},
		{testPEM[:70], "cut short"},
		{strings.Replace(testPEM, secret, secret[:60], 1), "damaged"},
		{strings.Replace(testPEM, secret, secret+"*", 1), "damaged"},
		{secret, "no private key"},
		{"\n", "empty"},
		{strings.Repeat(" ", maxBytes) + testPEM, "over 1 MiB"},
	} {
		path := saved(t, test.content)
		_, err := Read(path)
		if err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want the file's name and %q", err, test.want)
		} else if strings.Contains(err.Error(), secret[24:36]) {
			t.Errorf("the error quotes the file: %v", err)
		}
	}
}

func TestBadPaths(t *testing.T) {
	for path, want := range map[string]string{
		filepath.Join(t.TempDir(), "gone.pem"): "does not exist",
		t.TempDir():                            "cannot read",
		testPEM:                                "a key itself",
		filepath.Join("config", secret):        "a key itself",
		base64.StdEncoding.EncodeToString([]byte(testPEM)): "a key itself",
	} {
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCreateIsPrivateAndNeverOverwrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bot.pem")
	if err := Create(path); err != nil {
		t.Fatal(err)
	}
	first, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		t.Errorf("its mode is %v", info.Mode())
	}
	if err := Create(path); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second Create gave %v", err)
	}
	if second, _ := Read(path); !first.Equal(second) {
		t.Error("the key has changed")
	}
}
