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
		Title:            d.Title,
		Description:      d.Description,
		Canonical:        d.Canonical,
		Parent:           d.Parent,
		Language:         d.Language,
		License:          d.License,
		Flag:             d.Flag,
		ExcludedElements: d.ExcludedElements,
	})
	value := make([]byte, 0, len(line)+len(d.Text)/2+64)
	value = append(value, line...)
	value = append(value, '\n')
	return c.encoder.EncodeAll([]byte(d.Text), value), err
}

func (c codec) readDocument(texts *bolt.Bucket, record *pageRecord) (Document, error) {
	var f fields
	line, frame, found := bytes.Cut(texts.Get(number(record.Document)), []byte{'\n'})
	text, err := c.decoder.DecodeAll(frame, make([]byte, 0, record.Size))
	textIsWhole := found && err == nil && len(text) == record.Size
	if !textIsWhole || decode(line, &f) != nil {
		return Document{}, damage("the document of " + record.URL + " cannot be read")
	}
	return Document{Checked: record.Date, Document: policy.Document{
		URL:              record.URL,
		Text:             string(text),
		Time:             record.Fetched,
		RobotsSHA256:     record.Robots,
		Expires:          record.Expires,
		Title:            f.Title,
		Description:      f.Description,
		Canonical:        f.Canonical,
		Parent:           f.Parent,
		Language:         f.Language,
		License:          cmp.Or(f.License, record.License),
		Flag:             f.Flag,
		ExcludedElements: f.ExcludedElements,
	}}, nil
}

// Store keeps a permitted document and its decision, in place of any earlier ones
// for the URL. It reports whether the document replaced a different one.
func (tx *Tx) Store(p Page, permitted policy.Permitted) (replaced bool) {
	doc, ok := permitted.Document()
	if !ok || doc.URL != p.URL {
		tx.check(errUnsealed)
		return false
	}
	// A takedown may have come while the page was in flight.
	if reason := forgotten(tx.btx, p.URL); reason != nil {
		tx.Decide(p.RefusedUnasked(*reason))
		return false
	}
	value, err := tx.encodeDocument(&doc)
	tx.check(err)
	p.Outcome = Stored
	p.Expires = doc.Expires.Truncate(time.Second)
	record := &pageRecord{Page: p, Size: len(doc.Text), Flagged: doc.Flag != "", Fetched: doc.Time.UTC(), Robots: doc.RobotsSHA256}
	old := tx.page(p.URL)
	var cut *Removal
	if old != nil && old.Document != 0 {
		record.Document = old.Document
		replaced = !bytes.Equal(value, tx.texts.Get(number(old.Document)))
	}
	if replaced {
		cut = tx.partialRemoval(old, permitted, p.Date)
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

// partialRemoval returns a line for the ledger if the new version of a document
// leaves out text that the old one held, because its publisher has since marked it.
func (tx *Tx) partialRemoval(old *pageRecord, permitted policy.Permitted, date time.Time) *Removal {
	earlier, err := tx.readDocument(tx.texts, old)
	tx.check(err)
	signal, lost := permitted.Withholds(earlier.Document)
	if !lost {
		return nil
	}
	return &Removal{URL: old.URL, Date: date, Signal: string(signal), Partial: true}
}

// visible reports that the page has a document, and that readers may see it.
// One that has expired or been taken down is hidden even before it is erased.
func (r *pageRecord) visible(tx *bolt.Tx, now time.Time) bool {
	return r.Document != 0 && !r.Expired(now) && forgotten(tx, r.URL) == nil
}

// DocumentsAfter returns the next few documents in order of host and URL, and none at the end.
// It leaves out those that have expired or been forgotten.
func (s *Store) DocumentsAfter(url string) (docs []Document, err error) {
	size := 0
	now := time.Now()
	err = s.eachPage(url, func(tx *bolt.Tx, record *pageRecord) (bool, error) {
		if !record.visible(tx, now) {
			return true, nil
		}
		doc, err := s.readDocument(tx.Bucket(textBucket), record)
		docs = append(docs, doc)
		size += len(doc.Text)
		return len(docs) < chunk && size < chunkBytes, err
	})
	return docs, err
}

// DocumentsOf returns the documents of those URLs that have one. It reads them all
// in one transaction, so keep the list short.
func (s *Store) DocumentsOf(urls []string) (docs []Document, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		for _, url := range urls {
			record, err := readPage(tx.Bucket(pageBucket), urlKey(url))
			if err != nil {
				return err
			}
			if record == nil || !record.visible(tx, time.Now()) {
				continue
			}
			doc, err := s.readDocument(tx.Bucket(textBucket), record)
			docs = append(docs, doc)
			if err != nil {
				return err
			}
		}
		return nil
	})
	return docs, err
}
