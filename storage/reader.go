package storage

import (
	"errors"
	"iter"
)

// Reads come in chunks, each from a transaction of its own, so that a slow
// reader never holds up the writer.
const (
	chunk      = 256
	chunkBytes = 2 << 20
)

// A Reader answers questions about a crawl. A [Store] is one.
//
// With a [*DamageError], an answer still holds all that could be read. The iterators
// of this package yield that error, and go on for a caller that does.
type Reader interface {
	Summary() (Summary, error)
	Lookup(url string) (Record, error)
	HostsAfter(name string) ([]Host, error)
	PagesAfter(url string) ([]Page, error)
	RemovalsAfter(number uint64) ([]Removal, error)
	Expired() ([]Removal, error)
	Timeline() ([]Tick, error)
	DocumentsOf(urls []string) ([]Document, error)
	DocumentsAfter(url string) ([]Document, error)
}

// Documents yields every document, in order of host and URL.
func Documents(r Reader) iter.Seq2[Document, error] {
	return chunks(r.DocumentsAfter, func(d Document) string { return d.URL })
}

// Pages yields every decision, in order of host and URL.
func Pages(r Reader) iter.Seq2[Page, error] {
	return chunks(r.PagesAfter, func(p Page) string { return p.URL })
}

// Hosts yields every host, in order of name.
func Hosts(r Reader) iter.Seq2[Host, error] {
	return chunks(r.HostsAfter, func(h Host) string { return h.Name })
}

// chunks yields the items of one chunk after another, asking for each by the last key of the one before.
func chunks[T, K any](after func(K) ([]T, error), key func(T) K) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var last K
		for {
			items, err := after(last)
			if err != nil {
				wantsMore := yield(*new(T), err)
				if !wantsMore || !errors.Is(err, ErrDamaged) {
					return
				}
			}
			if len(items) == 0 {
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			last = key(items[len(items)-1])
		}
	}
}
