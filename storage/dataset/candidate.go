package dataset

import (
	"hash/maphash"
	"strings"

	"github.com/heedbot/heedbot/storage"
	"github.com/heedbot/heedbot/storage/dataset/internal/quality"
	"github.com/heedbot/heedbot/storage/dataset/internal/words"
)

// A candidate is a document on its way to being a row. It works out what is costly only when a step asks, and only once.
type candidate struct {
	*storage.Document
	// store is the place of its store among those that are exported.
	store int
	known traits
	bare  string
}

// traits are what is costly to know of a text. Few differ, so they are cheap to carry from one pass to the next.
type traits struct {
	hasLanguage, hasQuality bool
	language                string
	score                   float64
	quality                 string
	// agreement is worked out only to choose among duplicates.
	agreement int8
}

// seed is for the hashes that never leave the process, and on which no result depends.
var seed = maphash.MakeSeed()

// bareText returns the text without the URLs of its links and images.
func (c *candidate) bareText() string {
	if c.bare == "" {
		c.bare = withoutTargets(c.Text)
	}
	return c.bare
}

func (c *candidate) language() (code string, score float64) {
	if !c.known.hasLanguage {
		c.known.language, c.known.score = detect(c.bareText(), c.Language)
		c.known.hasLanguage = true
	}
	return c.known.language, c.known.score
}

// quality returns the names of the rules that the text fails, with commas.
func (c *candidate) quality() string {
	if !c.known.hasQuality {
		code, _ := c.language()
		c.known.quality = strings.Join(quality.Failed(c.bareText(), code), ",")
		c.known.hasQuality = true
	}
	return c.known.quality
}

func (c *candidate) row() Row {
	row := Row{
		ID: c.ID(), URL: c.URL, Date: stamp(c.Time), Source: c.Source(),
		Title: c.Title, Description: c.Description, License: c.License, Parent: c.Parent, Canonical: c.Canonical,
		Flag: c.Flag, ExcludedElements: int64(c.ExcludedElements),
		Checked: stamp(c.Checked), RobotsSHA256: c.RobotsSHA256, Quality: c.quality(), Via: viaCrawl, MediaType: c.MediaType,
	}
	switch {
	case c.Archived:
		row.Via = viaArchive
	case c.Rendered:
		row.Via = viaBrowser
	}
	row.setText(c.Text)
	row.Language, row.LanguageScore = c.language()
	return row
}

// setText keeps the columns that describe the text in step with it.
func (r *Row) setText(text string) {
	r.Text = text
	r.Words = words.Count(text)
	r.SHA256 = textHash(text)
}
