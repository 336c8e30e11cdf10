// Package keyfile reads and writes Ed25519 keys as PEM. No error quotes a file's content.
package keyfile

import (
	"crypto/ed25519"
	"crypto/subtle"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
)

// maxBytes leaves room for a chain of certificates beside the key.
const maxBytes = 1 << 20

const makeOne = `make one with "heedbot key new FILE"`

// Read returns the private key in a PKCS#8 PEM file. Its errors name the file.
func Read(path string) (ed25519.PrivateKey, error) {
	text, err := readText(path, makeOne)
	if err != nil {
		return nil, err
	}
	key, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return key, nil
}

// readText returns a key file as ASCII. The remedy says where to get a key if the file is none.
func readText(path, remedy string) (string, error) {
	if LooksLikeKey(path) {
		return "", errors.New("this is a key itself; save it in a file, and give that file's name")
	}
	file, err := readStart(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the key file %s does not exist; check the path, or %s", path, remedy)
	case err != nil:
		return "", fmt.Errorf("cannot read the key: %w; name a file that this user can read", err)
	case len(file) > maxBytes:
		return "", fmt.Errorf("%s is over %d MiB, so it is no key; %s", path, maxBytes>>20, remedy)
	}
	// PEM is ASCII, so this is all that it takes to read UTF-16 or UTF-32.
	return strings.ReplaceAll(strings.ReplaceAll(string(file), "\x00", ""), "\u00a0", " "), nil
}

// LooksLikeKey reports text that may hold a key, and so must not be repeated in a message.
func LooksLikeKey(text string) bool { return keyText.MatchString(text) }

// keyText matches a PEM block, a block in base64 as Kubernetes keeps it, the start of an Ed25519 key's own base64, or a JWK.
var keyText = regexp.MustCompile(`-----BEGIN|LS0tLS1CRUdJTi|MC4CAQAwBQYDK2Vw|MCowBQYDK2Vw|"d" *:`)

func readStart(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxBytes+1))
}

// block matches a PEM block's label and content. Package pem refuses one that is indented or has lost its line ends.
var block = regexp.MustCompile(`(?s)-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END [A-Z0-9 ]+-----`)

// layout matches what editors put among the base64: white space of any kind, and line ends that were spelt out.
var layout = regexp.MustCompile(`\\[rn]|[^!-~]`)

// parse finds the one private key in a file. Its errors continue a sentence that starts with the file's name.
func parse(text string) (ed25519.PrivateKey, error) {
	key, err := onlyKey(text, "PRIVATE KEY", parseContent)
	if err == nil && key == nil {
		return nil, explainAbsence(text)
	}
	return key, err
}

// onlyKey returns the key in the blocks that have a label, or nil if there are none. They must all have the same.
func onlyKey[K ~[]byte](text, label string, parseBlock func(content string) (K, error)) (K, error) {
	var found K
	for _, match := range block.FindAllStringSubmatch(text, -1) {
		if match[1] != label {
			continue
		}
		key, err := parseBlock(match[2])
		if err != nil {
			return nil, err
		}
		if found != nil && subtle.ConstantTimeCompare(found, key) == 0 {
			return nil, fmt.Errorf("holds more than one %s; give each a file of its own", strings.ToLower(label))
		}
		found = key
	}
	return found, nil
}

var (
	errDamaged   = errors.New("holds a key that is damaged or cut short; copy the file again")
	errAlgorithm = errors.New("holds a key of another kind than Ed25519, such as RSA or ECDSA; " + makeOne)
)

// decode returns the DER bytes of a block's content.
func decode(content string) ([]byte, error) {
	return base64.StdEncoding.DecodeString(layout.ReplaceAllString(content, ""))
}

func parseContent(content string) (ed25519.PrivateKey, error) {
	der, err := decode(content)
	if err != nil {
		return nil, errDamaged
	}
	parsed, err := x509.ParsePKCS8PrivateKey(der)
	if err != nil {
		// The parser's own words could quote the key.
		return nil, errors.New("holds a key that is damaged, or not Ed25519; copy the file again, or " + makeOne)
	}
	key, ok := parsed.(ed25519.PrivateKey)
	if !ok {
		return nil, errAlgorithm
	}
	return key, nil
}

// isSSH reports a private or public key in one of SSH's formats.
func isSSH(text string) bool { return sshText.MatchString(text) }

var sshText = regexp.MustCompile(`BEGIN OPENSSH PRIVATE KEY|BEGIN SSH2 |ssh-ed25519 |ssh-rsa |PuTTY-User-Key-File`)

// explainAbsence says what a file holds in place of a PKCS#8 key.
func explainAbsence(text string) error {
	holds := func(words string) bool { return strings.Contains(text, words) }
	switch {
	case holds("BEGIN ENCRYPTED PRIVATE KEY"):
		return errors.New(`holds an encrypted key; write it without its passphrase, as by "openssl pkey -in FILE -out plain.pem"`)
	case isSSH(text):
		return errors.New("holds an SSH key, but an Ed25519 key in PKCS#8 PEM is needed; " + makeOne)
	case holds("BEGIN PRIVATE KEY"), holds("END PRIVATE KEY"):
		return errDamaged
	case holds("PRIVATE KEY-----"):
		return errAlgorithm
	case holds("PUBLIC KEY-----"):
		return errors.New("holds a public key, which cannot sign; name the private key's file")
	case holds("BEGIN CERTIFICATE"):
		return errors.New("holds a certificate, which cannot sign; name a private key's file, or " + makeOne)
	case holds(`"kty"`):
		return errors.New("holds a JSON Web Key, but PKCS#8 PEM is needed; convert it, or " + makeOne)
	case strings.TrimSpace(text) == "":
		return errors.New("is empty, and holds no key; delete it, and " + makeOne)
	}
	return errors.New("holds no private key in PEM; " + makeOne)
}

// Create writes a new key to a file that only its owner can read. If the file exists, the error is fs.ErrExist.
func Create(path string) error {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(PrivatePEM(key))
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// PrivatePEM returns a key as PKCS#8, which is what Read takes.
func PrivatePEM(key ed25519.PrivateKey) []byte {
	der, _ := x509.MarshalPKCS8PrivateKey(key) // It fails only for other types of key.
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
}

// PublicPEM returns a key's public half, as "openssl pkey -pubout" does.
func PublicPEM(key ed25519.PrivateKey) []byte {
	der, _ := x509.MarshalPKIXPublicKey(key.Public()) // It fails only for other types of key.
	return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})
}
