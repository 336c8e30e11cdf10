package control

import (
	"errors"
	"sync"

	"github.com/heedbot/heedbot/storage"
)

// A damageLog gathers what a folder's reads could not read, each part once.
type damageLog struct {
	mu    sync.Mutex
	all   storage.DamageError
	known map[string]bool
}

// note keeps an error that is damage to a part of the store, and returns any other.
func (l *damageLog) note(err error) error {
	damage, isDamage := errors.AsType[*storage.DamageError](err)
	if !isDamage || damage.Whole {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.known == nil {
		l.known = map[string]bool{}
	}
	l.all.File = damage.File
	for _, part := range damage.Parts {
		if !l.known[part] {
			l.known[part] = true
			l.all.Parts = append(l.all.Parts, part)
		}
	}
	return nil
}

func (l *damageLog) clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = storage.DamageError{}
	l.known = nil
}

// Damage returns all that the folder's reads have had to leave out, or nil.
func (f *Folder) Damage() *storage.DamageError {
	f.damage.mu.Lock()
	defer f.damage.mu.Unlock()
	if len(f.damage.all.Parts) == 0 {
		return nil
	}
	return new(f.damage.all)
}
