package crawler

import (
	"context"
	"time"
)

const (
	// lendWait is how long an owner holds a request for a turn before it answers "later".
	lendWait = 5 * time.Second
	// A borrowed turn must begin within this, or be given back.
	loanStart = 2 * time.Second
)

// borrowing is how far a host of another shard has come with getting its turn.
type borrowing struct {
	asking  bool
	loan    Loan
	granted time.Time
}

// borrowed reports that the host may send one request now. If not, a message will wake it.
func (c *Crawler) borrowed(h *host) bool {
	b := &h.borrowing
	if c.shard.Owns(h.name) || b.loan.Return != nil && time.Since(b.granted) < loanStart {
		return true
	}
	if c.giveBack(h); b.asking {
		return false
	}
	// No worker waits for the answer: the owner may need one of ours to give it.
	b.asking = true
	c.hosts.Hold(1)
	c.background.Go(func() {
		defer c.hosts.Hold(-1)
		loan := c.shard.Borrow(c.ctx, h.name, 2*loanStart+(1+sitemapTimeouts)*c.cfg.Timeout)
		now := time.Now()
		c.hosts.Post(h.name, func(h *host) {
			h.borrowing, h.pace.Quiet = borrowing{loan: loan, granted: now}, later(h.pace.Quiet, now.Add(loan.Wait))
		})
	})
	return false
}

// giveBack tells the owner of the gap that the site asks for, which it may not know.
func (c *Crawler) giveBack(h *host) {
	if back := h.borrowing.loan.Return; back != nil {
		h.borrowing.loan = Loan{}
		back(time.Until(c.hostTurn(h, false, time.Now())))
	}
}

// A plea is another shard's request for one of a host's turns.
type plea struct {
	hold     time.Duration
	deadline time.Time
	answer   chan Loan
}

// Lend is the owner's side of [Shard.Borrow].
func (c *Crawler) Lend(ctx context.Context, name string, hold time.Duration) Loan {
	c.door.RLock()
	defer c.door.RUnlock()
	notYet := Loan{Wait: time.Second}
	if !c.door.open || !canonical("http://"+name+"/") || !c.shard.Owns(name) {
		return notYet
	}
	p := plea{hold, time.Now().Add(lendWait), make(chan Loan, 1)}
	c.hosts.Post(name, func(h *host) { h.pleas = append(h.pleas, p) })
	select {
	case loan := <-p.answer:
		return loan
	case <-ctx.Done():
	case <-c.ctx.Done():
	}
	return notYet
}

// answerPleas lends the host's turn if it has come, before any request of its own. It returns when to look again.
func (c *Crawler) answerPleas(h *host) (wake time.Time) {
	for ; len(h.pleas) > 0; h.pleas = h.pleas[1:] {
		p, now := h.pleas[0], time.Now()
		switch at := c.hostTurn(h, false, now); {
		case now.After(p.deadline):
			p.answer <- Loan{}
		case h.pace.Last.After(now): // another borrower has it, and will most likely be early
			return p.deadline
		case at.After(p.deadline):
			p.answer <- Loan{Wait: at.Sub(p.deadline)}
		case at.After(now):
			return at
		default:
			c.lend(h, p)
		}
	}
	return wake
}

// lend counts the turn as a request that ends when the loan does, so that it outlasts a crash of either side.
func (c *Crawler) lend(h *host, p plea) {
	name, until := h.name, time.Now().Add(p.hold)
	h.pace.Last = until
	c.commit(h, nil, func(*host) {
		p.answer <- Loan{Return: func(quiet time.Duration) {
			c.hosts.Post(name, func(h *host) {
				now := time.Now()
				if h.pace.Quiet = later(h.pace.Quiet, now.Add(quiet)); h.pace.Last.Equal(until) {
					h.pace.Last = now
				}
				c.commit(h, nil, nil)
			})
		}}
	})
	c.writer.flush()
}
