package crawler

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"

	"github.com/heedbot/heedbot/storage"
)

// fingerprint names the settings that can overturn an earlier decision.
func (c *Crawler) fingerprint() string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%v %q %q", c.cfg.Sitemaps, c.cfg.StripParams, fmt.Sprint(c.cfg.Policy))
	var reach *Reach
	for _, s := range c.cfg.Seeds {
		if s.Reach != reach {
			reach = s.Reach
			_, _ = io.WriteString(sum, noteReach(reach))
		}
		_, _ = io.WriteString(sum, s.URL)
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
}

// needsReview reports whether any of a host's decided pages could be due again in this run.
func (c *Crawler) needsReview(h *storage.Host) bool {
	return h.Decided() > 0 && (h.Reviewed != c.settings || h.ReviewedAt.Before(c.run.Started) && h.Retry)
}

// review queues a host's pages that are due again, a transaction's worth at a time.
func (c *Crawler) review(h *host, after string) {
	name := h.name
	c.commit(h, func(tx *storage.Tx) {
		record := tx.Host(name)
		if after, record.Reviewed = tx.Review(name, after, c.due), ""; after == "" {
			record.Reviewed, record.ReviewedAt = c.settings, c.run.Started
		}
	}, func(h *host) {
		if after != "" {
			c.review(h, after)
		}
	})
}

// due returns the task that visits a decided page again, if this run should.
func (c *Crawler) due(p *storage.Page) *storage.Task {
	if !p.LastTried().Before(c.run.Started) {
		return nil
	}
	again := &storage.Task{Seed: p.Seed, Depth: p.Depth, Class: classAgain(p)}
	reached := c.seeds.home(p.Seed, p.URL, p.Depth) != nil
	switch {
	case !reached && p.Outcome != storage.Stored:
		return nil
	case p.Dropped && p.LastTried().Before(c.seeds.widened[p.Seed]):
		again.Whole = true
		return again
	case p.Retry, p.Outcome == storage.OutOfScope:
		return again
	}
	return nil
}

// classAgain keeps a URL that was never requested under the page limits.
func classAgain(p *storage.Page) storage.Class {
	if p.Counted {
		return storage.ClassRevisit
	}
	return storage.ClassNew
}
