// Package pdf reads the text, links and metadata of a PDF file.
//
// PDFium parses the file inside a WebAssembly sandbox that has no file system and
// serves that file alone. Package layout makes paragraphs of the words that it finds.
package pdf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/heedbot/heedbot/policy/internal/pdf/layout"
)

// A File is what was read of a PDF.
type File struct {
	Title      string      // from the Info dictionary, else from dc:title; one line
	Paragraphs []Paragraph // in reading order
	Links      []string    // the URIs of link annotations, as written, each once
	Metadata   [][]byte    // the XMP packets as UTF-8: the catalog's, then those of pages
	NoCopy     bool        // the permission bits forbid copying
}

// A Paragraph is plain text in valid UTF-8. It has no control characters, except the line breaks of Code.
type Paragraph = layout.Paragraph

// The kinds of paragraph.
const (
	Prose   = layout.Prose
	Heading = layout.Heading
	Code    = layout.Code
)

// The caps on one file.
const (
	maxTime     = 60 * time.Second
	maxMemory   = 256 << 20 // of the sandbox, which holds a copy of the file
	maxPages    = 2000
	maxText     = 8 << 20
	maxWords    = 1_500_000
	maxMetadata = 8 << 20 // all packets together, decoded
)

// The causes for which a file is left out. None quotes the file.
var (
	ErrCut        = errors.New("the PDF is cut short")
	ErrPassword   = errors.New("the PDF needs a password")
	ErrUnreadable = errors.New("the PDF cannot be read")
	ErrMetadata   = errors.New("the PDF's metadata cannot be read, and may hold a refusal")
	ErrNoText     = errors.New("the PDF has no text; it may be a scan, and there is no OCR")
	ErrGarbled    = errors.New("the PDF's fonts do not say which characters they draw")
	ErrTime       = fmt.Errorf("the PDF takes more than %d s to read", maxTime/time.Second)
	ErrMemory     = fmt.Errorf("the PDF takes more than %d MiB of memory to read", maxMemory>>20)
	ErrPages      = fmt.Errorf("the PDF has more than %d pages", maxPages)
	ErrText       = fmt.Errorf("the PDF has more than %d MiB of text", maxText>>20)
	ErrWords      = fmt.Errorf("the PDF has more than %d words", maxWords)
	ErrSandbox    = errors.New("the sandbox for PDFs cannot be started on this system")
)

// Read reads a PDF. It calls wantsText once Title, Metadata and NoCopy are known,
// and reads no page if that returns false. A nil wantsText wants every text.
//
// The error is ctx's or one of this package's. If it arose after the file was opened,
// the File is returned too, without text or links, so that its refusals still count.
//
// Read is safe for concurrent use. A call waits while two other files are open,
// and the first one waits for PDFium to be compiled. Neither wait counts as the file's time.
func Read(ctx context.Context, body []byte, wantsText func(*File) bool) (*File, error) {
	return read(ctx, body, wantsText, maxTime)
}

func read(ctx context.Context, body []byte, wantsText func(*File) bool, limit time.Duration) (*File, error) {
	body, err := whole(body)
	if err != nil {
		return nil, err
	}
	box, err := shared.open(ctx)
	if err != nil {
		return nil, err
	}
	defer box.close()
	timed, cancel := context.WithTimeoutCause(ctx, limit, ErrTime)
	defer cancel()
	return box.read(timed, body, wantsText)
}

// read reads a file until ctx ends. What stopped the sandbox outranks the error that followed from it.
func (s *sandbox) read(ctx context.Context, body []byte, wantsText func(*File) bool) (*File, error) {
	s.runUnder(ctx)
	file, err := readIn(ctx, s, body, wantsText)
	switch {
	case errors.Is(context.Cause(ctx), ErrTime):
		err = ErrTime
	case ctx.Err() != nil:
		err = ctx.Err()
	case s.memory.isExhausted():
		// PDFium may go on without what it could not allocate, so even a success is in doubt.
		err = ErrMemory
	}
	if err != nil && file != nil {
		file.Paragraphs, file.Links = nil, nil
	}
	return file, err
}

func readIn(ctx context.Context, box *sandbox, body []byte, wantsText func(*File) bool) (file *File, err error) {
	defer func() {
		if recover() != nil {
			err = ErrUnreadable
		}
	}()
	doc, err := openDocument(box.pdfium, body)
	if err != nil {
		return nil, err
	}
	file = &File{}
	file.NoCopy, err = doc.forbidsCopying()
	if err != nil {
		return nil, err
	}
	file.Metadata, err = doc.metadata()
	if err != nil {
		return file, err
	}
	file.Title = cmp.Or(doc.title(), xmpTitle(file.Metadata))
	if wantsText != nil && !wantsText(file) {
		return file, nil
	}
	found, err := doc.contents()
	if err != nil {
		return file, err
	}
	file.Links = found.links.list
	file.Paragraphs, err = found.paragraphs(ctx)
	return file, err
}
