package control

import (
	"context"
	"errors"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

// A RecheckRequest asks a crawl to recheck the documents that Only covers, or all if it is empty.
type RecheckRequest struct {
	Only   []storage.Takedown
	DryRun bool
}

// A Rechecker is a [Store] that a crawl serves. Cancelling ctx ends the recheck with its result so far.
type Rechecker interface {
	Recheck(ctx context.Context, r RecheckRequest) (crawler.Rechecked, error)
}

var recheck = newTask("recheck", func(ctx context.Context, store Store, r RecheckRequest) (crawler.Rechecked, error) {
	crawl, can := store.(Rechecker)
	if !can {
		return crawler.Rechecked{}, errors.New("another command is using the data folder; wait for it to end")
	}
	return crawl.Recheck(ctx, r)
})

// Recheck is the [Rechecker] of the crawl in the folder. The error is [ErrEnded] if there is none, or it ends first.
func (f *Folder) Recheck(ctx context.Context, r RecheckRequest) (crawler.Rechecked, error) {
	return recheck.call(ctx, f, r)
}
