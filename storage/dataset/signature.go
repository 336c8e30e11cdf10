package dataset

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// SignatureName is the file of a signed dataset that holds the raw Ed25519 signature of its manifest's bytes.
const SignatureName = "manifest.sig"

var errKeySize = errors.New("the key does not have the size of an Ed25519 key")

// sign writes the signature of the manifest in dir.
func sign(dir string, key ed25519.PrivateKey) error {
	data, err := manifestBytes(dir)
	if err != nil {
		return err
	}
	_, err = writeFile(dir, SignatureName, func(out io.Writer) error {
		_, err := out.Write(ed25519.Sign(key, data))
		return err
	})
	return err
}

// checkSignature returns an error unless dir holds key's signature of the manifest's bytes.
func checkSignature(dir string, data []byte, key ed25519.PublicKey) error {
	if len(key) != ed25519.PublicKeySize {
		return errKeySize
	}
	signature, err := os.ReadFile(filepath.Join(dir, SignatureName))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s has no %s: it was exported without --sign, or has lost its signature; get a signed copy", dir, SignatureName)
	case err != nil:
		return fmt.Errorf("cannot read the signature: %w", err)
	case len(signature) != ed25519.SignatureSize:
		return fmt.Errorf("%s: %s is not a raw Ed25519 signature, which has %d bytes; copy it again, as a binary file", dir, SignatureName, ed25519.SignatureSize)
	case !ed25519.Verify(key, data, signature):
		return fmt.Errorf("%s: the signature does not match: %s has changed, or another key signed it; check the key, or get a new copy", dir, manifestName)
	}
	return nil
}
