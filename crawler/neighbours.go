package crawler

import (
	"net/netip"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/instant"
	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/crawler/internal/scope"
)

// neighbours is one host's share of what it has in common with other hosts: its
// registrable domain, and its IP address. A request needs a slot of each. The domain's
// is taken first, so that one domain has only a few hosts in line for an address.
type neighbours struct {
	*services
	name     string
	pace     *pace.Host
	recorder *recorder

	// tickets has the domain's ticket, and then the address's if that is known.
	tickets []*pace.Ticket
	address netip.Addr
	// located says that the address has been looked up. Each response then tells whether it still holds.
	located bool
	// asked says that this turn has asked for slots. Any other turn gives them up.
	asked bool
	// begun says that the last request was for a site file. The host then goes first,
	// or a long line would have every host's site files read before any page is.
	begun bool
	// waitsFor names the server whose slot the host lacks, or is empty.
	waitsFor string
	// awayUntil is when a host that has been sent away from a long line should return.
	awayUntil time.Time
}

func newNeighbours(r *recorder) *neighbours {
	domain := r.domains.Ticket(r.name, scope.DomainOf(r.name))
	return &neighbours{services: r.services, name: r.name, pace: r.pace, recorder: r, tickets: []*pace.Ticket{domain}}
}

// beginTurn makes the host's own pace wait while its domain or address is quieted.
func (n *neighbours) beginTurn() {
	n.asked = false
	n.waitsFor = ""
	for _, ticket := range n.tickets {
		n.pace.QuietWith(ticket.Name(), ticket.Quiet())
	}
}

// endTurn gives up the slots of a host that no longer has a request to send.
func (n *neighbours) endTurn() {
	if !n.asked {
		n.cancel()
	}
}

func (n *neighbours) cancel() {
	for _, ticket := range n.tickets {
		ticket.Cancel()
	}
}

// locate looks up the host's address, once it has a slot of its domain. It reports whether it has just done so.
func (n *neighbours) locate(url string) bool {
	n.asked = true
	if n.located || n.take(n.tickets[0]).IsZero() {
		return false
	}
	n.located = true
	n.reached(n.fetcher.Locate(n.ctx, url))
	return true
}

// turnFor asks for the slots that a request needs, and returns when it may be sent.
// That is the zero time while the host stands in line, from which it will be woken.
func (n *neighbours) turnFor(url string) time.Time {
	n.asked = true
	var at time.Time
	for _, ticket := range n.tickets {
		free := n.take(ticket)
		if free.IsZero() {
			return free
		}
		at = instant.Latest(at, free, ticket.Quiet())
	}
	return at
}

func (n *neighbours) take(ticket *pace.Ticket) time.Time {
	free := ticket.Take(n.begun)
	if free.IsZero() || free.After(time.Now()) {
		n.waitsFor = ticket.Name()
	}
	return free
}

// isQuieted reports that the host's domain or address is being left alone.
func (n *neighbours) isQuieted() bool {
	for _, ticket := range n.tickets {
		if ticket.Quiet().After(time.Now()) {
			return true
		}
	}
	return false
}

// leaveLongLine takes the host out of its line if that is long, and returns when it should be back. Otherwise it returns the zero time.
func (n *neighbours) leaveLongLine() time.Time {
	if n.begun {
		return time.Time{}
	}
	// Leaving memory takes two turns, and only the first may claim a time to return.
	for _, ticket := range n.tickets {
		if !n.awayUntil.After(time.Now()) {
			n.awayUntil = ticket.SendAway()
		}
	}
	if !n.awayUntil.IsZero() {
		n.cancel()
	}
	return n.awayUntil
}

// requested gives back the slots after a request.
func (n *neighbours) requested(r *request) {
	for _, ticket := range n.tickets {
		ticket.Used()
	}
	n.begun = r.kind == forSiteFile
	n.awayUntil = time.Time{}
}

// reached notes the host's address, unless that is zero. A host that has moved counts against its new address from now on.
func (n *neighbours) reached(address netip.Addr) {
	if !address.IsValid() || address == n.address {
		return
	}
	for _, old := range n.tickets[1:] {
		old.Used()
	}
	n.address = address
	n.tickets = append(n.tickets[:1], n.addresses.Ticket(n.name, address.String()))
}

// served notes an answer that shows no overload.
func (n *neighbours) served() {
	for _, ticket := range n.tickets {
		ticket.Served()
	}
}

// complain notes a 429 or 503. If that quiets a whole server, the store hears of it at once.
func (n *neighbours) complain(asked time.Duration) {
	for _, ticket := range n.tickets {
		quieted := ticket.Complain(asked)
		if !quieted {
			continue
		}
		until := ticket.Quiet()
		n.log.Warn("several hosts of one server answer 429 or 503, so all of its hosts wait", "server", ticket.Name(), "for", time.Until(until).Round(time.Second))
		n.recorder.commitNow(journal.Quiet{Server: ticket.Name(), Until: until})
	}
}
