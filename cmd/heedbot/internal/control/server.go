package control

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"
)

const (
	// The socket has a folder of its own, so that it is private from its first moment.
	socketDir  = "control"
	socketName = "socket"
	// maxSocketPath is what every system's socket address has room for.
	maxSocketPath = 100
)

// withShortPath calls use with a path to dir's socket that fits in a socket address.
func withShortPath(dir string, use func(path string) error) error {
	dir = filepath.Join(dir, socketDir)
	if path := filepath.Join(dir, socketName); len(path) <= maxSocketPath && path[0] != '@' {
		return use(path)
	}
	if runtime.GOOS == "linux" {
		open, err := os.Open(dir)
		if err != nil {
			return err
		}
		defer open.Close()
		return use(fmt.Sprintf("/proc/self/fd/%d/%s", open.Fd(), socketName))
	}
	temp, err := os.MkdirTemp("", "hb")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	if dir, err = filepath.Abs(dir); err == nil {
		err = os.Symlink(dir, filepath.Join(temp, "d"))
	}
	if err != nil {
		return err
	}
	return use(filepath.Join(temp, "d", socketName))
}

// Serve answers for the store in dir, whose lock the caller holds, until stop is called.
func Serve(dir string, h Holding) (stop func(), err error) {
	home := filepath.Join(dir, socketDir)
	socket := filepath.Join(home, socketName)
	_ = os.Remove(socket) // left by a crash
	if err := errors.Join(os.MkdirAll(home, 0o700), os.Chmod(home, 0o700)); err != nil {
		return nil, err
	}
	var listener *net.UnixListener
	err = withShortPath(dir, func(path string) (err error) {
		listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
		return err
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false) // the short path is gone by then
	_ = os.Chmod(socket, 0o600)      // its folder already keeps others out

	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() {
		for ctx.Err() == nil {
			if conn, err := listener.Accept(); err == nil {
				serving.Go(func() { converse(ctx, conn, h) })
			} else if ctx.Err() == nil {
				time.Sleep(100 * time.Millisecond) // out of descriptors, most likely
			}
		}
	})
	return func() {
		cancel()
		_ = listener.Close()
		serving.Wait()
		_, _ = os.Remove(socket), os.Remove(home)
	}, nil
}

func converse(ctx context.Context, conn net.Conn, h Holding) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	in, out := gob.NewDecoder(bufio.NewReader(conn)), gob.NewEncoder(conn)
	for name := ""; in.Decode(&name) == nil && handlers[name] != nil && handlers[name](h, in, out) == nil; {
		name = ""
	}
}
