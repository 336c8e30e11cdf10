package browser

import (
	"cmp"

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
	r, err := t.askWatcher()
	if err != nil {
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

func (t *tab) askWatcher() (report, error) {
	world := t.world.Load()
	if world == nil {
		return report{}, errUnwatched()
	}
	reply, err := call(t.ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "report()", UniqueContextID: *world, ReturnByValue: new(true)})
	if err != nil {
		return report{}, err
	}
	if reply.ExceptionDetails != nil {
		return report{}, errUnwatched()
	}
	var r report
	err = decode(reply.Result.Value, &r)
	return r, err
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
	var snapshot struct {
		Strings   []string `json:"strings"`
		Documents []struct {
			Nodes struct {
				ShadowRootType struct {
					Value []int `json:"value"`
				} `json:"shadowRootType"`
			} `json:"nodes"`
		} `json:"documents"`
	}
	err := t.session.call(t.ctx, domsnapshot.CommandCaptureSnapshot, domsnapshot.CaptureSnapshotParams{ComputedStyles: []string{}}, &snapshot)
	if err != nil {
		return err
	}
	for _, document := range snapshot.Documents[:min(1, len(snapshot.Documents))] {
		for _, i := range document.Nodes.ShadowRootType.Value {
			if snapshot.Strings[i] == "closed" {
				return errUnwatched()
			}
		}
	}
	return nil
}
