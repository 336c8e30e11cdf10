package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

type connTo struct {
	net.Conn
	address string
}

func (c connTo) RemoteAddr() net.Addr { return &net.UnixAddr{Name: c.address} }

func TestAddressesAreRememberedWithinBounds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var a addresses
		var dialled []string
		current := "first"
		reach := func(name string) {
			_, err := a.dial(t.Context(), func(_ context.Context, _, address string) (net.Conn, error) {
				dialled = append(dialled, address)
				if address != name && address != current {
					return nil, errors.New("refused")
				}
				return connTo{address: current}, nil
			}, "tcp", name)
			if err != nil {
				t.Fatal(err)
			}
		}
		reach("name")
		reach("name")
		current = "moved"
		reach("name")
		reach("name")
		time.Sleep(addressLife)
		reach("name")
		if got, want := strings.Join(dialled, " "), "name first first name moved name"; got != want {
			t.Errorf("dialled %s, want %s", got, want)
		}
		for n := range 2 * maxAddresses {
			reach(fmt.Sprint(n))
		}
		if len(a.byName) > maxAddresses {
			t.Errorf("%d names are remembered", len(a.byName))
		}
	})
}
