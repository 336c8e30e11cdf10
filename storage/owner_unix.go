//go:build unix

package storage

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner lets root purge a store without taking it from the user who crawls into it.
func keepOwner(path string, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok {
		// Only root may do this. Any other user is normally the owner already.
		_ = os.Chown(path, int(stat.Uid), int(stat.Gid))
	}
}
