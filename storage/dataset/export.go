package dataset

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"fmt"
	"sync/atomic"

	"github.com/heedbot/heedbot/storage"
)

// Options describes an export. All but the Selection is for a dataset folder.
type Options struct {
	Selection
	Format Format // Parquet if empty
	// Force replaces an earlier export in the folder.
	Force bool
	// ShardBytes is the size at which a shard ends; 256 MB if zero.
	ShardBytes int64
	// Key signs the manifest, if it is set.
	Key ed25519.PrivateKey
	// Splits take their shares of the rows, and train has the rest.
	Splits []Split
	// Publication is what the card and croissant.json say of the dataset as a whole.
	Publication Publication
}

// An Export turns stores into rows or into a folder, one run at a time.
type Export struct {
	options  Options
	pipeline pipeline
	splits   splitter
	// read counts the documents of all passes, for those who watch a run.
	read atomic.Int64
}

// NewExport checks the options, and reads and writes nothing.
func NewExport(o Options) (e *Export, err error) {
	o.Format = cmp.Or(o.Format, Parquet)
	o.ShardBytes = cmp.Or(o.ShardBytes, 256e6)
	if o.Format != Parquet && o.Format != JSONL {
		return nil, fmt.Errorf("unknown format %q; use parquet or jsonl", o.Format)
	}
	if o.Key != nil && len(o.Key) != ed25519.PrivateKeySize {
		return nil, errKeySize
	}
	if err := o.Publication.validate(); err != nil {
		return nil, err
	}
	e = &Export{options: o}
	e.pipeline, err = newPipeline(&e.options.Selection)
	if err != nil {
		return nil, err
	}
	e.splits, err = newSplitter(o.Splits)
	if err != nil {
		return nil, err
	}
	return e, nil
}

// Progress returns how many documents the current run has read, and how often it
// reads each: twice if it removes duplicates. Any goroutine may call it.
func (e *Export) Progress() (read, passes int) {
	passes = 1
	if e.pipeline.dedup.isOn() {
		passes = 2
	}
	return int(e.read.Load()), passes
}

// Rows calls each for the selected rows, store by store in order of host and URL.
func Rows(ctx context.Context, from []storage.Reader, s Selection, each func(Row) error) (Tally, error) {
	e, err := NewExport(Options{Selection: s})
	if err != nil {
		return Tally{}, err
	}
	report, err := e.Rows(ctx, from, each)
	return report.Tally, err
}

// Rows is the function [Rows], with a fuller report.
func (e *Export) Rows(ctx context.Context, from []storage.Reader, each func(Row) error) (Report, error) {
	return e.run(ctx, from, func(row *Row, _ provenance) error { return each(*row) })
}

// A provenance says which store a row is from, and which site files it rests on.
type provenance struct {
	store   storage.Reader
	grounds storage.Grounds
}

// An outcome is what the last pass made of one document. It has no row and no dropper if the first pass settled it.
type outcome struct {
	row     *Row
	source  provenance
	dropper place
	err     error
}

func (e *Export) run(ctx context.Context, from []storage.Reader, each func(*Row, provenance) error) (report Report, err error) {
	e.read.Store(0)
	report.Steps = e.pipeline.steps()
	sift := e.sift
	if e.pipeline.dedup.isOn() {
		kept, err := e.findKeepers(ctx, from, &report)
		if err != nil {
			return report, err
		}
		sift = func(c *candidate) (bool, place) { return e.siftAgain(c, kept) }
	}
	err = scan(ctx, from, func(c *candidate) outcome {
		isKept, dropper := sift(c)
		if !isKept {
			return outcome{dropper: dropper}
		}
		row, err := e.pipeline.row(c)
		return outcome{row, provenance{from[c.store], c.Grounds}, nowhere, err}
	}, func(o outcome) error {
		e.read.Add(1)
		if o.dropper != nowhere {
			report.addRemoved(o.dropper, 1)
		}
		if o.row == nil {
			return o.err
		}
		report.addRow(o.row)
		return each(o.row, o.source)
	})
	return report, err
}

func (e *Export) sift(c *candidate) (isKept bool, dropper place) {
	dropper = e.pipeline.dropper(c)
	return dropper == nowhere, dropper
}

// findKeepers is the first of two passes. It runs the filters, and finds the documents that survive deduplication.
func (e *Export) findKeepers(ctx context.Context, from []storage.Reader, report *Report) (keepers, error) {
	type sifted struct {
		signature
		dropper place
	}
	d := duplicates{isNear: e.pipeline.dedup == DedupNear, traits: traitTable{ids: map[traits]traitsID{}}}
	err := scan(ctx, from, func(c *candidate) sifted {
		isKept, dropper := e.sift(c)
		if !isKept {
			return sifted{dropper: dropper}
		}
		return sifted{d.signatureOf(c), nowhere}
	}, func(s sifted) error {
		e.read.Add(1)
		if s.dropper == nowhere {
			d.add(s.signature)
		} else {
			report.addRemoved(s.dropper, 1)
		}
		return nil
	})
	if err != nil {
		return keepers{}, err
	}
	kept := d.keepers()
	report.addRemoved(e.pipeline.dedupPlace(), int(d.prints.n)-len(kept.list))
	return kept, nil
}

// siftAgain takes the first pass's word for a document, unless a running crawl has changed it since.
// One that the crawl has added since is left for the next export.
func (e *Export) siftAgain(c *candidate, kept keepers) (isKept bool, dropper place) {
	k, found := kept.find(c)
	if !found {
		return false, nowhere
	}
	if k.version != versionOf(c) {
		return e.sift(c)
	}
	c.known = kept.traits[k.traits]
	return true, nowhere
}
