package dataset

import "time"

// A Selection chooses the documents to export, and says what is done to their rows. The zero value takes all but the flagged.
type Selection struct {
	Dedup       Dedup    `json:"dedup"`
	Languages   []string `json:"languages,omitempty"` // codes such as en
	MinWords    int      `json:"min_words,omitempty"`
	KeepFlagged bool     `json:"keep_flagged,omitempty"`
	// CheckedSince leaves out documents whose permission was last confirmed before it.
	CheckedSince time.Time `json:"checked_since,omitzero"`
	// Since leaves out documents whose text was first fetched before it.
	Since time.Time `json:"since,omitzero"`
	// A URL must match one of Include, if there are any, and none of Exclude. They are written as for a crawl.
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// Licenses are the licences to keep, in any case. A final * stands for any ending.
	Licenses         []string `json:"licenses,omitempty"`
	MinLanguageScore float64  `json:"min_language_score,omitempty"`
	// DropLowQuality leaves out documents whose prose fails a quality rule.
	DropLowQuality bool `json:"drop_low_quality,omitempty"`
	// Mask lists what to replace in each row: email, phone, ip or secret.
	Mask []string `json:"mask,omitempty"`
	// CountTokens fills in each row's TokenCount.
	CountTokens bool `json:"count_tokens,omitempty"`
}

// Validate reports what is wrong with a Selection, and puts its languages and masks in their usual form.
func (s *Selection) Validate() error {
	_, err := newPipeline(s)
	return err
}
