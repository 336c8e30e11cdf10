//go:build unix

package fetch

import "syscall"

var (
	errsExhausted = []error{syscall.EMFILE, syscall.ENFILE, syscall.ENOBUFS, syscall.ENOMEM, syscall.EADDRINUSE}
	errRefused    = syscall.ECONNREFUSED
)

// descriptorLimit returns the soft limit, which Go has already raised as far as it can.
func descriptorLimit() int {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return 256 // the lowest common default
	}
	return int(min(limit.Cur, 1<<20))
}
