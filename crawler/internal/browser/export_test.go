package browser

import "time"

// ShortenPatience makes the running browser count as hung after a second.
func (b *Browser) ShortenPatience() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.latest.patience.Store(int64(time.Second))
}
