package browser

import (
	"errors"
	"fmt"
	"time"
)

var (
	// ErrStart is wrapped by the error of a browser that cannot be started, which gives the cause.
	ErrStart = errors.New("the browser cannot be started")
	// ErrDied means that the browser died or hung under the page. The next render starts another.
	ErrDied = errors.New("the browser died")
	// ErrClosed means that [Browser.Close] was called.
	ErrClosed = errors.New("the browser is closed")
)

// A PageError is a failure that the page brought on itself, so another try would end alike.
// Its text quotes nothing of the page.
type PageError struct {
	Cause Cause
	text  string
}

func (e *PageError) Error() string { return e.text }

// A Cause tells one [PageError] from another.
type Cause string

// The first six causes are caps that the page passed.
const (
	Time      Cause = "time"
	Memory    Cause = "memory"
	Requests  Cause = "requests"
	Bytes     Cause = "bytes"
	Size      Cause = "size"
	Sightings Cause = "sightings"
	// Crash means that the page's renderer crashed, as it does when its heap is full.
	Crash Cause = "crash"
	// Unwatched means that the page did not open, or could not be watched to the end.
	Unwatched Cause = "unwatched"
)

// These are the caps on one page.
const (
	defaultScriptTime = 30 * time.Second

	maxRequests      = 100
	maxLoadedBytes   = 32 * mib
	maxDocumentBytes = 16 * mib
	maxSightings     = 50_000
	maxSightingChars = 16_000_000
	maxHeapBytes     = 512 * mib
	maxRendererBytes = 1024 * mib
	maxBlobBytes     = 128 * mib
	maxStorageBytes  = 64 * mib

	mib = 1 << 20
)

func pageError(cause Cause, format string, args ...any) error {
	return &PageError{Cause: cause, text: fmt.Sprintf(format, args...)}
}

func errTooLarge() error {
	return pageError(Size, "the document is larger than %d MiB", maxDocumentBytes/mib)
}

func errUnwatched() error {
	return pageError(Unwatched, "the page could not be watched for marks to the end")
}
