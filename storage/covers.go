package storage

// Covers reports whether a canonical URL is among those that t names.
func (t Takedown) Covers(url string) bool {
	_, covered := coveredBy(url, func(candidate Takedown) bool { return candidate == t })
	return covered
}
