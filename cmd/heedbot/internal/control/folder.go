package control

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"sync"

	"github.com/heedbot/heedbot/storage"
)

// A Folder is a data folder, whether or not a crawl is running in it.
// Its reads go on past damage, so ask [Folder.Damage] at the end.
type Folder struct {
	Dir  string
	open func(dir string) (*storage.Store, error)

	damage damageLog

	mu sync.Mutex
	// store is nil while a crawl is running. Then conn leads to the crawl.
	store *storage.Store
	conn  *net.UnixConn
	in    *gob.Decoder
	out   *gob.Encoder
}

// Open reaches the crawl in dir, or else opens its store with open.
func Open(dir string, open func(string) (*storage.Store, error)) (*Folder, error) {
	f := &Folder{Dir: dir, open: open}
	return f, f.connect()
}

func (f *Folder) connect() (err error) {
	// A crawl that is starting or ending holds the lock for a moment without a socket.
	for range 4 {
		var conn *net.UnixConn
		dialErr := withShortPath(f.Dir, func(path string) (err error) {
			conn, err = net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
			return err
		})
		if dialErr == nil {
			f.conn = conn
			f.in = gob.NewDecoder(bufio.NewReader(conn))
			f.out = gob.NewEncoder(conn)
			return nil
		}
		f.store, err = f.open(f.Dir)
		if !errors.Is(err, storage.ErrLocked) {
			return err
		}
		if errors.Is(dialErr, fs.ErrPermission) {
			return fmt.Errorf("only the user who runs the crawl in %s can reach it; run this as that user", f.Dir)
		}
	}
	return err
}

// send sends one call to the crawl. The caller holds f.mu.
func (f *Folder) send(name string, arg any) error {
	if err := f.out.Encode(name); err != nil {
		return err
	}
	return f.out.Encode(arg)
}

// roundTrip sends one call to the crawl, and reads its reply. The caller holds f.mu.
func (f *Folder) roundTrip(name string, arg, reply any) error {
	if err := f.send(name, arg); err != nil {
		return err
	}
	return f.in.Decode(reply)
}

// Running reports whether a crawl is running in the folder.
func (f *Folder) Running() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.store == nil
}

// Close releases the folder.
func (f *Folder) Close() error {
	if f.Running() {
		_ = f.conn.Close() // it may have broken already
		return nil
	}
	return f.store.Close()
}

// Summary is [storage.Store.Summary].
func (f *Folder) Summary() (storage.Summary, error) { return summary.read(f, true) }

// Expired is [storage.Store.Expired].
func (f *Folder) Expired() ([]storage.Removal, error) { return expired.read(f, true) }

// Timeline is [storage.Store.Timeline].
func (f *Folder) Timeline() ([]storage.Tick, error) { return timeline.read(f, true) }

// Takedowns is [storage.Store.Takedowns].
func (f *Folder) Takedowns() ([]storage.Takedown, error) { return takedowns.read(f, true) }

// Lookup is [storage.Store.Lookup].
func (f *Folder) Lookup(url string) (storage.Record, error) { return lookup.read(f, url) }

// HostsAfter is [storage.Store.HostsAfter].
func (f *Folder) HostsAfter(name string) ([]storage.Host, error) { return hostsAfter.read(f, name) }

// PagesAfter is [storage.Store.PagesAfter].
func (f *Folder) PagesAfter(url string) ([]storage.Page, error) { return pagesAfter.read(f, url) }

// RemovalsAfter is [storage.Store.RemovalsAfter].
func (f *Folder) RemovalsAfter(n uint64) ([]storage.Removal, error) { return removalsAfter.read(f, n) }

// DocumentsAfter is [storage.Store.DocumentsAfter].
func (f *Folder) DocumentsAfter(url string) ([]storage.Document, error) {
	return documentsAfter.read(f, url)
}

// DocumentsOf is [storage.Store.DocumentsOf].
func (f *Folder) DocumentsOf(urls []string) ([]storage.Document, error) {
	return documentsOf.read(f, urls)
}

// Copies is [storage.Store.Copies].
func (f *Folder) Copies(q storage.CopyQuery) ([]string, error) { return copies.read(f, q) }

// History is [storage.Store.History].
func (f *Folder) History(url string) ([]storage.Change, error) { return history.read(f, url) }

// Evidence is [storage.Store.Evidence].
func (f *Folder) Evidence(g storage.Grounds) ([]storage.Evidence, error) { return evidence.read(f, g) }

// Forget is [storage.Store.Forget].
func (f *Folder) Forget(r storage.ForgetRequest) (storage.Forgotten, error) { return forget.call(f, r) }
