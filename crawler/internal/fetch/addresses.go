package fetch

import (
	"context"
	"net"
	"sync"
	"time"
)

const (
	// addressLife is fixed, because Go's resolver does not tell an answer's own TTL.
	addressLife  = 5 * time.Minute
	maxAddresses = 16 << 10
	// A remembered address gets this long, before the name is resolved anew.
	rememberedTimeout = 3 * time.Second
)

type dialFunc func(ctx context.Context, network, address string) (net.Conn, error)

// addresses remembers where a name was last reached. Most servers close a
// connection between two polite requests, and each new one would cost a lookup.
type addresses struct {
	mu     sync.Mutex
	byName map[string]remembered
}

type remembered struct {
	address string
	until   time.Time
}

// dial connects to the address that is remembered for name, or else to name
// itself. Both go through the given function, so the private-address guard sees
// every connection.
func (a *addresses) dial(ctx context.Context, dial dialFunc, network, name string) (net.Conn, error) {
	a.mu.Lock()
	known := a.byName[name]
	a.mu.Unlock()
	if time.Now().Before(known.until) {
		brief, cancel := context.WithTimeout(ctx, rememberedTimeout)
		defer cancel()
		if conn, err := dial(brief, network, known.address); err == nil {
			return conn, nil
		}
	}
	conn, err := dial(ctx, network, name)
	if err != nil {
		a.forget(name)
		return nil, err
	}
	a.remember(name, conn.RemoteAddr().String())
	return conn, nil
}

func (a *addresses) forget(name string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.byName, name)
}

func (a *addresses) remember(name, address string) {
	if address == name {
		return // The name is an IP address, so there is no lookup to save.
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.byName) >= maxAddresses || a.byName == nil {
		a.byName = map[string]remembered{}
	}
	a.byName[name] = remembered{address: address, until: time.Now().Add(addressLife)}
}
