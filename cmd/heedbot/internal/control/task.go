package control

import (
	"context"
	"errors"
	"io"
	"time"
)

// replyWait bounds how long a command that has stopped reading can keep a crawl from ending.
const replyWait = 10 * time.Second

// ErrEnded reports that no crawl is running in the folder any more, so the command must do a task itself.
// A crawl returns it from a task that its own end has cut short.
var ErrEnded = errors.New("the crawl has ended")

// A task is a method that only a running crawl has, and that may take long. It uses up its
// connection. The command stops it by closing its own side, and then still gets the reply.
type task[A, R any] struct{ name string }

// newTask registers a task. Stopping the server waits for run, so run must return when the crawl ends.
func newTask[A, R any](name string, run func(context.Context, Store, A) (R, error)) task[A, R] {
	handlers[name] = func(c *client) error {
		var arg A
		if err := c.in.Decode(&arg); err != nil {
			return err
		}
		if !c.keepOpen() {
			return ErrEnded
		}
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		go func() {
			_, _ = io.Copy(io.Discard, c.conn) // It returns once either side has closed.
			cancel()
		}()
		result, err := run(ctx, c.store, arg)
		if errors.Is(err, ErrEnded) {
			return err
		}
		_ = c.conn.SetWriteDeadline(time.Now().Add(replyWait))
		return errors.Join(c.out.Encode(newReply(result, err)), io.EOF)
	}
	return task[A, R]{name}
}

// call runs the task in the crawl. If another crawl takes that one's place meanwhile, it starts over there.
func (t task[A, R]) call(ctx context.Context, f *Folder, arg A) (result R, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for range 3 {
		if f.store != nil {
			return result, ErrEnded
		}
		r, callErr := t.roundTrip(ctx, f, arg)
		_ = f.conn.Close()
		if callErr == nil {
			return r.unpack() // The next call finds the connection closed, and makes another.
		}
		if err := f.connect(); err != nil {
			return result, err
		}
	}
	if f.store != nil {
		return result, ErrEnded
	}
	return result, errors.New("the heedbot that runs in " + f.Dir + " is too old to " + t.name + " for another command; restart it with this version, or wait for it to end")
}

func (t task[A, R]) roundTrip(ctx context.Context, f *Folder, arg A) (r reply[R], err error) {
	if err := f.send(t.name, arg); err != nil {
		return r, err
	}
	conn := f.conn
	stopWatching := context.AfterFunc(ctx, func() { _ = conn.CloseWrite() })
	defer stopWatching()
	err = f.in.Decode(&r)
	return r, err
}
