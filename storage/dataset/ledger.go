package dataset

import (
	"fmt"
	"time"

	"github.com/heedbot/heedbot/storage"
)

// A ledgerMark says how far a store's ledger had come before an export read its first row.
type ledgerMark struct {
	// Crawl identifies the store by when its first run began.
	Crawl time.Time `json:"crawl"`
	// Position is the number of the latest removal. The dataset reflects it, and all before it.
	Position uint64 `json:"position"`
	// Line is the number of the last line, which is less than Position if a repair has lost the end.
	Line uint64 `json:"line,omitempty"`
	// SHA256 identifies that line, and so tells this ledger from one that was restored and has grown again.
	SHA256 string `json:"sha256,omitempty"`
}

func markLedger(store storage.Reader) (ledgerMark, error) {
	l, err := readLedger(store, nil)
	mark := ledgerMark{Crawl: l.summary.Run.First, Position: l.end()}
	if l.last.Number > 0 {
		mark.Line = l.last.Number
		mark.SHA256 = lineHash(l.last)
	}
	return mark, err
}

// lineHash is recorded in manifests, so its input must never change.
func lineHash(r storage.Removal) string {
	return textHash(fmt.Sprintf("%d %q %s %q %t", r.Number, r.URL, r.Date.UTC().Format(time.RFC3339Nano), r.Signal, r.Partial))
}

// A ledger is what one pass over a store's removals found.
type ledger struct {
	summary storage.Summary
	last    storage.Removal
	// marked holds the hashes of the lines that the marks name, by number.
	marked map[uint64]string
	// lastLost is the highest number that lacks its line, or 0 if none does.
	lastLost uint64
}

func readLedger(store storage.Reader, marks []ledgerMark) (l ledger, err error) {
	// The summary comes first, so that a running crawl cannot make the ledger seem cut short.
	l.summary, err = store.Summary()
	if err != nil {
		return l, err
	}
	l.marked = map[uint64]string{}
	for _, mark := range marks {
		l.marked[mark.Line] = ""
	}
	for r, err := range storage.Removals(store) {
		if err != nil {
			return l, err
		}
		if !hasLine(r) {
			continue
		}
		if r.Number > l.last.Number+1 {
			l.lastLost = r.Number - 1
		}
		if _, wanted := l.marked[r.Number]; wanted {
			l.marked[r.Number] = lineHash(r)
		}
		l.last = r
	}
	if l.end() > l.last.Number {
		l.lastLost = l.end()
	}
	return l, nil
}

// hasLine is false for a document that has expired, and that no run has erased yet.
func hasLine(r storage.Removal) bool { return r.Number > 0 }

// end returns the number of the latest removal.
func (l ledger) end() uint64 { return max(uint64(l.summary.Removals), l.last.Number) }

func (l ledger) belongsTo(crawl time.Time) bool { return l.summary.Run.First.Equal(crawl) }

// continues reports whether this is the ledger that was marked, with or without later lines.
func (l ledger) continues(mark ledgerMark) bool {
	return l.belongsTo(mark.Crawl) && l.end() >= mark.Position && l.marked[mark.Line] == mark.SHA256
}

// furthest returns the furthest of the marks that the ledger continues. It may
// continue several, since the copies of a data folder share their beginning.
func (l ledger) furthest(marks []ledgerMark) (best ledgerMark, found bool) {
	for _, mark := range marks {
		if l.continues(mark) && mark.Position >= best.Position {
			best, found = mark, true
		}
	}
	return best, found
}
