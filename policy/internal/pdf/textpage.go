package pdf

import (
	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// A textPage is PDFium's list of the characters on a page.
// A question about one of them that fails sets err, and has the zero value for its answer.
type textPage struct {
	pdfium pdfium.Pdfium
	ref    references.FPDF_TEXTPAGE
	bounds structs.FPDF_FS_RECTF
	err    error
}

func (d document) openText(page requests.Page) (*textPage, error) {
	bounds, err := d.pdfium.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: page})
	if err != nil {
		return nil, ErrUnreadable
	}
	loaded, err := d.pdfium.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, ErrUnreadable
	}
	return &textPage{pdfium: d.pdfium, ref: loaded.TextPage, bounds: bounds.Rect}, nil
}

// close ignores a failure, which the next call meets too.
func (t *textPage) close() {
	_, _ = t.pdfium.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: t.ref})
}

// characters returns a rune for each index. Two may be the halves of a surrogate pair.
func (t *textPage) characters() ([]rune, error) {
	count, err := t.pdfium.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: t.ref})
	switch {
	case err != nil || count.Count < 0:
		return nil, ErrUnreadable
	case count.Count > maxText:
		return nil, ErrText
	case count.Count == 0:
		return nil, nil
	}
	text, err := t.pdfium.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: t.ref, Count: count.Count})
	if err != nil {
		return nil, ErrUnreadable
	}
	if characters := []rune(text.Text); len(characters) == count.Count {
		return characters, nil
	}
	return t.charactersOneByOne(count.Count)
}

// charactersOneByOne serves a page whose text omits or merges characters, so that the indices would be off.
func (t *textPage) charactersOneByOne(count int) ([]rune, error) {
	const hyphenCode = 2 // what this call has for lineEndHyphen
	characters := make([]rune, count)
	for i := range characters {
		c, err := t.pdfium.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: t.ref, Index: i})
		if err != nil {
			return nil, ErrUnreadable
		}
		characters[i] = rune(c.Unicode)
		if c.Unicode == hyphenCode {
			characters[i] = lineEndHyphen
		}
	}
	return characters, nil
}

// keepLigatures recodes the "fl" of TeX's oldest fonts, which would pass for a carriage return and part its word.
func (t *textPage) keepLigatures(characters []rune) {
	const newerCode = 0x1d
	for i, r := range characters {
		if r == '\r' && i+1 < len(characters) && characters[i+1] != '\n' && t.isUnmapped(i) {
			characters[i] = newerCode
		}
	}
}

// shows reports whether a box touches the page.
func (t *textPage) shows(box structs.FPDF_FS_RECTF) bool {
	return box.Right >= t.bounds.Left && box.Left <= t.bounds.Right && box.Top >= t.bounds.Bottom && box.Bottom <= t.bounds.Top
}

func (t *textPage) box(i int) structs.FPDF_FS_RECTF {
	answer, err := t.pdfium.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: t.ref, Index: i})
	if err != nil {
		t.err = err
		return structs.FPDF_FS_RECTF{}
	}
	return answer.Rect
}

func (t *textPage) matrix(i int) structs.FPDF_FS_MATRIX {
	answer, err := t.pdfium.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: t.ref, Index: i})
	if err != nil {
		t.err = err
		return structs.FPDF_FS_MATRIX{}
	}
	return answer.Matrix
}

// fontSize returns the size before the matrix scales it.
func (t *textPage) fontSize(i int) float32 {
	answer, err := t.pdfium.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: t.ref, Index: i})
	if err != nil {
		t.err = err
		return 0
	}
	return float32(answer.FontSize)
}

func (t *textPage) isUnmapped(i int) bool {
	answer, err := t.pdfium.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: t.ref, Index: i})
	if err != nil {
		t.err = err
		return false
	}
	return answer.HasUnicodeMapError
}

// fontName sets no error, since a character need not have a font.
func (t *textPage) fontName(i int) string {
	answer, err := t.pdfium.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: t.ref, Index: i})
	if err != nil {
		return ""
	}
	return answer.FontName
}
