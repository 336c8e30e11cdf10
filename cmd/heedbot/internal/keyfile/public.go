package keyfile

import (
	"crypto/ed25519"
	"crypto/x509"
	"errors"
	"fmt"
	"strings"
)

const askForOne = `ask the signer for the output of "heedbot key public FILE"`

var errPublicAlgorithm = errors.New("holds a key of another kind than Ed25519, such as RSA or ECDSA; " + askForOne)

// ReadPublic returns the public key in a PEM file such as [PublicPEM] gives. Its errors name the file.
func ReadPublic(path string) (ed25519.PublicKey, error) {
	text, err := readText(path, askForOne)
	if err != nil {
		return nil, err
	}
	key, err := parsePublic(text)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return key, nil
}

// parsePublic finds the one public key in a file. Its errors continue a sentence that starts with the file's name.
func parsePublic(text string) (ed25519.PublicKey, error) {
	key, err := onlyKey(text, "PUBLIC KEY", parsePublicContent)
	if err == nil && key == nil {
		return nil, explainPublicAbsence(text)
	}
	return key, err
}

func parsePublicContent(content string) (ed25519.PublicKey, error) {
	der, err := decode(content)
	if err != nil {
		return nil, errDamaged
	}
	parsed, err := x509.ParsePKIXPublicKey(der)
	if err != nil {
		// The parser's own words could quote the key.
		return nil, errors.New("holds a key that is damaged, or not Ed25519; copy the file again, or " + askForOne)
	}
	key, ok := parsed.(ed25519.PublicKey)
	if !ok {
		return nil, errPublicAlgorithm
	}
	return key, nil
}

// explainPublicAbsence says what a file holds in place of a public key.
func explainPublicAbsence(text string) error {
	holds := func(words string) bool { return strings.Contains(text, words) }
	switch {
	case isSSH(text):
		return errors.New("holds an SSH key, but an Ed25519 public key in PEM is needed; " + askForOne)
	case holds("BEGIN PUBLIC KEY"), holds("END PUBLIC KEY"):
		return errDamaged
	case holds("PRIVATE KEY-----"):
		return errors.New(`holds a private key, which must stay secret; name its public key, which "heedbot key public FILE" prints`)
	case holds("PUBLIC KEY-----"), holds("BEGIN PGP"):
		return errPublicAlgorithm
	case holds("BEGIN CERTIFICATE"):
		return errors.New(`holds a certificate; take its key out with "openssl x509 -in FILE -pubkey -noout"`)
	case holds(`"kty"`):
		return errors.New("holds a JSON Web Key, but PEM is needed; convert it, or " + askForOne)
	case strings.TrimSpace(text) == "":
		return errors.New("is empty, and holds no key; " + askForOne)
	}
	return errors.New("holds no public key in PEM; " + askForOne)
}
