package fetch

import (
	"context"
	"net"
	"sync"
	"time"
)

const (
	// Go's resolver does not tell an answer's own TTL.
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

// dial goes through the same dial either way, so the private-address guard sees every connection.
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
	a.mu.Lock()
	defer a.mu.Unlock()
	if delete(a.byName, name); err != nil || conn.RemoteAddr().String() == name {
		return conn, err
	}
	if len(a.byName) >= maxAddresses || a.byName == nil {
		a.byName = map[string]remembered{}
	}
	a.byName[name] = remembered{conn.RemoteAddr().String(), time.Now().Add(addressLife)}
	return conn, nil
}
