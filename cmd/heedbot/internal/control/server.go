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
	dir, err = filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := os.Symlink(dir, filepath.Join(temp, "d")); err != nil {
		return err
	}
	return use(filepath.Join(temp, "d", socketName))
}

// Serve answers for the store in dir, whose lock the caller holds, until stop is called.
// Stop waits for any task that is under way.
func Serve(dir string, store Store) (stop func(), err error) {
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
				serving.Go(func() { serveConn(ctx, conn, store) })
			} else if ctx.Err() == nil {
				time.Sleep(100 * time.Millisecond) // out of descriptors, most likely
			}
		}
	})
	return func() {
		cancel()
		_ = listener.Close()
		serving.Wait()
		_ = os.Remove(socket)
		_ = os.Remove(home)
	}, nil
}

// A client is the server's end of one connection.
type client struct {
	store Store
	conn  net.Conn
	in    *gob.Decoder
	out   *gob.Encoder
	// keepOpen spares the connection when the server stops. It reports false if that has happened already.
	keepOpen func() bool
}

// serveConn answers calls until the connection fails or ctx ends.
func serveConn(ctx context.Context, conn net.Conn, store Store) {
	defer conn.Close()
	c := &client{store: store, conn: conn, in: gob.NewDecoder(bufio.NewReader(conn)), out: gob.NewEncoder(conn)}
	c.keepOpen = context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer c.keepOpen()
	for {
		var name string
		if err := c.in.Decode(&name); err != nil {
			return
		}
		handle, known := handlers[name]
		if !known {
			return
		}
		if err := handle(c); err != nil {
			return
		}
	}
}
