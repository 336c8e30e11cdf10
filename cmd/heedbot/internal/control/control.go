// Package control lets commands use a store that a running crawl has locked.
//
// The crawl serves its store on a socket in the data folder. A [Folder] calls
// it there, or opens the store itself, so that each verb is written once. A
// call reads one chunk, and the crawl keeps no transaction open between calls,
// so a slow reader does not hold it up.
package control

import (
	"context"
	"errors"

	"github.com/heedbot/heedbot/storage"
)

// A Store is the part of [storage.Store] that commands use.
type Store interface {
	storage.Reader
	Forget(storage.ForgetRequest) (storage.Forgotten, error)
	Takedowns() ([]storage.Takedown, error)
	Copies(storage.CopyQuery) ([]string, error)
	History(url string) ([]storage.Change, error)
	Evidence(storage.Grounds) ([]storage.Evidence, error)
	Backup(ctx context.Context, dir string) error
	Repair(storage.RepairRequest) (storage.Repaired, error)
}

// A method is one of Store's, as it is called over the socket. A is its argument and R its result.
type method[A, R any] struct {
	name string
	run  func(Store, A) (R, error)
}

type reply[R any] struct {
	Result R
	Error  string
	// Damage is set, besides Error, if that is of this type.
	Damage *storage.DamageError
}

func newReply[R any](result R, err error) reply[R] {
	if err != nil {
		damage, _ := errors.AsType[*storage.DamageError](err)
		return reply[R]{result, err.Error(), damage}
	}
	return reply[R]{Result: result}
}

func (r reply[R]) unpack() (R, error) {
	if r.Damage != nil {
		return r.Result, r.Damage
	}
	if r.Error != "" {
		return r.Result, errors.New(r.Error)
	}
	return r.Result, nil
}

// handlers holds the server's side of each method, by name.
var handlers = map[string]func(*client) error{}

func newMethod[A, R any](name string, run func(Store, A) (R, error)) method[A, R] {
	handlers[name] = func(c *client) error {
		var arg A
		if err := c.in.Decode(&arg); err != nil {
			return err
		}
		return c.out.Encode(newReply(run(c.store, arg)))
	}
	return method[A, R]{name, run}
}

// newMethodWithoutArg gives a method a bool that it ignores, since gob has to send some value.
func newMethodWithoutArg[R any](name string, run func(Store) (R, error)) method[bool, R] {
	return newMethod(name, func(store Store, _ bool) (R, error) { return run(store) })
}

var (
	summary        = newMethodWithoutArg("summary", Store.Summary)
	expired        = newMethodWithoutArg("expired", Store.Expired)
	timeline       = newMethodWithoutArg("timeline", Store.Timeline)
	takedowns      = newMethodWithoutArg("takedowns", Store.Takedowns)
	lookup         = newMethod("lookup", Store.Lookup)
	hostsAfter     = newMethod("hosts", Store.HostsAfter)
	pagesAfter     = newMethod("pages", Store.PagesAfter)
	removalsAfter  = newMethod("removals", Store.RemovalsAfter)
	documentsAfter = newMethod("documents", Store.DocumentsAfter)
	documentsOf    = newMethod("documents-of", Store.DocumentsOf)
	copies         = newMethod("copies", Store.Copies)
	history        = newMethod("history", Store.History)
	evidence       = newMethod("evidence", Store.Evidence)
	forget         = newMethod("forget", Store.Forget)
)

// read is call for a method that changes nothing. It returns what could be read, and leaves the rest to [Folder.Damage].
func (m method[A, R]) read(f *Folder, arg A) (R, error) {
	result, err := m.call(f, arg)
	return result, f.damage.note(err)
}

// call runs the method in the crawl if there is one. If the crawl ends meanwhile, it opens the store and runs it there.
func (m method[A, R]) call(f *Folder, arg A) (result R, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for range 3 {
		if f.store != nil {
			return m.run(f.store, arg)
		}
		var r reply[R]
		if err := f.roundTrip(m.name, arg, &r); err == nil {
			return r.unpack()
		}
		_ = f.conn.Close()
		if err := f.connect(); err != nil {
			return result, err
		}
	}
	return result, errors.New("the crawl in " + f.Dir + " does not answer; use the same version of heedbot as it does")
}
