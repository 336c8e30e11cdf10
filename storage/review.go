package storage

import "cmp"

// reviewChunk bounds the pages that one transaction goes through.
const reviewChunk = 2048

// Decision returns the decision on a URL, or nil if it has none.
func (tx *Tx) Decision(url string) *Page {
	record := tx.page(url)
	if record == nil {
		return nil
	}
	return &record.Page
}

// Survey returns the next of a host's decisions after the given URL, and the
// URL to continue after, which is empty at the end. A survey that starts from
// the empty URL works out the host's Oldest and Retry anew.
func (tx *Tx) Survey(host, after string) (pages []*Page, last string) {
	h := tx.Host(host)
	if after == "" {
		h.Oldest = never
		h.Retry = false
	}
	records, last := tx.pagesOf(host, after)
	for _, record := range records {
		h.note(&record.Page)
		record.Unread = cmp.Or(record.Unread, record.earlyUnread())
		pages = append(pages, &record.Page)
	}
	return pages, last
}

// pagesOf returns the next of a host's pages, and the URL to continue after, which is empty at the end.
func (tx *Tx) pagesOf(host, after string) (records []*pageRecord, last string) {
	eachPage(tx.view, hostPrefix(host), keyAfter(after), func(record *pageRecord) bool {
		records = append(records, record)
		return len(records) < reviewChunk
	})
	if len(records) < reviewChunk {
		return records, ""
	}
	return records, records[len(records)-1].URL
}

// Requeue queues a URL that has a decision for another visit. It reports
// false, and does nothing, if the URL has none or is waiting for one already.
func (tx *Tx) Requeue(t Task) bool {
	record := tx.page(t.URL)
	if record == nil || record.Queued {
		return false
	}
	tx.requeue(record, t)
	return true
}

func (tx *Tx) requeue(record *pageRecord, t Task) {
	t.URL = record.URL
	t.Again = true
	tx.Enqueue(t)
	record.Queued = true
	put(tx.pages, urlKey(record.URL), record)
}
