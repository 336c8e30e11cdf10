package dataset

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/heedbot/heedbot/storage"
)

// A Selection chooses the documents to export. The zero value takes all but the flagged.
type Selection struct {
	Dedup       Dedup    `json:"dedup"`
	Languages   []string `json:"languages,omitempty"` // codes such as en
	MinWords    int      `json:"min_words,omitempty"`
	KeepFlagged bool     `json:"keep_flagged,omitempty"`
	// CheckedSince leaves out documents whose permission was last confirmed before it.
	CheckedSince time.Time `json:"checked_since,omitzero"`
}

// A Tally says what became of the documents. Each is counted once, by the first filter to drop it.
type Tally struct {
	Documents     int `json:"documents"`
	Unchecked     int `json:"unchecked"`
	Flagged       int `json:"flagged"`
	Short         int `json:"short"`
	OtherLanguage int `json:"other_language"`
	Duplicates    int `json:"duplicates"`
	Rows          int `json:"rows"`
}

// Validate reports what is wrong with a Selection, and puts its languages in their usual form.
func (s *Selection) Validate() error {
	if !slices.Contains([]Dedup{"", DedupNone, DedupExact, DedupNear}, s.Dedup) {
		return fmt.Errorf("unknown kind of dedup %q; use none, exact or near", s.Dedup)
	}
	if s.MinWords < 0 {
		return fmt.Errorf("a minimum of %d words makes no sense; use 0 or more", s.MinWords)
	}
	codes := make([]string, len(s.Languages))
	for i, written := range s.Languages {
		var ok bool
		codes[i], ok = baseLanguage(written)
		if !ok {
			return fmt.Errorf("unknown language %q; use ISO 639 codes, such as en or fr", written)
		}
	}
	s.Languages = codes
	return nil
}

// drops returns t's counter for the first filter that drops doc, or nil if none does.
func (s *Selection) drops(doc *storage.Document, t *Tally, language func() string) *int {
	switch {
	case doc.Checked.Before(s.CheckedSince):
		return &t.Unchecked
	case doc.Flag != "" && !s.KeepFlagged:
		return &t.Flagged
	case s.MinWords > 0 && countWords(doc.Text) < int64(s.MinWords):
		return &t.Short
	case len(s.Languages) > 0 && !slices.Contains(s.Languages, language()):
		return &t.OtherLanguage
	}
	return nil
}

// Rows calls each for the selected rows, store by store in order of host and URL.
func Rows(ctx context.Context, from []storage.Reader, s Selection, each func(Row) error) (Tally, error) {
	return s.rows(ctx, from, func(row Row, _ provenance) error { return each(row) })
}

// A provenance says which store a row is from, and which site files it rests on.
type provenance struct {
	store   storage.Reader
	grounds storage.Grounds
}

func (s *Selection) rows(ctx context.Context, from []storage.Reader, each func(Row, provenance) error) (t Tally, err error) {
	if err := s.Validate(); err != nil {
		return t, err
	}
	var kept []uint64
	dedup := s.Dedup == DedupExact || s.Dedup == DedupNear
	if dedup {
		kept, err = s.keepers(ctx, from)
		if err != nil {
			return t, err
		}
	}
	type outcome struct {
		row     *Row
		source  provenance
		dropped *int
	}
	err = scan(ctx, from, func(doc *storage.Document, store int) (o outcome) {
		row := sync.OnceValue(func() *Row { return new(NewRow(*doc)) })
		o.dropped = s.drops(doc, &t, func() string { return row().Language })
		if o.dropped != nil {
			return o
		}
		// A document that a running crawl stored since the first pass is left out too.
		if _, keep := slices.BinarySearch(kept, keptKey(hash(doc.URL), store)); dedup && !keep {
			return outcome{dropped: &t.Duplicates}
		}
		return outcome{row: row(), source: provenance{from[store], doc.Grounds}}
	}, func(o outcome) error {
		t.Documents++
		if o.dropped != nil {
			*o.dropped++
			return nil
		}
		t.Rows++
		return each(*o.row, o.source)
	})
	return t, err
}

// keepers is the first of the two passes. It returns the sorted keys of the documents that survive
// deduplication. Filters come first, so that a dropped document never displaces its copy.
func (s *Selection) keepers(ctx context.Context, from []storage.Reader) ([]uint64, error) {
	type signature struct {
		fingerprint
		bands  [bands]uint64
		passes bool
	}
	var d duplicates
	err := scan(ctx, from, func(doc *storage.Document, store int) (sig signature) {
		language := func() string {
			code, _ := detect(doc.Text, doc.Language)
			return code
		}
		sig.passes = s.drops(doc, &Tally{}, language) == nil
		if !sig.passes {
			return sig
		}
		sig.fingerprint = newFingerprint(doc, store)
		if s.Dedup == DedupNear {
			sig.bands = bandHashes(doc.Text)
		}
		return sig
	}, func(sig signature) error {
		if !sig.passes {
			return nil
		}
		d.prints.add(sig.fingerprint)
		if s.Dedup == DedupNear {
			d.bands.add(sig.bands)
		}
		return nil
	})
	return d.keepers(), err
}

// scan runs work on every document, on all cores, and hands the results to use in order.
func scan[T any](ctx context.Context, from []storage.Reader, work func(*storage.Document, int) T, use func(T) error) error {
	for store, reader := range from {
		after := ""
		for {
			docs, err := reader.DocumentsAfter(after)
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				return err
			}
			if len(docs) == 0 {
				break
			}
			results := make([]T, len(docs))
			var next atomic.Int64
			var workers sync.WaitGroup
			for range runtime.GOMAXPROCS(0) {
				workers.Go(func() {
					for i := next.Add(1) - 1; i < int64(len(docs)); i = next.Add(1) - 1 {
						results[i] = work(&docs[i], store)
					}
				})
			}
			workers.Wait()
			for _, result := range results {
				if err := use(result); err != nil {
					return err
				}
			}
			after = docs[len(docs)-1].URL
		}
	}
	return nil
}
