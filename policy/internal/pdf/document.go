package pdf

import (
	"bytes"
	"errors"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// A document is a file that is open in a sandbox. Its errors are this package's, never PDFium's.
type document struct {
	pdfium pdfium.Pdfium
	ref    references.FPDF_DOCUMENT
}

func openDocument(instance pdfium.Pdfium, body []byte) (document, error) {
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &body})
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return document{}, ErrPassword
	case err != nil:
		return document{}, ErrUnreadable
	}
	return document{instance, opened.Document}, nil
}

// forbidsCopying asks for the user's permissions. An empty owner password would lift the document's.
func (d document) forbidsCopying() (bool, error) {
	const mayCopy = 1 << 4 // ISO 32000-1, table 22, bit 5
	granted, err := d.pdfium.FPDF_GetDocUserPermissions(&requests.FPDF_GetDocUserPermissions{Document: d.ref})
	if err != nil {
		return false, ErrUnreadable
	}
	return granted.DocUserPermissions&mayCopy == 0, nil
}

func (d document) title() string {
	text, err := d.pdfium.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: d.ref, Tag: "Title"})
	if err != nil {
		return ""
	}
	return titleLine(text.Value)
}

// titleLine returns the start of a text as one line.
func titleLine(text string) string {
	const maxBytes = 1000
	text = strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' }
	return strings.Join(strings.FieldsFunc(text, isGap), " ")
}

// metadata returns the XMP packets, for which PDFium has no call. They are taken from a copy
// that it writes, in which updates are applied, object streams unpacked and all is decrypted.
func (d document) metadata() ([][]byte, error) {
	const removeSecurity = 3
	var saved cappedBuffer
	_, err := d.pdfium.FPDF_SaveAsCopy(&requests.FPDF_SaveAsCopy{Document: d.ref, Flags: removeSecurity, FileWriter: &saved})
	switch {
	case saved.overflowed:
		return nil, ErrMemory
	case err != nil:
		return nil, ErrUnreadable
	}
	return packetsOf(saved.data.Bytes())
}

// A cappedBuffer holds the copy of a file, which objects that overlap can make far larger than the file.
type cappedBuffer struct {
	data       bytes.Buffer
	overflowed bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.data.Len()+len(p) > maxMemory/2 {
		b.overflowed = true
		return 0, ErrMemory
	}
	return b.data.Write(p)
}
