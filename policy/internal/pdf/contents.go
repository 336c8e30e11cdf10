package pdf

import (
	"context"

	"github.com/klippa-app/go-pdfium/requests"

	"github.com/heedbot/heedbot/policy/internal/pdf/layout"
)

// contents are what the pages of a file hold.
type contents struct {
	pages        [][]word
	links        linkSet
	scans        scanCount
	bytes, words int
}

// contents reads every page. One that fails costs the file, since a part would pass for the whole.
func (d document) contents() (*contents, error) {
	count, err := d.pdfium.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: d.ref})
	if err != nil {
		return nil, ErrUnreadable
	}
	if count.PageCount > maxPages {
		return nil, ErrPages
	}
	var found contents
	fonts := fontTable{}
	for i := range count.PageCount {
		// go-pdfium keeps one such page open, and closes it when the next is named.
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: d.ref, Index: i}}
		words, err := d.words(page, fonts)
		if err != nil {
			return nil, err
		}
		err = found.add(words)
		if err != nil {
			return nil, err
		}
		found.scans.add(words, func() bool { return d.isCoveredByImages(page) })
		err = d.addLinks(&found.links, page)
		if err != nil {
			return nil, err
		}
	}
	return &found, nil
}

func (c *contents) add(page []word) error {
	c.pages = append(c.pages, page)
	c.words += len(page)
	for _, w := range page {
		c.bytes += len(w.Text) + len(" ")
	}
	switch {
	case c.bytes > maxText:
		return ErrText
	case c.words > maxWords:
		return ErrWords
	}
	return nil
}

// paragraphs returns the text, or the cause for which it is not worth having.
func (c *contents) paragraphs(ctx context.Context) ([]Paragraph, error) {
	if 2*c.scans.total() > len(c.pages) {
		return nil, ErrNoText
	}
	pages, ok := legibleWords(c.pages)
	if !ok {
		return nil, ErrGarbled
	}
	paragraphs, err := layout.Paragraphs(ctx, pages)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, p := range paragraphs {
		size += len(p.Text)
	}
	switch {
	case size == 0:
		return nil, ErrNoText
	case size > maxText:
		return nil, ErrText // the indents of code can add that much
	}
	return paragraphs, nil
}
