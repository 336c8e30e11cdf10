package crawler

import "sync"

// captionMemory bounds the titles and descriptions that wait for their pages.
const captionMemory = 8 << 20

type caption struct{ title, description string }

// captions holds sitemap text until its page is judged. It never reaches the
// disk unless the page is permitted, so what does not fit is lost.
type captions struct {
	mu    sync.RWMutex
	byURL map[string]caption
	size  int
}

func (c caption) size(url string) int { return len(url) + len(c.title) + len(c.description) + 96 }

func (c *captions) add(url string, text caption) {
	if text == (caption{}) {
		return
	}
	c.drop(url)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byURL == nil {
		c.byURL = map[string]caption{}
	}
	for other, old := range c.byURL {
		if c.size < captionMemory {
			break
		}
		c.size -= old.size(other)
		delete(c.byURL, other)
	}
	c.byURL[url] = text
	c.size += text.size(url)
}

func (c *captions) get(url string) (caption, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	text, ok := c.byURL[url]
	return text, ok
}

func (c *captions) drop(url string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if text, ok := c.byURL[url]; ok {
		c.size -= text.size(url)
		delete(c.byURL, url)
	}
}
