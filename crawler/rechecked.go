package crawler

import (
	"cmp"
	"slices"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/named"
	"github.com/heedbot/heedbot/storage"
)

// causesShown bounds [Rechecked.Causes].
const causesShown = 10

// Rechecked is what came of asking again.
type Rechecked struct {
	Result
	// Confirmed and Replaced count the documents that stay, as they were or with new text.
	Confirmed, Replaced int
	// Removals are those made, or in a dry run foreseen.
	Removals []storage.Removal
	// Since is when the asking began: a document checked before then is unconfirmed.
	Since time.Time
	// Unconfirmed counts the documents that were to be rechecked, and that no answer came about.
	Unconfirmed int
	// Causes gives the URL and the cause for one of those, on each of the first few hosts. A dry run has none.
	Causes []string
	// Unmatched lists the hosts and prefixes that were named, and covered no stored document.
	Unmatched []storage.Takedown
}

// A recheckReport tells what a recheck came to, from the store as it was before and is after.
type recheckReport struct {
	store     *storage.Store
	names     named.Set
	dryRun    bool
	before    storage.Summary
	unmatched []storage.Takedown
}

func beginRecheckReport(store *storage.Store, only []storage.Takedown, dryRun bool) (*recheckReport, error) {
	before, err := store.Summary()
	if err != nil {
		return nil, err
	}
	report := &recheckReport{store: store, names: named.NewSet(only...), dryRun: dryRun, before: before}
	for _, name := range only {
		matches, err := hasDocuments(store, name)
		if err != nil {
			return nil, err
		}
		if !matches {
			report.unmatched = append(report.unmatched, name)
		}
	}
	return report, nil
}

func hasDocuments(store *storage.Store, name storage.Takedown) (bool, error) {
	for _, err := range named.NewSet(name).Stored(store) {
		return err == nil, err
	}
	return false, nil
}

// complete adds to r what only the store knows.
func (p *recheckReport) complete(r *Rechecked) error {
	r.Unmatched = p.unmatched
	if err := p.addRemovals(r); err != nil {
		return err
	}
	if p.dryRun {
		return p.foreseeUnconfirmed(r)
	}
	return p.addUnconfirmed(r)
}

// addRemovals adds the ledger's new lines, and the documents that have expired and are not yet in it.
func (p *recheckReport) addRemovals(r *Rechecked) error {
	var removals []storage.Removal
	for after := uint64(p.before.Removals); ; {
		more, err := p.store.RemovalsAfter(after)
		if err != nil {
			return err
		}
		if len(more) == 0 {
			break
		}
		removals = append(removals, more...)
		after = more[len(more)-1].Number
	}
	if p.dryRun {
		expired, err := p.store.Expired()
		if err != nil {
			return err
		}
		removals = append(removals, expired...)
	}
	notNamed := func(removal storage.Removal) bool { return !p.names.Covers(removal.URL) }
	r.Removals = append(r.Removals, slices.DeleteFunc(removals, notNamed)...)
	return nil
}

func (p *recheckReport) addUnconfirmed(r *Rechecked) error {
	lastHost := ""
	for page, err := range p.names.Stored(p.store) {
		if err != nil {
			return err
		}
		if !page.Date.Before(r.Since) {
			continue
		}
		r.Unconfirmed++
		name := storage.HostOf(page.URL)
		if name == lastHost || len(r.Causes) == causesShown {
			continue
		}
		lastHost = name
		host, err := p.store.Host(name)
		if err != nil {
			return err
		}
		r.Causes = append(r.Causes, page.URL+": "+cmp.Or(host.Problem, page.Unconfirmed, "its turn has not come"))
	}
	return nil
}

// foreseeUnconfirmed counts by elimination, since a dry run leaves every document's date as it was.
func (p *recheckReport) foreseeUnconfirmed(r *Rechecked) error {
	rest := -r.Confirmed - r.Replaced
	for _, err := range p.names.Stored(p.store) {
		if err != nil {
			return err
		}
		rest++
	}
	for _, removal := range r.Removals {
		if !removal.Partial {
			rest--
		}
	}
	r.Unconfirmed = max(0, rest)
	return nil
}
