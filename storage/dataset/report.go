package dataset

// A Tally says what became of the documents. Each is counted once, by the first step to drop it.
type Tally struct {
	Documents     int `json:"documents"`
	Unchecked     int `json:"unchecked"`
	Flagged       int `json:"flagged"`
	Short         int `json:"short"`
	OtherLanguage int `json:"other_language"`
	Duplicates    int `json:"duplicates"`
	// Filtered counts those that any other step removed. A [Report] says which.
	Filtered int `json:"filtered,omitempty"`
	Rows     int `json:"rows"`
}

// A Report says what an export did.
type Report struct {
	Tally Tally `json:"tally"`
	// Steps are in the order in which they ran.
	Steps []Step `json:"steps,omitempty"`
	// Splits are those of a folder, with train first. One without rows has no files.
	Splits []SplitSize `json:"splits,omitempty"`
	// Masked and Tokens add up those columns.
	Masked int64 `json:"masked,omitempty"`
	Tokens int64 `json:"tokens,omitempty"`
}

func (r *Report) addRow(row *Row) {
	r.Tally.Documents++
	r.Tally.Rows++
	r.Masked += row.Masked
	r.Tokens += row.TokenCount
}

func (r *Report) addRemoved(by place, documents int) {
	step := &r.Steps[by]
	step.Removed += documents
	*r.Tally.counterOf(step.Name) += documents
	r.Tally.Documents += documents
}

func (t *Tally) counterOf(step string) *int {
	switch step {
	case checkedWithinStep:
		return &t.Unchecked
	case flaggedStep:
		return &t.Flagged
	case minWordsStep:
		return &t.Short
	case languageStep:
		return &t.OtherLanguage
	case dedupStep:
		return &t.Duplicates
	}
	return &t.Filtered
}
