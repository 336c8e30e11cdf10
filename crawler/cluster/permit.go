package cluster

import (
	"context"
	"sync"
	"time"
)

// A permit says whether the worker may fetch: it is valid only while the worker
// is sure of its lease. The lease extends and revokes it, and any goroutine may
// read it.
type permit struct {
	mu     sync.Mutex
	ctx    context.Context
	cancel context.CancelFunc
	timer  *time.Timer // cancels ctx at until
	until  time.Time
}

// newPermit returns a permit that is not valid yet.
func newPermit() *permit {
	p := &permit{}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	p.cancel()
	return p
}

// current returns a context that is done as soon as the permit is not valid.
func (p *permit) current() context.Context {
	p.mu.Lock()
	defer p.mu.Unlock()
	// After the process has been stalled, the timer may not have run yet.
	if time.Now().After(p.until) {
		p.cancel()
	}
	return p.ctx
}

func (p *permit) valid() bool { return p.current().Err() == nil }

// extend follows a renewal of the lease that was asked for at the given time.
// The permit ends well before that renewal can lapse.
func (p *permit) extend(asked time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	stoppedInTime := p.timer != nil && p.timer.Stop()
	if !stoppedInTime || p.ctx.Err() != nil {
		p.ctx, p.cancel = context.WithCancel(context.Background())
	}
	p.until = asked.Add(leaseLife * 7 / 10)
	p.timer = time.AfterFunc(time.Until(p.until), p.cancel)
}

func (p *permit) revoke() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cancel()
}
