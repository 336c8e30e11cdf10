package fetch

import "syscall"

// Winsock's WSAEMFILE, WSAEADDRINUSE, WSAENOBUFS and WSAECONNREFUSED.
var (
	errsExhausted = []error{syscall.Errno(10024), syscall.Errno(10048), syscall.Errno(10055)}
	errRefused    = syscall.Errno(10061)
)

// descriptorLimit returns the default number of ephemeral ports: Windows has no
// descriptor limit.
func descriptorLimit() int { return 16384 }
