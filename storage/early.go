package storage

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/heedbot/heedbot/policy"
)

// This file works out what can be known of decisions from before the store kept history.

// keepEarlyFiles saves the files that an early release read for an origin, before the first of them is replaced.
func (e *evidenceFile) keepEarlyFiles(origin string) {
	if !e.view.edition.Early || e.has(origin, earlyBasis) {
		return
	}
	if files := e.earlyFiles(origin); len(files) > 0 {
		e.write(origin, earlyBasis, files)
	}
}

func (e *evidenceFile) earlyFiles(origin string) []Evidence {
	if e.has(origin, earlyBasis) {
		return e.read(origin, earlyBasis)
	}
	files := readFiles(e.view, pairKey(origin, ""))
	files = slices.DeleteFunc(files, func(f SiteFile) bool { return !f.isEarly() })
	return evidenceOfAll(NewBasis(files).files)
}

// early returns the files that are known to have been in force for a decision of format 1.
// That format kept only each file's last version, which counts if it was read before the decision.
func (e *evidenceFile) early(g Grounds) []Evidence {
	robots := g.Origin + "/robots.txt"
	readLater := func(f Evidence) bool { return f.Date.After(g.Checked) }
	all := e.earlyFiles(g.Origin)
	files := slices.DeleteFunc(slices.Clone(all), readLater)
	if g.Robots == "" || slices.ContainsFunc(files, func(f Evidence) bool { return f.URL == robots }) {
		return files
	}
	known := Evidence{URL: robots, SHA256: g.Robots, Note: "an earlier release read it, and kept only its hash"}
	if at := slices.IndexFunc(all, func(f Evidence) bool { return f.SHA256 == g.Robots }); at >= 0 {
		known.Rules = all[at].Rules
		known.Note = "an earlier release read it, and did not keep its status or date"
	}
	return slices.Insert(files, 0, known)
}

// earlyEvidence is early for any record of format 1.
func (e *evidenceFile) earlyEvidence(record *pageRecord) []Evidence {
	needsNoFile := record.Outcome == OutOfScope || record.wasTakenDown()
	if needsNoFile {
		return nil
	}
	files := e.early(record.grounds())
	for i, file := range files {
		// A 304 moved the decision's date and its hash of robots.txt, and left the text's date.
		if record.Outcome == Stored && (file.Date.IsZero() || file.Date.After(record.Fetched)) {
			files[i].Note = "it was in force at the page's last confirmation, and may not have been before; " + file.Note
		}
	}
	return files
}

// keepEarly gives a record of format 1 a basis, and returns its ID.
func (e *evidenceFile) keepEarly(record *pageRecord) string {
	files := e.earlyEvidence(record)
	if len(files) == 0 {
		return noBasis
	}
	origin, id := originOf(record.URL), shortHash(encode(e.view, &files))
	if !e.has(origin, id) {
		e.write(origin, id, files)
	}
	return id
}

// earlyRemoval searches the lines that the ledger had before the store kept history. It returns the URL's last, or nil.
func earlyRemoval(s *Store, url string) (found *Removal, err error) {
	written, _ := json.Marshal(url)
	for after, more := uint64(0), true; more && err == nil; {
		more = false
		err = s.view(func(v *view) {
			ledger := v.bucket(removalBucket)
			end := after + 16*chunk
			ledger.Each(nil, number(after), func(key, value []byte) bool {
				n := binary.BigEndian.Uint64(key)
				if n > v.edition.EarlyRemovals {
					return false
				}
				var r Removal
				if bytes.Contains(value, written) && decodeValue(ledger, key, value, &r) && r.URL == url {
					found = &r
				}
				after = n
				more = n >= end
				return !more
			})
		})
	}
	return found, err
}

// storedBefore is all that an early line of the ledger tells of the text that it removed.
func storedBefore(r *Removal) Change {
	return Change{
		Outcome: Stored,
		Detail:  "an earlier release stored its text before " + r.Date.UTC().Format(time.RFC3339) + ", and kept no date or hash of it",
	}
}

// earlyUnread guesses what the first release left unread of a page, since it kept no note of that.
// A wrong guess costs one request, after which the record is no longer of format 1.
func (r *pageRecord) earlyUnread() policy.Unread {
	const mostShellBytes = 800 // 200 characters
	if r.BasisID != "" {
		return ""
	}
	media, wasOtherType := strings.CutPrefix(r.Detail, "media type ")
	switch {
	case wasOtherType && (policy.Page{URL: r.URL, Header: http.Header{"Content-Type": {media}}}).IsPDF():
		return policy.UnreadPDF
	case r.Outcome == Skipped && r.Detail == "no text", r.Outcome == Stored && r.Size < mostShellBytes:
		return policy.UnreadScriptOnly
	case r.Outcome == Stored:
		return policy.UnreadScripts
	}
	return ""
}
