package storage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/klauspost/compress/zstd"
	bolt "go.etcd.io/bbolt"

	"github.com/heedbot/heedbot/policy"
)

var errUnsealed = errors.New("only a document that policy has permitted can be stored")

// A Document is a stored page, read back.
type Document struct {
	policy.Document
	// Checked is when permission was last confirmed.
	Checked time.Time
}

// ID returns the document's identifier, which is the same in every crawl.
func (d Document) ID() string { return idOf(d.URL) }

// Source returns the document's host name.
func (d Document) Source() string { return HostOf(d.URL) }

func idOf(url string) string { return uuid.NewSHA1(uuid.NameSpaceURL, []byte(url)).URN() }

// fields is the JSON line that comes before a document's text. All that is
// taken from the page lies here, so that one deletion erases it.
type fields struct {
	Title            string `json:"title,omitempty"`
	Description      string `json:"description,omitempty"`
	Canonical        string `json:"canonical,omitempty"`
	Parent           string `json:"parent,omitempty"`
	Language         string `json:"language,omitempty"`
	License          string `json:"license,omitempty"`
	Flag             string `json:"flag,omitempty"`
	ExcludedElements int    `json:"excluded_elements,omitempty"`
}

// A codec turns documents into records and back.
type codec struct {
	encoder *zstd.Encoder
	decoder *zstd.Decoder
}

func newCodec() codec {
	// The options are constant and valid, so neither constructor can fail.
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
	d, _ := zstd.NewReader(nil)
	return codec{e, d}
}

func (c codec) encodeDocument(d *policy.Document) ([]byte, error) {
	line, err := json.Marshal(fields{
		Title: d.Title, Description: d.Description, Canonical: d.Canonical, ExcludedElements: d.ExcludedElements,
		Parent: d.Parent, Language: d.Language, License: d.License, Flag: d.Flag,
	})
	value := append(append(make([]byte, 0, len(line)+len(d.Text)/2+64), line...), '\n')
	return c.encoder.EncodeAll([]byte(d.Text), value), err
}

func (c codec) readDocument(texts *bolt.Bucket, record *pageRecord) (Document, error) {
	var f fields
	line, frame, found := bytes.Cut(texts.Get(number(record.Document)), []byte{'\n'})
	text, err := c.decoder.DecodeAll(frame, make([]byte, 0, record.Size))
	if !found || err != nil || len(text) != record.Size || decode(line, &f) != nil {
		return Document{}, damage("the document of " + record.URL + " cannot be read")
	}
	return Document{Checked: record.Date, Document: policy.Document{
		URL: record.URL, Text: string(text), Time: record.Fetched, RobotsSHA256: record.Robots,
		Title: f.Title, Description: f.Description, Canonical: f.Canonical, ExcludedElements: f.ExcludedElements,
		Parent: f.Parent, Language: f.Language, License: cmp.Or(f.License, record.License), Flag: f.Flag, Expires: record.Expires,
	}}, nil
}

// Store keeps a permitted document with its decision, in place of the URL's
// last. It reports whether that replaced other text.
func (tx *Tx) Store(p Page, permitted policy.Permitted) (replaced bool) {
	doc, ok := permitted.Document()
	if !ok || doc.URL != p.URL {
		tx.check(errUnsealed)
		return false
	}
	// A takedown may have come while the page was in flight.
	if reason := forgotten(tx.btx, p.URL); reason != nil {
		tx.Decide(p.refusedUnasked(*reason))
		return false
	}
	value, err := tx.encodeDocument(&doc)
	tx.check(err)
	p.Outcome, p.Expires = Stored, doc.Expires.Truncate(time.Second)
	record := &pageRecord{Page: p, Size: len(doc.Text), Flagged: doc.Flag != "", Fetched: doc.Time.UTC(), Robots: doc.RobotsSHA256}
	old := tx.page(p.URL)
	var cut *Removal
	if old != nil && old.Document != 0 {
		record.Document = old.Document
		if replaced = !bytes.Equal(value, tx.texts.Get(number(old.Document))); replaced {
			earlier, err := tx.readDocument(tx.texts, old)
			if signal, lost := permitted.Withholds(earlier.Document); lost {
				cut = &Removal{URL: p.URL, Date: p.Date, Signal: string(signal), Partial: true}
			}
			tx.check(err)
		}
	}
	if tx.rehearsed(old, cut) {
		return replaced
	}
	if cut != nil {
		tx.record(*cut)
	}
	if replaced {
		tx.drop(old)
	}
	if replaced || record.Document == 0 {
		record.Document = tx.sequence(tx.texts)
		tx.check(tx.texts.Put(number(record.Document), value))
	}
	tx.replace(old, record)
	return replaced
}

// withheld reports a document that readers must not see, though it has yet to be erased.
func (r *pageRecord) withheld(tx *bolt.Tx, now time.Time) bool {
	return r.Expired(now) || forgotten(tx, r.URL) != nil
}

// DocumentsAfter returns the next few documents in order of host and URL, and none at the end.
// It leaves out those that have expired or been forgotten.
func (s *Store) DocumentsAfter(url string) (docs []Document, err error) {
	size, now := 0, time.Now()
	err = s.eachPage(url, func(tx *bolt.Tx, record *pageRecord) (bool, error) {
		if record.Document == 0 || record.withheld(tx, now) {
			return true, nil
		}
		doc, err := s.readDocument(tx.Bucket(textBucket), record)
		docs, size = append(docs, doc), size+len(doc.Text)
		return len(docs) < chunk && size < chunkBytes, err
	})
	return docs, err
}

// DocumentsOf returns the documents that are held for some of a few URLs.
func (s *Store) DocumentsOf(urls []string) (docs []Document, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		for _, url := range urls {
			record, err := readPage(tx.Bucket(pageBucket), urlKey(url))
			if err == nil && record != nil && record.Document != 0 && !record.withheld(tx, time.Now()) {
				var doc Document
				doc, err = s.readDocument(tx.Bucket(textBucket), record)
				docs = append(docs, doc)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return docs, err
}
