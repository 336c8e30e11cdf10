package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
)

// Kind says what went wrong, as far as a scheduler cares.
type Kind int

// The kinds of Error.
const (
	Private     Kind = iota + 1 // the guard refused the address
	Unreachable                 // DNS, connect, connect timeout, proxy
	Local                       // this machine ran out of descriptors or ports
	TLS                         // certificate or handshake
	Timeout                     // connected, but no whole response in time
	Broken                      // cut off or malformed
	Stale                       // a kept-alive connection died before any response byte, or one that we had long left unread
	TooLarge                    // body or headers over their cap
	Encoding                    // unknown or corrupt compression
)

var kindNames = map[Kind]string{
	Private: "private", Unreachable: "unreachable", Local: "local", TLS: "tls", Timeout: "timeout",
	Broken: "broken", Stale: "stale", TooLarge: "too-large", Encoding: "encoding",
}

func (k Kind) String() string { return kindNames[k] }

// Error is a failed request. It wraps nothing, on purpose: net/http's errors
// quote the response, and raw HTML must reach no log or disk.
type Error struct {
	Kind    Kind
	Message string
}

func (e *Error) Error() string { return e.Message }

func tooLarge(maxBytes int64) *Error {
	return &Error{TooLarge, fmt.Sprintf("the body is larger than the limit of %d bytes (max_page_size)", maxBytes)}
}

// explain turns any failure of x into an Error in our own words.
func (x *exchange) explain(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	op, _ := errors.AsType[*net.OpError](err)
	timedOut := errors.Is(context.Cause(x.ctx), errTimeout)
	switch {
	case !x.started:
		return &Error{Broken, "the URL is not valid"}
	case x.failedDialing(err):
		return explainDial(err, timedOut, x.proxy != nil)
	case x.failedAtProxy(err):
		return &Error{Unreachable, "the proxy did not open a connection; check HTTP_PROXY and HTTPS_PROXY"}
	case timedOut:
		return &Error{Timeout, fmt.Sprintf("no complete response within the timeout of %v", x.Timeout)}
	case x.failedAtTLS(err):
		return &Error{TLS, "TLS: " + explainTLS(err)}
	case op != nil && op.Timeout():
		return &Error{Timeout, "the connection timed out"}
	case x.neglected:
		return &Error{Stale, "the connection closed while heedbot was too busy to read it"}
	case x.response != nil:
		return &Error{Broken, "the body was cut off or malformed"}
	case strings.Contains(err.Error(), "headers exceeded"), strings.Contains(err.Error(), "header list larger"):
		return &Error{TooLarge, fmt.Sprintf("the headers are larger than the limit of %d KiB", maxHeaderBytes>>10)}
	case x.reused.Load() && !x.answered.Load():
		return &Error{Stale, "the kept-alive connection closed before the response"}
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), op != nil:
		return &Error{Broken, "the connection closed before the end of the headers"}
	}
	return &Error{Broken, "the response is not valid HTTP"}
}

func (x *exchange) failedDialing(err error) bool {
	neverConnected := x.dialing.Load() && !x.connected.Load()
	return neverConnected || errors.As(err, new(*net.DNSError)) || failedOperation(err) == "dial"
}

func (x *exchange) failedAtProxy(err error) bool {
	neverReachedSite := x.proxy != nil && !x.connected.Load() && !x.tlsFailed.Load()
	return neverReachedSite || failedOperation(err) == "proxyconnect"
}

func (x *exchange) failedAtTLS(err error) bool {
	// Under TLS 1.3 a server's alert may come after the handshake seems complete.
	alerted := failedOperation(err) == "remote error" && x.response == nil
	return x.tlsFailed.Load() || errors.As(err, new(*tls.CertificateVerificationError)) || alerted
}

// failedOperation returns the network operation that err names, such as "dial", or "".
func failedOperation(err error) string {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Op
	}
	return ""
}

func explainDial(err error, timedOut, proxied bool) *Error {
	if exhausted(err) {
		return &Error{Local, "this machine is out of file descriptors or ports; raise ulimit -n or lower concurrency"}
	}
	var (
		dns   *net.DNSError
		op    *net.OpError
		errno syscall.Errno
	)
	cause := "cannot connect"
	switch {
	case errors.As(err, &dns) && dns.IsNotFound:
		cause = "DNS: no such host"
	case dns != nil:
		cause = "DNS: the lookup failed"
	case timedOut, errors.As(err, &op) && op.Timeout():
		cause = "cannot connect: timeout"
	case errors.Is(err, errRefused):
		cause = "cannot connect: connection refused"
	case errors.As(err, &errno):
		cause = "cannot connect: " + errno.Error()
	}
	if proxied {
		cause = "proxy: " + cause + "; check HTTP_PROXY and HTTPS_PROXY"
	}
	return &Error{Unreachable, cause}
}

// exhausted reports that this machine has run out of descriptors, ports or buffers.
func exhausted(err error) bool {
	var dns *net.DNSError
	errors.As(err, &dns)
	for _, errno := range errsExhausted {
		// A DNSError keeps only the text of its cause.
		if errors.Is(err, errno) || (dns != nil && strings.HasSuffix(dns.Err, errno.Error())) {
			return true
		}
	}
	// For an IPv6 address, EADDRNOTAVAIL more often means that we have no IPv6.
	var op *net.OpError
	if errors.Is(err, syscall.EADDRNOTAVAIL) && errors.As(err, &op) {
		addr, ok := op.Addr.(*net.TCPAddr)
		return ok && addr.IP.To4() != nil
	}
	return false
}

func explainTLS(err error) string {
	var invalid x509.CertificateInvalidError
	switch {
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return "the certificate is signed by an unknown authority; SSL_CERT_FILE can name one to trust"
	case errors.As(err, new(x509.HostnameError)):
		return "the certificate is for another host"
	case errors.As(err, &invalid) && invalid.Reason == x509.Expired:
		return "the certificate has expired or is not yet valid"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "the certificate is not valid"
	case errors.As(err, new(tls.RecordHeaderError)), errors.Is(err, http.ErrSchemeMismatch):
		return "the server does not speak TLS on this port; try http://"
	}
	return "the handshake failed"
}
