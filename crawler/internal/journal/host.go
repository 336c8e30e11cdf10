package journal

import (
	"sync"
	"time"

	"github.com/heedbot/heedbot/storage"
)

// A Host is the state that is saved with each of a host's entries. The writer saves
// the latest, so an entry that was long in the making cannot set the host's pace back.
type Host struct {
	name string
	// blank says that the host had no decisions to review when it was loaded. It is the writer's.
	blank bool

	mu      sync.Mutex
	pace    storage.Pace
	problem string
	// shapes is nil once it has been saved. pardoned says that it frees URLs that were spared.
	shapes   []byte
	pardoned bool
}

// NewHost returns the state of a host with that record. Call Set before its first entry.
func NewHost(record *storage.Host) *Host {
	return &Host{name: record.Name, blank: record.Decided() == 0}
}

// Set notes the host's pace, and why its queue is not moving.
func (h *Host) Set(pace storage.Pace, problem string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pace = pace
	h.problem = problem
}

// SetShapes notes what is known of the host's traps. Pardoned says that a [Review] will
// follow, to queue what a trap had spared. If that is cut short, the next run makes it.
func (h *Host) SetShapes(shapes []byte, pardoned bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.shapes = shapes
	h.pardoned = h.pardoned || pardoned
}

func (h *Host) save(b *batch) *storage.Host {
	record := b.tx.Host(h.name)
	record.Rested = time.Time{}
	if h.blank {
		b.markReviewed(record)
		h.blank = false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	record.Pace = h.pace
	record.Problem = h.problem
	if h.shapes != nil {
		b.tx.SaveShapes(h.name, h.shapes)
	}
	if h.pardoned {
		record.Reviewed = ""
	}
	h.shapes = nil
	h.pardoned = false
	return record
}

// Rest notes that a host leaves memory with work left, and when to let it in again.
type Rest struct {
	Host        string
	Since, Wake time.Time
}

func (e Rest) apply(b *batch) {
	record := b.tx.Host(e.Host)
	record.Rested = e.Since
	record.Wake = e.Wake
}

// Quiet notes until when all hosts of a registrable domain or IP address are left alone.
type Quiet struct {
	Server string
	Until  time.Time
}

func (e Quiet) apply(b *batch) { b.tx.KeepQuiet(e.Server, e.Until) }

// SiteFile saves a site file that has just been read.
type SiteFile struct {
	File storage.SiteFile
	// Dropped is a file that has made room for it, or nil.
	Dropped *storage.SiteFile
	// NeedsReview says that a [Review] will follow. If that is cut short, the next run makes it.
	NeedsReview bool
}

func (e SiteFile) apply(b *batch) {
	b.tx.SaveFile(e.File)
	if e.Dropped != nil {
		b.tx.DropFile(*e.Dropped)
	}
	if e.NeedsReview {
		b.tx.Host(storage.HostOf(e.File.Origin)).Reviewed = ""
	}
}
