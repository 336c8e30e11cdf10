package dataset

import "slices"

// An export runs its filters, removes duplicates, and then runs its edits. Each step is a function that checks
// its part of the Selection, and returns nil if that does not ask for it. The summary, the card and the
// manifest follow from these lists.
var (
	// The cheap filters come first. All come before dedup, so that a dropped document never displaces its copy.
	allFilters = []func(*Selection) (*filter, error){
		checkedWithin,
		since,
		include,
		exclude,
		license,
		unflagged,
		minWords,
		inLanguage,
		minLanguageScore,
		dropLowQuality,
	}
	allEdits = []func(*Selection) (*edit, error){
		masking,
		countTokens,
	}
)

// A Step is one thing that an export did to its rows.
type Step struct {
	// Name is that of the step's flag, such as min-words. The filter that --keep-flagged turns off is named flagged.
	Name  string `json:"name"`
	About string `json:"about"`
	// Removed counts the documents that came as far as this step and no further.
	Removed int `json:"removed"`
}

// A filter is a step that leaves documents out. It runs on many at once.
type filter struct {
	name, about string
	keeps       func(*candidate) bool
}

// An edit is a step that changes rows. It runs on many at once.
type edit struct {
	name, about string
	apply       func(*Row) error
}

// A pipeline holds the steps that one Selection asks for.
type pipeline struct {
	filters []*filter
	dedup   Dedup
	edits   []*edit
}

func newPipeline(s *Selection) (p pipeline, err error) {
	p.dedup = s.Dedup
	if err := p.dedup.validate(); err != nil {
		return p, err
	}
	p.filters, err = chosen(allFilters, s)
	if err != nil {
		return p, err
	}
	p.edits, err = chosen(allEdits, s)
	return p, err
}

func chosen[T filter | edit](all []func(*Selection) (*T, error), s *Selection) (steps []*T, err error) {
	for _, newStep := range all {
		step, err := newStep(s)
		if err != nil {
			return nil, err
		}
		if step != nil {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

// steps lists the pipeline in order, so that a filter has the same place in both.
func (p pipeline) steps() (steps []Step) {
	for _, f := range p.filters {
		steps = append(steps, Step{Name: f.name, About: f.about})
	}
	if p.dedup.isOn() {
		steps = append(steps, Step{Name: dedupStep, About: "Keeps one of each group of " + string(p.dedup) + " duplicates"})
	}
	for _, e := range p.edits {
		steps = append(steps, Step{Name: e.name, About: e.about})
	}
	return steps
}

// A place is that of a step in its pipeline, or nowhere.
type place int

const nowhere place = -1

// dropper returns the first filter that leaves c out.
func (p pipeline) dropper(c *candidate) place {
	return place(slices.IndexFunc(p.filters, func(f *filter) bool { return !f.keeps(c) }))
}

func (p pipeline) dedupPlace() place { return place(len(p.filters)) }

// row returns the edited row of a document that is kept.
func (p pipeline) row(c *candidate) (*Row, error) {
	row := c.row()
	for _, e := range p.edits {
		if err := e.apply(&row); err != nil {
			return nil, err
		}
	}
	return &row, nil
}
