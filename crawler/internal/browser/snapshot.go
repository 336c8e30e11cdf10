package browser

import (
	"cmp"
	"slices"

	"github.com/chromedp/cdproto/domsnapshot"
	"github.com/chromedp/cdproto/runtime"

	"github.com/heedbot/heedbot/policy"
)

// A report is the watcher's last word. If it has a failure, it has nothing else.
type report struct {
	Failure   Cause             `json:"failure"`
	URL       string            `json:"url"`
	HTML      string            `json:"html"`
	Forward   string            `json:"forward"`
	Sightings []policy.Sighting `json:"sightings"`
}

// snapshot reads the page from the watcher.
func (t *tab) snapshot() (*policy.Rendering, error) {
	var r report
	if err := t.askWatcher("watcher.report()", &r); err != nil {
		return nil, err
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	if err := t.checkRootsAreOpen(); err != nil {
		return nil, err
	}
	forward := cmp.Or(r.Forward, t.requests.forwarded())
	return &policy.Rendering{URL: r.URL, HTML: []byte(r.HTML), Forward: forward, Sightings: r.Sightings}, nil
}

// askWatcher evaluates an expression in the watcher's world, and decodes its value.
func (t *tab) askWatcher(expression string, into any) error {
	world := t.world.Load()
	if world == nil {
		return errUnwatched()
	}
	reply, err := call(t.ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, UniqueContextID: *world, ReturnByValue: new(true)})
	if err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		return errUnwatched()
	}
	return decode(reply.Result.Value, into)
}

func (r report) check() error {
	switch {
	case r.Failure == Size || len(r.HTML) > maxDocumentBytes:
		return errTooLarge()
	case r.Failure == Sightings:
		return pageError(Sightings, "the page's possible marks passed %d states or %d million characters", maxSightings, maxSightingChars/1_000_000)
	case r.Failure == Memory:
		return pageError(Memory, "the page made more than %d MiB of blobs", maxBlobBytes/mib)
	case r.Failure != "" || !isWeb(r.URL):
		return errUnwatched()
	}
	return nil
}

// checkRootsAreOpen fails if a closed shadow root got past our hooks, since the watcher has not seen into it.
func (t *tab) checkRootsAreOpen() error {
	var roots rootTypes
	err := t.session.call(t.ctx, domsnapshot.CommandCaptureSnapshot, domsnapshot.CaptureSnapshotParams{ComputedStyles: []string{}}, &roots)
	if err != nil {
		return err
	}
	if len(roots.Documents) == 0 || roots.haveClosed() {
		return errUnwatched()
	}
	return nil
}

// rootTypes is the part of [domsnapshot.CaptureSnapshotResult] that tells of shadow roots.
type rootTypes struct {
	Strings []string `json:"strings"`
	// Documents has the page's own first, and then those of its frames.
	Documents []struct {
		Nodes struct {
			ShadowRootType struct {
				// Value holds indexes into Strings.
				Value []int `json:"value"`
			} `json:"shadowRootType"`
		} `json:"nodes"`
	} `json:"documents"`
}

func (r rootTypes) haveClosed() bool {
	closed := slices.Index(r.Strings, "closed")
	return closed >= 0 && slices.Contains(r.Documents[0].Nodes.ShadowRootType.Value, closed)
}
