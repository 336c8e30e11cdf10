package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/heedbot/heedbot/policy/internal/robots"
)

// FileKind is a kind of site file: a file in which a site states rules for its pages.
type FileKind string

// FileRobots is an origin's robots.txt.
const FileRobots FileKind = "robots.txt"

// FileRef names a site file.
type FileRef struct {
	Kind FileKind
	URL  string
}

// Limit returns how many bytes of the file are worth reading.
// Give ParseFile one more, so that it can tell a file that was cut short.
func (r FileRef) Limit() int64 { return robots.Limit }

// File is a parsed site file. It holds the rules and a hash, never the body,
// and is the same for every agent.
type File struct {
	ref    FileRef
	sha256 string
	robots *robots.File
}

// ParseFile reads the final answer, after redirects, to a request for a site
// file. A 2xx is parsed, up to ref.Limit bytes, and a 4xx means no rules.
// Any other status, and 429, is an error: fetch nothing, and ask again later.
func ParseFile(ref FileRef, status int, body []byte) (*File, error) {
	if ref.Kind != FileRobots {
		return nil, fmt.Errorf("%s: unknown kind of site file %q", ref.URL, ref.Kind)
	}
	switch {
	case status/100 == 2:
		sum := sha256.Sum256(body[:min(int64(len(body)), ref.Limit())])
		return &File{ref: ref, sha256: hex.EncodeToString(sum[:]), robots: robots.Parse(body)}, nil
	case status/100 == 4 && status != http.StatusTooManyRequests:
		// RFC 9309 §2.3.1.3: an unavailable file allows everything.
		return &File{ref: ref, robots: &robots.File{}}, nil
	default:
		// RFC 9309 §2.3.1.4: an unreachable file forbids everything.
		return nil, fmt.Errorf("%s answered with status %d, so the site's rules are unknown; try again later", ref.URL, status)
	}
}

// Ref returns the name under which the file was parsed.
func (f *File) Ref() FileRef { return f.ref }

// SHA256 returns the hash, in hexadecimal, of the bytes that were read.
// It is empty if the site has no such file.
func (f *File) SHA256() string { return f.sha256 }

// storedFile is the form that users' stores hold: add fields, change none.
type storedFile struct {
	Kind     FileKind `json:"kind"`
	URL      string   `json:"url"`
	SHA256   string   `json:"sha256,omitempty"`
	Lines    []string `json:"lines,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// MarshalJSON writes the file's rules, in a form that later versions will read.
func (f File) MarshalJSON() ([]byte, error) {
	stored := storedFile{Kind: f.ref.Kind, URL: f.ref.URL, SHA256: f.sha256}
	if f.robots != nil {
		stored.Lines, stored.Warnings = f.robots.Stored(), f.robots.Warnings()
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads what MarshalJSON wrote. After an error, fetch the file again.
func (f *File) UnmarshalJSON(data []byte) error {
	var stored storedFile
	if err := json.Unmarshal(data, &stored); err != nil {
		return fmt.Errorf("stored site file is damaged: %w", err)
	}
	if stored.Kind != FileRobots {
		return fmt.Errorf("stored site file %q is of unknown kind %q", stored.URL, stored.Kind)
	}
	parsed, err := robots.Restore(stored.Lines, stored.Warnings)
	if err != nil {
		return fmt.Errorf("stored site file %q is damaged: %w", stored.URL, err)
	}
	*f = File{ref: FileRef{Kind: stored.Kind, URL: stored.URL}, sha256: stored.SHA256, robots: parsed}
	return nil
}
