package dataset

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/heedbot/heedbot/storage"
)

// scan runs work on every document, on all cores, and hands the results to use in order.
func scan[T any](ctx context.Context, from []storage.Reader, work func(*candidate) T, use func(T) error) error {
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
			onAllCores(len(docs), func(i int) { results[i] = work(&candidate{Document: &docs[i], store: store}) })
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

// onAllCores calls do once with each number below n, and waits.
func onAllCores(n int, do func(int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}
