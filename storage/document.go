package storage

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	"github.com/google/uuid"
	"github.com/klauspost/compress/zstd"

	"github.com/heedbot/heedbot/policy"
)

// A Document is a stored page, read back.
type Document struct {
	policy.Document
	// Checked is when permission was last confirmed.
	Checked time.Time
	// Grounds names the site files that it rests on, for [Store.Evidence].
	Grounds Grounds
	// Archived says that it is from a web archive, and that heedbot has not visited the page since.
	Archived bool
}

// ID returns the document's identifier, which is the same in every crawl.
func (d Document) ID() string { return idOf(d.URL) }

// Source returns the document's host name.
func (d Document) Source() string { return HostOf(d.URL) }

func idOf(url string) string { return uuid.NewSHA1(uuid.NameSpaceURL, []byte(url)).URN() }

// fields is the JSON line that comes before a document's text. All that is
// taken from the page lies here, so that one deletion erases it.
type fields struct {
	// URL leads from a document to its decision. Format 1 did not keep it.
	URL              string `json:"url,omitempty"`
	Title            string `json:"title,omitempty"`
	Description      string `json:"description,omitempty"`
	Canonical        string `json:"canonical,omitempty"`
	Parent           string `json:"parent,omitempty"`
	Language         string `json:"language,omitempty"`
	Hreflang         string `json:"hreflang,omitempty"`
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

func fieldsOf(d *policy.Document) fields {
	return fields{
		URL:              d.URL,
		Title:            d.Title,
		Description:      d.Description,
		Canonical:        d.Canonical,
		Parent:           d.Parent,
		Language:         d.Language,
		Hreflang:         d.Hreflang,
		License:          d.License,
		Flag:             d.Flag,
		ExcludedElements: d.ExcludedElements,
	}
}

func hashOf(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// A storedDocument is a document as the file holds it.
type storedDocument struct {
	fields
	frame []byte
}

// frameMagic starts every zstd frame.
var frameMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}

func parseDocument(value []byte) (d storedDocument, readable bool) {
	line, frame, _ := bytes.Cut(value, []byte{'\n'})
	d.frame = frame
	return d, bytes.HasPrefix(frame, frameMagic) && json.Unmarshal(line, &d.fields) == nil
}

func isDocument(value []byte) bool {
	_, readable := parseDocument(value)
	return readable
}

// findDocument notes no damage, since a document that is to be erased or replaced need not be read.
func findDocument(v *view, n uint64) (d storedDocument, readable bool) {
	value, _ := v.bucket(textBucket).find(number(n))
	return parseDocument(value)
}

// textOf returns a document's text, if it is whole and the one that its record describes.
func (c codec) textOf(d storedDocument, record *pageRecord) (text []byte, readable bool) {
	// The size may be wrong in a record that has no seal.
	const mostReserved = 16 << 20
	text, err := c.decoder.DecodeAll(d.frame, make([]byte, 0, min(max(record.Size, 0), mostReserved)))
	return text, len(d.frame) > 0 && err == nil && len(text) == record.Size && cmp.Or(d.URL, record.URL) == record.URL
}

// textHash returns the hash of a page's text. It is empty if there is none, or if a text of format 1 cannot be read.
func (c codec) textHash(v *view, record *pageRecord) string {
	if record.SHA256 != "" || record.Document == 0 {
		return record.SHA256
	}
	if doc, readable := c.tryDocument(v, record); readable {
		return hashOf([]byte(doc.Text))
	}
	return ""
}

// noteDocument names a page whose text cannot be read.
func (v *view) noteDocument(url string) { v.note("the document of " + url) }

func (c codec) readDocument(v *view, record *pageRecord) (Document, bool) {
	doc, readable := c.tryDocument(v, record)
	if !readable {
		v.noteDocument(record.URL)
	}
	return doc, readable
}

func (c codec) tryDocument(v *view, record *pageRecord) (Document, bool) {
	f, found := findDocument(v, record.Document)
	text, readable := c.textOf(f, record)
	if !found || !readable {
		return Document{}, false
	}
	return Document{Checked: record.Date, Grounds: record.grounds(), Archived: record.Archived, Document: policy.Document{
		URL:              record.URL,
		Text:             string(text),
		Time:             record.Fetched,
		RobotsSHA256:     record.Robots,
		Expires:          record.Expires,
		MediaType:        record.MediaType,
		Rendered:         record.Rendered,
		Title:            f.Title,
		Description:      f.Description,
		Canonical:        f.Canonical,
		Parent:           f.Parent,
		Language:         f.Language,
		Hreflang:         f.Hreflang,
		License:          cmp.Or(f.License, record.License),
		Flag:             f.Flag,
		ExcludedElements: f.ExcludedElements,
	}}, true
}

// visible reports that the page has a document, and that readers may see it.
// One that has expired or been taken down is hidden even before it is erased.
func (r *pageRecord) visible(v *view, now time.Time) bool {
	return r.Document != 0 && !r.Expired(now) && forgotten(v, r.URL) == nil
}

// DocumentsAfter returns the next few documents in order of host and URL, and none at the end.
// It leaves out those that have expired or been forgotten.
func (s *Store) DocumentsAfter(url string) (docs []Document, err error) {
	size := 0
	now := time.Now()
	err = s.view(func(v *view) {
		eachPage(v, nil, keyAfter(url), func(record *pageRecord) bool {
			if !record.visible(v, now) {
				return true
			}
			if doc, readable := s.readDocument(v, record); readable {
				docs = append(docs, doc)
				size += len(doc.Text)
			}
			return len(docs) < chunk && size < chunkBytes
		})
	})
	return docs, err
}

// DocumentsOf returns the documents of those URLs that have one. It reads them all
// in one transaction, so keep the list short.
func (s *Store) DocumentsOf(urls []string) (docs []Document, err error) {
	err = s.view(func(v *view) {
		for _, url := range urls {
			record := readPage(v, urlKey(url))
			if record == nil || !record.visible(v, time.Now()) {
				continue
			}
			if doc, readable := s.readDocument(v, record); readable {
				docs = append(docs, doc)
			}
		}
	})
	return docs, err
}
