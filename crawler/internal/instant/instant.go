// Package instant compares the times at which things are due.
package instant

import "time"

// Earlier returns the earlier of two times, where the zero time means never.
func Earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Latest returns the latest of the times.
func Latest(first time.Time, others ...time.Time) time.Time {
	latest := first
	for _, t := range others {
		if t.After(latest) {
			latest = t
		}
	}
	return latest
}
