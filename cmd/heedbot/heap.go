package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// leastHeap is the size to which the heap may always grow between collections.
const leastHeap = 32 << 20

// tuneHeap sets the collector's pace after each of its cycles. Go's fixed
// ratio collects a crawl's small heap hundreds of times a second, and lets
// one that holds a million seeds double. GOGC, if set, is left in charge.
func tuneHeap() {
	if os.Getenv("GOGC") != "" {
		return
	}
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	// Go's own floor is 4 MiB times the ratio.
	live := max(int(sample[0].Value.Uint64()), 4<<20)
	debug.SetGCPercent(max(100*(leastHeap-live)/live, min(60, 100*leastHeap/live), 30))
	runtime.AddCleanup(new([32]byte), func(struct{}) { tuneHeap() }, struct{}{})
}
