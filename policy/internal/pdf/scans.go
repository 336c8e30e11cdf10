package pdf

import (
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
)

// A stamp is the text that a scanner or an archive puts on a picture of a page.
const (
	maxStamp         = 60  // bytes of letters
	maxRepeatedStamp = 400 // the same, if other pages have it too
)

// A scanCount counts the pages that are pictures with no text but a stamp.
type scanCount struct {
	byStamp map[string]int
}

// add asks isPicture only of a page with little text.
func (c *scanCount) add(words []word, isPicture func() bool) {
	var stamp strings.Builder
	for _, w := range words {
		stamp.WriteString(strings.Map(lettersOnly, w.Text))
		if stamp.Len() > maxRepeatedStamp {
			return
		}
	}
	if !isPicture() {
		return
	}
	if c.byStamp == nil {
		c.byStamp = map[string]int{}
	}
	c.byStamp[stamp.String()]++
}

func lettersOnly(r rune) rune {
	if unicode.IsLetter(r) {
		return r
	}
	return -1
}

// total does not count slides, which have a picture behind a little text of their own.
func (c *scanCount) total() (pages int) {
	for stamp, n := range c.byStamp {
		if len(stamp) <= maxStamp || n > 1 {
			pages += n
		}
	}
	return pages
}

// isCoveredByImages reports whether images take up half of a page. It counts forms too, which often wrap one.
func (d document) isCoveredByImages(page requests.Page) bool {
	const maxObjects = 500
	size, err := d.pdfium.GetPageSize(&requests.GetPageSize{Page: page})
	if err != nil {
		return false
	}
	var area float64
	for i := range maxObjects {
		object, err := d.pdfium.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})
		if err != nil {
			break
		}
		kind, err := d.pdfium.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		if err != nil || kind.Type != enums.FPDF_PAGEOBJ_IMAGE && kind.Type != enums.FPDF_PAGEOBJ_FORM {
			continue
		}
		box, err := d.pdfium.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject})
		if err == nil {
			area += float64((box.Right - box.Left) * (box.Top - box.Bottom))
		}
	}
	return 2*area >= size.Width*size.Height
}
