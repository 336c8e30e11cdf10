package storage

import (
	"errors"
	"time"

	"github.com/heedbot/heedbot/policy"
)

var errUnsealed = errors.New("only a document that policy has permitted can be stored")

// Store keeps a permitted document and its decision, in place of any earlier ones
// for the URL. It reports whether the document replaced a different one.
func (tx *Tx) Store(p Page, permitted policy.Permitted) (replaced bool) {
	doc, ok := permitted.Document()
	if !ok || doc.URL != p.URL {
		tx.check(errUnsealed)
		return false
	}
	// A takedown may have come while the page was in flight.
	if reason := forgotten(tx.view, p.URL); reason != nil {
		tx.Decide(p.RefusedUnasked(*reason))
		return false
	}
	text := []byte(doc.Text)
	p.Outcome = Stored
	p.MediaType = doc.MediaType
	p.Rendered = doc.Rendered
	p.Expires = doc.Expires.Truncate(time.Second)
	record := &pageRecord{Page: p, Size: len(text), Flagged: doc.Flag != "", Fetched: doc.Time.UTC(), Robots: doc.RobotsSHA256, SHA256: hashOf(text)}

	old := tx.page(p.URL)
	var cut *Removal
	if old.hasGivenText() {
		earlier := tx.compare(old, record, &doc)
		replaced = earlier.differs && old.Document != 0
		if earlier.differs {
			cut = tx.partialRemoval(old, permitted, &p)
		}
		if !earlier.since.IsZero() {
			record.Fetched = earlier.since
		}
		if earlier.stays {
			record.Document = old.Document
		}
	}
	if tx.rehearsed(old, cut) {
		return replaced
	}
	if cut != nil {
		tx.record(*cut)
	}
	if record.Document == 0 {
		if old != nil {
			tx.drop(old)
		}
		tx.appendDocument(record, fieldsOf(&doc), tx.encoder.EncodeAll(text, make([]byte, 0, len(text)/2+64)))
	}
	tx.succeed(old, record)
	return replaced
}

// A comparison says how a page's last document stands to its new one.
type comparison struct {
	// differs says that its text or fields are others, or may be. stays says that it is the same, and still readable.
	differs, stays bool
	// since is when the text was first fetched, if that is the same.
	since time.Time
}

// compare goes by the hashes of the texts, since a newer compressor may write the same text in other bytes.
func (tx *Tx) compare(old, record *pageRecord, doc *policy.Document) comparison {
	if old.Lost != nil {
		return comparison{differs: old.Lost.SHA256 != record.SHA256}
	}
	old.SHA256 = tx.textHash(tx.view, old)
	if old.SHA256 != record.SHA256 {
		return comparison{differs: true}
	}
	held, readable := findDocument(tx.view, old.Document)
	held.URL = doc.URL
	sameFields := held.fields == fieldsOf(doc)
	return comparison{differs: readable && !sameFields, stays: readable && sameFields, since: old.Fetched}
}

// appendDocument writes a document, and gives its number to its record.
func (tx *Tx) appendDocument(record *pageRecord, f fields, frame []byte) {
	line := encode(tx.view, &f)
	value := make([]byte, 0, len(line)+1+len(frame))
	value = append(value, line...)
	value = append(value, '\n')
	record.Document = tx.texts.Append(append(value, frame...))
	tx.digests.add(record.Document, record.SHA256)
}

// partialRemoval returns a line for the ledger if the new version of a document
// leaves out text that the old one held, because its publisher has since marked it.
func (tx *Tx) partialRemoval(old *pageRecord, permitted policy.Permitted, p *Page) *Removal {
	removal := &Removal{URL: p.URL, Date: p.byOwnClock(p.Date), Partial: true}
	if earlier, readable := tx.tryDocument(tx.view, old); readable {
		signal, lost := permitted.Withholds(earlier.Document)
		if !lost {
			return nil
		}
		removal.Signal = string(signal)
		return removal
	}
	// The old text cannot be read, so it may have held anything that is marked now.
	if doc, _ := permitted.Document(); doc.ExcludedElements == 0 || len(p.Reasons) == 0 {
		return nil
	}
	removal.Signal = string(p.Reasons[len(p.Reasons)-1].Signal)
	return removal
}
