package pdf

import (
	"context"
	"strings"

	"github.com/klippa-app/go-pdfium/requests"
)

// contents are what the pages of a file hold.
type contents struct {
	pages []Paragraph
	links linkSet
}

func (d document) contents() (*contents, error) {
	count, err := d.pdfium.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: d.ref})
	if err != nil {
		return nil, ErrUnreadable
	}
	if count.PageCount > maxPages {
		return nil, ErrPages
	}
	var found contents
	for i := range count.PageCount {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: d.ref, Index: i}}
		text, err := d.pdfium.GetPageText(&requests.GetPageText{Page: page})
		if err != nil {
			return nil, ErrUnreadable
		}
		if words := strings.Fields(strings.ReplaceAll(text.Text, "\x02", "")); len(words) > 0 {
			found.pages = append(found.pages, Paragraph{Text: strings.Join(words, " ")})
		}
		err = d.addLinks(&found.links, page)
		if err != nil {
			return nil, err
		}
	}
	return &found, nil
}

func (c *contents) paragraphs(context.Context) ([]Paragraph, error) {
	if len(c.pages) == 0 {
		return nil, ErrNoText
	}
	return c.pages, nil
}
