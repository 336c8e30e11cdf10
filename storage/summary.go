package storage

import (
	"slices"
	"time"

	"github.com/heedbot/heedbot/policy"
)

// Counts holds the number of URLs with each outcome, and of those still to do.
type Counts struct {
	Stored     int `json:"stored,omitempty"`
	Refused    int `json:"refused,omitempty"`
	Redirected int `json:"redirected,omitempty"`
	Blocked    int `json:"blocked,omitempty"`
	Skipped    int `json:"skipped,omitempty"`
	Failed     int `json:"failed,omitempty"`
	OutOfScope int `json:"out_of_scope,omitempty"`
	Queued     int `json:"queued,omitempty"`
	// Flagged counts the stored pages that are likely junk.
	Flagged int `json:"flagged,omitempty"`
	// UnreadPDFs and ScriptOnly count the PDFs that were not read, and the pages that need scripts which were not run.
	UnreadPDFs int `json:"unread_pdfs,omitempty"`
	ScriptOnly int `json:"script_only,omitempty"`
	// Requested counts page URLs over all runs, without retries and revisits.
	Requested int `json:"requested,omitempty"`
	// TextBytes is the size of the stored text, uncompressed.
	TextBytes int64 `json:"text_bytes,omitempty"`
}

// Decided returns the number of URLs that have an outcome.
func (c Counts) Decided() int {
	return c.Stored + c.Refused + c.Redirected + c.Blocked + c.Skipped + c.Failed + c.OutOfScope
}

// count adds a page to the counts, or takes it out if sign is -1.
func (c *Counts) count(p *pageRecord, sign int) {
	switch p.Outcome {
	case Stored:
		c.Stored += sign
		if p.Flagged {
			c.Flagged += sign
		}
	case Refused:
		c.Refused += sign
	case Redirected:
		c.Redirected += sign
	case Blocked:
		c.Blocked += sign
	case Skipped:
		c.Skipped += sign
	case Failed:
		c.Failed += sign
	case OutOfScope:
		c.OutOfScope += sign
	}
	switch p.Unread {
	case policy.UnreadPDF:
		c.UnreadPDFs += sign
	case policy.UnreadScriptOnly:
		c.ScriptOnly += sign
	}
	c.TextBytes += int64(sign * p.Size)
}

// Summary describes a whole store. Every commit keeps it current, so reading it scans nothing.
type Summary struct {
	Counts
	Hosts int `json:"hosts"`
	// Outbox counts the links that wait to be sent to other shards.
	Outbox int `json:"outbox,omitempty"`
	// Removals is the length of the ledger.
	Removals int `json:"removals,omitempty"`
	// Unpurged says that erased text is still in the file, and Forgetting that a takedown is unfinished.
	Unpurged   bool `json:"unpurged,omitempty"`
	Forgetting bool `json:"forgetting,omitempty"`
	// Refusals counts refused pages by signal; a page counts once for each of its signals.
	Refusals map[policy.Signal]int `json:"refusals,omitempty"`
	// Cuts counts, by signal, the stored pages that lost text or links to it.
	Cuts map[policy.Signal]int `json:"cuts,omitempty"`
	Run  Run                   `json:"run"`
}

// A SignalCount says what one signal did to a crawl.
type SignalCount struct {
	Signal              policy.Signal
	Disabled            bool
	Refused, Restricted int
}

// Signals returns a count for every signal.
func (s Summary) Signals() (counts []SignalCount) {
	for _, signal := range policy.Signals() {
		counts = append(counts, SignalCount{signal, slices.Contains(s.Run.Disabled, signal), s.Refusals[signal], s.Cuts[signal]})
	}
	return counts
}

// Run is what one run of the crawler leaves for the next, and for reports.
type Run struct {
	First   time.Time `json:"first,omitzero"`   // when the first run began
	Started time.Time `json:"started,omitzero"` // when the latest did
	Ended   time.Time `json:"ended,omitzero"`   // zero while it runs, and after a crash
	// Decisions counts the decisions of the latest run. Latest is when it made the last.
	Decisions int       `json:"decisions,omitempty"`
	Latest    time.Time `json:"latest,omitzero"`
	// Disabled lists every signal that any run has had switched off.
	Disabled []policy.Signal `json:"disabled,omitempty"`
	// Recovered is when a crash was last noticed. Any host may have been asked just before then.
	Recovered time.Time `json:"recovered,omitzero"`
	Shard     Shard     `json:"shard,omitzero"`
	// Rechecking is when a recheck that has yet to finish began.
	Rechecking time.Time `json:"rechecking,omitzero"`
	Imports    Imports   `json:"imports,omitzero"`
	// Answered says that some server has answered some request.
	Answered  bool   `json:"answered,omitempty"`
	UserAgent string `json:"user_agent,omitempty"`
	// OutsideLinks counts the links that were not queued because no seed reaches them.
	OutsideLinks int `json:"outside_links,omitempty"`
}

func (s *Summary) count(p *pageRecord, sign int) {
	s.Counts.count(p, sign)
	var bySignal *map[policy.Signal]int
	switch p.Outcome {
	case Stored:
		bySignal = &s.Cuts
	case Refused:
		bySignal = &s.Refusals
	default:
		return
	}
	for _, signal := range p.signals() {
		if *bySignal == nil {
			*bySignal = map[policy.Signal]int{}
		}
		(*bySignal)[signal] += sign
		if (*bySignal)[signal] == 0 {
			delete(*bySignal, signal)
		}
	}
}

// Summary returns the store's totals.
func (s *Store) Summary() (summary Summary, err error) {
	err = s.view(func(v *view) { decode(v.bucket(metaBucket), summaryKey, &summary) })
	return summary, err
}

// Run returns the run record, to be read or changed in place.
func (tx *Tx) Run() *Run { return &tx.summary.Run }

// Add adds other's counts to c.
func (c *Counts) Add(other Counts) {
	c.Stored += other.Stored
	c.Refused += other.Refused
	c.Redirected += other.Redirected
	c.Blocked += other.Blocked
	c.Skipped += other.Skipped
	c.Failed += other.Failed
	c.OutOfScope += other.OutOfScope
	c.Queued += other.Queued
	c.Flagged += other.Flagged
	c.UnreadPDFs += other.UnreadPDFs
	c.ScriptOnly += other.ScriptOnly
	c.Requested += other.Requested
	c.TextBytes += other.TextBytes
}

// Total returns the summary of several stores as one, such as the shards of a crawl.
func Total(readers ...Reader) (Summary, error) {
	total := Summary{Refusals: map[policy.Signal]int{}, Cuts: map[policy.Signal]int{}}
	for i, r := range readers {
		s, err := r.Summary()
		if err != nil {
			return total, err
		}
		total.Add(s.Counts)
		total.Unpurged = total.Unpurged || s.Unpurged
		total.Hosts += s.Hosts
		total.Removals += s.Removals
		for signal, n := range s.Refusals {
			total.Refusals[signal] += n
		}
		for signal, n := range s.Cuts {
			total.Cuts[signal] += n
		}
		if i == 0 {
			total.Run = s.Run
		} else {
			total.Run.add(s.Run)
		}
	}
	return total, nil
}

func (r *Run) add(other Run) {
	first := func(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }
	last := func(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }
	r.First = first(r.First, other.First)
	r.Started = first(r.Started, other.Started)
	r.Ended = last(r.Ended, other.Ended)
	r.Latest = last(r.Latest, other.Latest)
	r.Decisions += other.Decisions
	r.OutsideLinks += other.OutsideLinks
	r.Disabled = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Disabled, other.Disabled))))
}
