package dataset

import (
	"crypto/ed25519"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/heedbot/heedbot/storage"
)

// A Verification is what [Verify] found. The dataset is sound if Stale is 0 and Damage is empty.
type Verification struct {
	Rows, Stale int
	// Unconfirmed counts those of the stale rows that have no known removal. A store
	// has lost their page, or has changed it and lost the lines that would say why.
	Unconfirmed int
	// Damage says which files are missing, changed or added, and whether a store has lost its ledger.
	Damage []string
}

// VerifyOptions adds a check to those of [Verify], or leaves one out.
type VerifyOptions struct {
	// Key, if it is set, must have signed the manifest.
	Key ed25519.PublicKey
	// SkipRemovals checks the files alone, for those who have no store.
	SkipRemovals bool
}

const rewoundLedger = "a data folder's ledger is not the one that the export saw, as after a restore or a repair, so removals may be lost " +
	"(name the current folder with --data, or else repeat every recent forget and run recheck)"

// rowsAtOnce bounds the documents that a store reads in one transaction.
const rowsAtOnce = 32

// Verify checks a dataset against its checksums and against the stores that it
// came from. It calls stale for each row that has since been erased, or has
// lost text to a publisher's mark. It also calls it, with the signal
// "unconfirmed", for each row of which the stores can no longer tell.
func Verify(dir string, from []storage.Reader, stale func(RemovedRow) error) (v Verification, err error) {
	return VerifyWith(dir, from, VerifyOptions{}, stale)
}

// VerifyWith is [Verify] with options. A missing or wrong signature is an error, since the checksums then prove nothing.
func VerifyWith(dir string, from []storage.Reader, o VerifyOptions, stale func(RemovedRow) error) (Verification, error) {
	m, err := trustedManifest(dir, o.Key)
	if err != nil {
		return Verification{}, err
	}
	v := verifier{dir: dir, manifest: m, report: stale}
	if !o.SkipRemovals {
		if err := v.consult(from); err != nil {
			return v.Verification, fmt.Errorf("%s: %w", dir, err)
		}
	}
	err = v.checkFiles()
	return v.Verification, err
}

// trustedManifest returns the manifest of a finished export, which key has signed if it is set.
func trustedManifest(dir string, key ed25519.PublicKey) (manifest, error) {
	// The file is read once, so that the bytes that are used are those that were signed.
	data, err := manifestBytes(dir)
	if err != nil {
		return manifest{}, err
	}
	m, parseErr := parseManifest(dir, data)
	if m.Unfinished {
		return m, fmt.Errorf("%s %w; export it again with --force", dir, ErrUnfinished)
	}
	if key != nil {
		if err := checkSignature(dir, data, key); err != nil {
			return m, err
		}
	}
	return m, parseErr
}

// A verifier goes through one dataset.
type verifier struct {
	Verification
	dir      string
	manifest manifest
	stores   witnesses // It is empty if removals are skipped.
	report   func(RemovedRow) error
}

func (v *verifier) consult(from []storage.Reader) (err error) {
	v.stores, err = newWitnesses(from, v.manifest)
	if err != nil {
		return err
	}
	// Checking every row is no substitute here: a restored store holds erased pages again.
	isLost := func(mark ledgerMark) bool { return !v.stores.continues(mark) }
	if slices.ContainsFunc(v.manifest.Ledgers, isLost) {
		v.Damage = append(v.Damage, rewoundLedger)
	}
	return nil
}

func (v *verifier) checkFiles() error {
	for _, f := range v.manifest.Files {
		path := filepath.Join(v.dir, f.Path)
		problem := checkFile(path, f)
		switch {
		case problem != "":
			v.Damage = append(v.Damage, f.Path+" "+problem)
		case len(v.stores) == 0:
			v.Rows += f.Rows
		case f.Rows > 0:
			if err := v.checkShard(path); err != nil {
				return err
			}
		}
	}
	problems, err := strays(v.dir, v.manifest)
	v.Damage = append(v.Damage, problems...)
	return err
}

func (v *verifier) checkShard(path string) error {
	var rows []rowKey
	err := readShard(path, func(row rowKey) error {
		rows = append(rows, row)
		if len(rows) < rowsAtOnce {
			return nil
		}
		full := rows
		rows = nil
		return v.checkRows(full)
	})
	if err != nil || len(rows) == 0 {
		return err
	}
	return v.checkRows(rows)
}

func (v *verifier) checkRows(rows []rowKey) error {
	v.Rows += len(rows)
	removals, err := v.stores.stale(rows)
	if err != nil {
		return err
	}
	for _, r := range removals {
		v.Stale++
		if r.Signal == signalUnconfirmed {
			v.Unconfirmed++
		}
		if err := v.report(newRemovedRow(r)); err != nil {
			return err
		}
	}
	return nil
}
