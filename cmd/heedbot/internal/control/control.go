// Package control lets commands use a store that a running crawl has locked.
//
// The crawl serves its store on a socket in the data folder. A [Folder] asks
// there, or opens the store itself, so that each verb is written once. Every
// question is about one chunk, and the crawl keeps nothing open between two,
// so a slow reader costs it nothing.
package control

import (
	"encoding/gob"
	"errors"

	"github.com/heedbot/heedbot/storage"
)

// A Holding is what the commands ask of a store.
type Holding interface {
	storage.Reader
	Forget(storage.ForgetRequest) (storage.Forgotten, error)
	Takedowns() ([]storage.Takedown, error)
}

// A question is a method of Holding, with its argument A and its result R.
type question[A, R any] struct {
	name   string
	answer func(Holding, A) (R, error)
}

type reply[R any] struct {
	Result R
	Error  string
}

// handlers serves each question by name.
var handlers = map[string]func(Holding, *gob.Decoder, *gob.Encoder) error{}

func newQuestion[A, R any](name string, answer func(Holding, A) (R, error)) question[A, R] {
	handlers[name] = func(h Holding, in *gob.Decoder, out *gob.Encoder) error {
		var arg A
		if err := in.Decode(&arg); err != nil {
			return err
		}
		var r reply[R]
		var err error
		if r.Result, err = answer(h, arg); err != nil {
			r.Error = err.Error()
		}
		return out.Encode(r)
	}
	return question[A, R]{name, answer}
}

// bare makes a question of a method without arguments; gob cannot send nothing.
func bare[R any](name string, answer func(Holding) (R, error)) question[bool, R] {
	return newQuestion(name, func(h Holding, _ bool) (R, error) { return answer(h) })
}

var (
	summary        = bare("summary", Holding.Summary)
	expired        = bare("expired", Holding.Expired)
	timeline       = bare("timeline", Holding.Timeline)
	takedowns      = bare("takedowns", Holding.Takedowns)
	lookup         = newQuestion("lookup", Holding.Lookup)
	hostsAfter     = newQuestion("hosts", Holding.HostsAfter)
	pagesAfter     = newQuestion("pages", Holding.PagesAfter)
	removalsAfter  = newQuestion("removals", Holding.RemovalsAfter)
	documentsAfter = newQuestion("documents", Holding.DocumentsAfter)
	documentsOf    = newQuestion("documents-of", Holding.DocumentsOf)
	forget         = newQuestion("forget", Holding.Forget)
)

// ask goes to the crawl if there is one. If the crawl ends meanwhile, it goes on with the store itself.
func (q question[A, R]) ask(f *Folder, arg A) (result R, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for range 3 {
		if f.store != nil {
			return q.answer(f.store, arg)
		}
		var r reply[R]
		if f.out.Encode(q.name) == nil && f.out.Encode(arg) == nil && f.in.Decode(&r) == nil {
			if r.Error != "" {
				err = errors.New(r.Error)
			}
			return r.Result, err
		}
		_ = f.conn.Close()
		if err := f.connect(); err != nil {
			return result, err
		}
	}
	return result, errors.New("the crawl in " + f.Dir + " does not answer; use the same version of heedbot as it does")
}
