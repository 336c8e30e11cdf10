package crawler

import (
	"time"

	"github.com/heedbot/heedbot/crawler/internal/pace"
)

const (
	// lendWait is how long an owner holds a request for a turn before it answers "later".
	lendWait = 5 * time.Second
	// A borrowed turn must begin within turnStart, or be given back.
	turnStart = 2 * time.Second
)

// A turnRequest is another shard's request for one of a host's turns.
type turnRequest struct {
	// hold is how long the turn may last.
	hold     time.Duration
	deadline time.Time
	answer   chan Loan
}

func newTurnRequest(hold time.Duration) turnRequest {
	return turnRequest{hold: hold, deadline: time.Now().Add(lendWait), answer: make(chan Loan, 1)}
}

// remote shares one host's turns between shards. A site file may lie on another shard's
// host, and the request for it must still take that host's turn. The owner lends, and the others borrow.
type remote struct {
	*services
	name     string
	pace     *pace.Host
	recorder *recorder

	// requests are those that the owner has yet to answer.
	requests []turnRequest

	// borrowing says that the owner has been asked, and has not answered yet.
	borrowing bool
	// returnTurn is set while a turn is borrowed, which it has been since granted.
	returnTurn func(quiet time.Duration)
	granted    time.Time
}

// hasTurn reports that the host is this shard's own, or that its owner has lent a turn.
func (r *remote) hasTurn() bool {
	return r.shard.Owns(r.name) || r.returnTurn != nil && time.Since(r.granted) < turnStart
}

// borrow reports that the host may send one request now. If not, the owner's answer will wake it.
func (r *remote) borrow() bool {
	if r.hasTurn() {
		return true
	}
	r.giveBack()
	if !r.borrowing {
		r.borrowing = true
		// No worker waits for the answer, since the owner may need one of ours to give it.
		r.hosts.Hold(1)
		r.background.Go(r.askOwner)
	}
	return false
}

// askOwner runs outside the host's turn.
func (r *remote) askOwner() {
	defer r.hosts.Hold(-1)
	longestRequest := (1 + sitemapTimeouts) * r.cfg.Timeout
	loan := r.shard.Borrow(r.ctx, r.name, 2*turnStart+longestRequest)
	answered := time.Now()
	r.hosts.Post(r.name, func(*host) {
		r.borrowing = false
		r.returnTurn = loan.Return
		r.granted = answered
		r.pace.QuietFor(time.Until(answered.Add(loan.Wait)))
	})
}

// giveBack ends a borrowed turn, if there is one. It tells the owner of the gap that the site asks for, which it may not know.
func (r *remote) giveBack() {
	if r.returnTurn == nil {
		return
	}
	r.returnTurn(time.Until(r.pace.Next(time.Now())))
	r.returnTurn = nil
}

func (r *remote) add(asked turnRequest) { r.requests = append(r.requests, asked) }

// lend answers the other shards' requests, in order. If one has to wait, it returns when to look again.
func (r *remote) lend() (wake time.Time) {
	for len(r.requests) > 0 {
		asked, now := r.requests[0], time.Now()
		switch at := r.pace.Next(now); {
		case now.After(asked.deadline):
			asked.answer <- Loan{}
		case r.pace.Lent():
			return asked.deadline // The borrower will most likely be done before then.
		case at.After(asked.deadline):
			asked.answer <- Loan{Wait: at.Sub(asked.deadline)}
		case at.After(now):
			return at
		default:
			r.grant(asked)
		}
		r.requests = r.requests[1:]
	}
	return time.Time{}
}

// grant lends the turn once the store knows of it, so that a crash cannot give it out twice.
func (r *remote) grant(asked turnRequest) {
	until := time.Now().Add(asked.hold)
	r.pace.Lend(until)
	giveBack := func(quiet time.Duration) {
		// The host may have left memory meanwhile, so the message goes to whichever has its name.
		r.hosts.Post(r.name, func(h *host) { h.remote.takeBack(until, quiet) })
	}
	r.recorder.commit(nil, func() { asked.answer <- Loan{Return: giveBack} })
	r.journal.Flush()
}

func (r *remote) takeBack(until time.Time, quiet time.Duration) {
	r.pace.TakeBack(until)
	r.pace.QuietFor(quiet)
	r.recorder.savePace()
}
