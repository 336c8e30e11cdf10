package storage

import (
	"net/http"
	"time"

	"github.com/heedbot/heedbot/policy"
)

// cause names, for the ledger, why a decision erases a document.
func (p *Page) cause() string {
	switch {
	case p.Outcome == Refused && len(p.Reasons) > 0:
		return string(p.Reasons[0].Signal)
	case p.Status == http.StatusNotFound || p.Status == http.StatusGone:
		return "gone"
	case p.Outcome == Redirected:
		return "moved"
	}
	return "empty"
}

// drop deletes a document. Its bytes stay in the file until [Store.Purge], so the same transaction flags that.
func (tx *Tx) drop(old *pageRecord) {
	if old.Document == 0 {
		return
	}
	old.SHA256 = tx.textHash(tx.view, old) // Its history needs that.
	wasThere := tx.texts.Delete(number(old.Document))
	// Its text may lie under another number. Without a seal, only reading it shows that the number is right.
	if !wasThere || old.SHA256 == "" {
		tx.noteDocument(old.URL)
	}
	tx.summary.Unpurged = true
}

// DryRun makes the rest of the transaction leave decisions and documents as
// they are, and append to foreseen each removal that it would have made.
func (tx *Tx) DryRun(foreseen *[]Removal) {
	tx.foresee = func(r Removal) { *foreseen = append(*foreseen, r) }
}

// rehearsed reports that a change to a decided page is part of a dry run. It then only takes the page off the queue.
func (tx *Tx) rehearsed(old *pageRecord, removal *Removal) bool {
	if tx.foresee == nil || old == nil {
		return false
	}
	kept := *old
	kept.Queued = false
	if removal != nil {
		tx.foresee(*removal)
		kept.Retry = true // The next run must not wait for the page to come due.
	}
	tx.replace(old, &kept)
	return true
}

// expire erases the next few documents whose date has passed, and returns how many.
func (tx *Tx) expire() int {
	removals := expired(tx.view, reviewChunk)
	for _, r := range removals {
		record := tx.page(r.URL)
		if record == nil || record.Expires.Unix() > r.Date.Unix() || record.Expires.IsZero() {
			tx.note(expiryBucket.describe(nil))
			break
		}
		p := record.Page
		p.Reasons = []policy.Reason{p.ExpiryReason()}
		tx.Decide(p.refusedNow())
	}
	return len(removals)
}

// refusedNow turns a stored page's decision into a refusal, whose Reasons the caller has set.
func (p Page) refusedNow() Page {
	return Page{
		URL: p.URL, Outcome: Refused, Reasons: p.Reasons, Date: time.Now().UTC(),
		NoFetch: p.NoFetch, NoFollow: p.NoFollow, Seed: p.Seed, Depth: p.Depth, Counted: p.Counted,
	}
}

// ExpiryReason cites the rule by which a document expires.
func (p *Page) ExpiryReason() policy.Reason {
	return policy.Reason{Signal: policy.SignalDirectives, Where: "when it was stored", Rule: "unavailable_after: " + p.Expires.UTC().Format(time.RFC3339)}
}

// RefusedUnasked turns a page's decision into a refusal that needed no request.
func (p Page) RefusedUnasked(reasons ...policy.Reason) Page {
	p.Reasons = reasons
	p.NoFetch = true
	p.NoFollow = true
	return p.refusedNow()
}
