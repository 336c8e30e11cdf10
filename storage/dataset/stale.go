package dataset

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/heedbot/heedbot/storage"
)

// signalUnconfirmed stands for the signal of a row that no store vouches for, though none knows of its removal.
const signalUnconfirmed = "unconfirmed"

var errMissingCrawl = errors.New("it was exported from a crawl that is not among those given, whose removals cannot be checked; name each of its data folders with --data")

// A witness is a store, and what its ledger says of the time since an export.
type witness struct {
	store  storage.Reader
	ledger ledger
	// isSource says that the export read this store's crawl.
	isSource bool
	// lacksLines says that removals since the export may be missing from the ledger.
	lacksLines bool
	// removed holds the removals since the export, by URL.
	removed map[string]storage.Removal
	// masker is the export's own.
	masker rowMasker
}

func newWitness(store storage.Reader, m manifest) (*witness, error) {
	l, err := readLedger(store, m.Ledgers)
	if err != nil {
		return nil, err
	}
	mark, isMarked := l.furthest(m.Ledgers)
	isRewound := !isMarked && len(m.Ledgers) > 0
	w := &witness{
		store:      store,
		ledger:     l,
		isSource:   slices.ContainsFunc(m.Crawls, l.belongsTo),
		lacksLines: isRewound || l.lastLost > mark.Position,
		removed:    map[string]storage.Removal{},
		masker:     newRowMasker(m.Selection.Mask),
	}
	for r, err := range storage.Removals(store) {
		if err != nil {
			return nil, err
		}
		// A removal is dated when it is decided, by a clock that may be wrong, so dates are the last resort.
		isLater := r.Date.After(m.Exported)
		if isMarked && hasLine(r) {
			isLater = r.Number > mark.Line
		}
		// A cut outweighs later removals, since storing the page again does not bring back what was cut.
		if isLater && !w.removed[r.URL].Partial {
			w.removed[r.URL] = r
		}
	}
	return w, nil
}

// A testimony is what one store says of one row.
type testimony struct {
	// removal is set if the store has erased or cut the row since the export.
	removal *storage.Removal
	// vouches says that the store holds the page, and cannot have cut it unnoticed.
	vouches bool
}

// testify returns what the store says of each row, in order.
func (w *witness) testify(rows []rowKey) ([]testimony, error) {
	urls := make([]string, len(rows))
	for i, row := range rows {
		urls[i] = row.URL
	}
	docs, err := w.store.DocumentsOf(urls)
	if err != nil {
		return nil, err
	}
	said := make([]testimony, len(rows))
	for i, row := range rows {
		at := slices.IndexFunc(docs, func(doc storage.Document) bool { return doc.URL == row.URL })
		if at >= 0 {
			said[i] = w.ofHeld(row, docs[at])
			continue
		}
		said[i].removal, err = w.removalOfAbsent(row.URL)
		if err != nil {
			return nil, err
		}
	}
	return said, nil
}

// ofHeld judges a row whose page the store holds as doc.
func (w *witness) ofHeld(row rowKey, doc storage.Document) testimony {
	r, wasRemoved := w.removed[row.URL]
	// A publisher may have lifted the refusal, so that the same document is stored again.
	if wasRemoved && (r.Partial || !w.wouldExport(doc, row)) {
		return testimony{removal: &r}
	}
	// Without all of the ledger, a page that has changed cannot be told from one that was cut.
	return testimony{vouches: w.isSource && (!w.lacksLines || w.wouldExport(doc, row))}
}

// removalOfAbsent returns the removal of a page that the store does not show, or nil if there was none since the export.
func (w *witness) removalOfAbsent(url string) (*storage.Removal, error) {
	if r, wasRemoved := w.removed[url]; wasRemoved {
		return &r, nil
	}
	if !w.ledger.summary.Forgetting {
		return nil, nil
	}
	// An unfinished takedown hides documents that have no line in the ledger yet.
	record, err := w.store.Lookup(url)
	if err != nil || record.Page == nil || record.Page.Outcome != storage.Stored {
		return nil, err
	}
	return refusalIn(url, record), nil
}

// refusalIn returns why a store keeps a page out, or nil if it knows no reason.
func refusalIn(url string, record storage.Record) *storage.Removal {
	page := record.Page
	switch {
	case record.Forgotten != nil:
		return &storage.Removal{URL: url, Date: time.Now(), Signal: string(record.Forgotten.Signal)}
	case page == nil:
		return nil
	case page.Expired(time.Now()):
		return &storage.Removal{URL: url, Date: page.Expires, Signal: string(page.ExpiryReason().Signal)}
	case page.Outcome == storage.Refused && len(page.Reasons) > 0:
		return &storage.Removal{URL: url, Date: page.Date, Signal: string(page.Reasons[0].Signal)}
	}
	return nil
}

// wouldExport reports whether a document, masked as the dataset was, gives this row.
func (w *witness) wouldExport(doc storage.Document, row rowKey) bool {
	now := Row{Title: doc.Title, Description: doc.Description}
	now.setText(doc.Text)
	w.masker.apply(&now)
	return row.SHA256 == now.SHA256 && row.Title == now.Title && row.Description == now.Description
}

// witnesses are all the stores that a dataset is checked against.
type witnesses []*witness

func newWitnesses(from []storage.Reader, m manifest) (all witnesses, err error) {
	missing := slices.Clone(m.Crawls)
	for _, store := range from {
		w, err := newWitness(store, m)
		if err != nil {
			return nil, err
		}
		all = append(all, w)
		// Two stores may have begun at the same time, and neither can answer for the other.
		if i := slices.IndexFunc(missing, w.ledger.belongsTo); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		}
	}
	if len(missing) > 0 {
		return nil, errMissingCrawl
	}
	return all, nil
}

// continues reports whether some store still has the ledger that was marked.
func (all witnesses) continues(mark ledgerMark) bool {
	return slices.ContainsFunc(all, func(w *witness) bool { return w.ledger.continues(mark) })
}

// stale returns a removal for each of the rows that a store has removed, or that none vouches for.
// The ledger is not enough: a store that was restored or repaired may lack a page, and then writes no line when it is refused.
func (all witnesses) stale(rows []rowKey) (removals []storage.Removal, err error) {
	sum := make([]testimony, len(rows))
	for _, w := range all {
		said, err := w.testify(rows)
		if err != nil {
			return nil, err
		}
		for i, t := range said {
			sum[i] = testimony{removal: cmp.Or(sum[i].removal, t.removal), vouches: sum[i].vouches || t.vouches}
		}
	}
	for i, t := range sum {
		switch {
		case t.removal != nil:
			removals = append(removals, *t.removal)
		case !t.vouches:
			r, err := all.explain(rows[i].URL)
			if err != nil {
				return nil, err
			}
			removals = append(removals, r)
		}
	}
	return removals, nil
}

// explain says why no store vouches for a page that is in no ledger.
func (all witnesses) explain(url string) (storage.Removal, error) {
	for _, w := range all {
		record, err := w.store.Lookup(url)
		if err != nil {
			return storage.Removal{}, err
		}
		if r := refusalIn(url, record); r != nil {
			return *r, nil
		}
	}
	return storage.Removal{URL: url, Date: time.Now(), Signal: signalUnconfirmed}, nil
}
