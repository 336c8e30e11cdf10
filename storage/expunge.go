package storage

import (
	"strings"
	"time"

	"github.com/heedbot/heedbot/policy"
)

// Expunge erases a URL that holds marked text, and all that is kept under it. See [policy.HoldsMarkedText].
func (tx *Tx) Expunge(url string) {
	if tx.foresee != nil {
		return
	}
	key := urlKey(url)
	tx.seen.Delete(key)
	tx.summary.Unpurged = true
	eraseHistory(tx.view, url)
	record := tx.page(url)
	if record == nil {
		return
	}
	if record.hasGivenText() {
		beforeMarkup, _, _ := strings.Cut(url, "%3E")
		tx.drop(record)
		tx.record(Removal{URL: beforeMarkup + "%3E", Date: time.Now().UTC(), Signal: string(policy.SignalMLNoIndex)})
	}
	tx.uncount(record)
	tx.pages.Delete(key)
}
