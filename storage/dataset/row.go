// Package dataset turns stores into rows, and rows into a folder that can be
// trained on or published as it is.
package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/heedbot/heedbot/storage"
)

// A Row is one exported document. Its first six names are FineWeb's, and id,
// text and source are what Dolma requires. The about tags describe the columns to readers.
type Row struct {
	ID               string  `json:"id" parquet:"id" about:"The version 5 UUID of the URL, as a URN; the same in every crawl"`
	Text             string  `json:"text" parquet:"text" about:"The permitted text"`
	URL              string  `json:"url" parquet:"url" about:"The final URL"`
	Date             string  `json:"date" parquet:"date" about:"When this text was first fetched, in RFC 3339 and UTC"`
	Language         string  `json:"language" parquet:"language" about:"ISO 639-1 code, or 639-3 where there is none, detected from the text"`
	LanguageScore    float64 `json:"language_score" parquet:"language_score" about:"The detector's confidence, from 0 to 1"`
	Source           string  `json:"source" parquet:"source" about:"The host name"`
	Title            string  `json:"title" parquet:"title" about:"From the page, else its sitemap entry"`
	Description      string  `json:"description" parquet:"description" about:"From the page, else its sitemap entry"`
	License          string  `json:"license" parquet:"license" about:"As the page states it, else its seed; an SPDX id where there is one"`
	Parent           string  `json:"parent" parquet:"parent" about:"The page above it, if a sitemap says"`
	Canonical        string  `json:"canonical" parquet:"canonical" about:"The page's rel=canonical"`
	Flag             string  `json:"flag" parquet:"flag" about:"Why the text is likely junk: listing, redirect, needs-script, soft-404 or wall"`
	Words            int64   `json:"words" parquet:"words" about:"Words in the text"`
	SHA256           string  `json:"sha256" parquet:"sha256" about:"The hash of the text"`
	ExcludedElements int64   `json:"excluded_elements" parquet:"excluded_elements" about:"How many parts the publisher's marks removed"`
	Checked          string  `json:"checked" parquet:"checked" about:"When permission was last confirmed"`
	RobotsSHA256     string  `json:"robots_sha256" parquet:"robots_sha256" about:"The hash of the robots.txt in force then; empty if there was none"`
	Quality          string  `json:"quality" parquet:"quality" about:"The quality rules that the text's prose fails, with commas; empty if none"`
	Masked           int64   `json:"masked" parquet:"masked" about:"How many parts of the text, title and description were masked"`
	Via              string  `json:"via" parquet:"via" about:"Where the text came from: crawl; browser, if the page was rendered; or archive, until heedbot has visited the page itself"`
	MediaType        string  `json:"media_type" parquet:"media_type" about:"What the page was read as, such as text/html or application/pdf; empty if the first release stored it"`
	// TokenCount is a column only if tokens are counted.
	TokenCount int64 `json:"token_count,omitempty" parquet:"token_count" about:"Tokens in the text, by o200k_base"`
}

// The values of Via.
const (
	viaCrawl   = "crawl"
	viaArchive = "archive"
	viaBrowser = "browser"
)

// NewRow returns a document's row.
func NewRow(doc storage.Document) Row {
	c := candidate{Document: &doc}
	return c.row()
}

// A RemovedRow is one line of the ledger of removals.
type RemovedRow struct {
	ID     string `json:"id"`
	URL    string `json:"url"`
	Date   string `json:"date"`
	Signal string `json:"signal"`
	// Partial says that only some of the text went, and that the store holds the rest.
	Partial bool `json:"partial,omitempty"`
}

func newRemovedRow(r storage.Removal) RemovedRow {
	return RemovedRow{r.ID(), r.URL, stamp(r.Date), r.Signal, r.Partial}
}

// Removed calls each for every removal in the stores.
func Removed(from []storage.Reader, each func(RemovedRow) error) error {
	for _, store := range from {
		for r, err := range storage.Removals(store) {
			if err == nil {
				err = each(newRemovedRow(r))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func textHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
