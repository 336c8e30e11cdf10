package browser

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// A connection matches the browser's replies to our commands. It stands in for
// chromedp.Browser, whose tabs mirror each page's DOM and log what they cannot decode,
// and where one blocked write holds up every command. It is safe for concurrent use.
type connection struct {
	transport chromedp.Transport
	// alive is cancelled when the browser has died or is to be ended.
	alive    context.Context
	commands chan *cdproto.Message

	mu      sync.Mutex
	lastID  int64
	replies map[int64]chan *cdproto.Message
}

func newConnection(alive context.Context, transport chromedp.Transport) *connection {
	return &connection{
		transport: transport,
		alive:     alive,
		commands:  make(chan *cdproto.Message),
		replies:   map[int64]chan *cdproto.Message{},
	}
}

// write sends commands until the connection is lost.
func (c *connection) write() {
	for {
		select {
		case <-c.alive.Done():
			return
		case command := <-c.commands:
			if err := c.transport.Write(c.alive, command); err != nil {
				return
			}
		}
	}
}

// read receives messages until the connection is lost. onEvent must not block.
func (c *connection) read(onEvent func(*cdproto.Message)) {
	for {
		message := new(cdproto.Message)
		if err := c.transport.Read(c.alive, message); err != nil {
			return
		}
		if message.Method != "" {
			onEvent(message)
		} else if reply := c.take(message.ID); reply != nil {
			reply <- message
		}
	}
}

// expect returns a new command's ID, and the channel for its reply.
func (c *connection) expect() (int64, <-chan *cdproto.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	c.replies[c.lastID] = make(chan *cdproto.Message, 1)
	return c.lastID, c.replies[c.lastID]
}

// take returns the channel for a command's reply, and forgets it.
func (c *connection) take(id int64) chan<- *cdproto.Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply := c.replies[id]
	delete(c.replies, id)
	return reply
}

// exchange sends a command and waits for its reply.
func (c *connection) exchange(ctx context.Context, command *cdproto.Message) (*cdproto.Message, error) {
	id, reply := c.expect()
	defer c.take(id)
	command.ID = id
	unsent := c.commands
	for {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-c.alive.Done():
			return nil, ErrDied
		case unsent <- command:
			unsent = nil
		case message := <-reply:
			return message, nil
		}
	}
}

// A session addresses one tab, or the browser itself if it has no ID.
type session struct {
	connection *connection
	id         target.SessionID
}

// call runs a command and returns its result.
func call[P, R any](ctx context.Context, s session, command cdp.Command[P, R], params P) (R, error) {
	var result R
	err := s.call(ctx, command.Method, params, &result)
	return result, err
}

// do runs a command whose result is of no use.
func do[P, R any](ctx context.Context, s session, command cdp.Command[P, R], params P) error {
	return s.call(ctx, command.Method, params, &cdp.Empty{})
}

func (s session) call(ctx context.Context, method string, params, result any) error {
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return err
	}
	reply, err := s.connection.exchange(ctx, &cdproto.Message{SessionID: s.id, Method: cdproto.MethodType(method), Params: encoded})
	if err != nil {
		return err
	}
	if reply.Error != nil {
		return reply.Error
	}
	return decode(reply.Result, result)
}

func decode(encoded jsonv2.Value, into any) error {
	return jsonv2.Unmarshal(encoded, into, chromedp.DefaultUnmarshalOptions)
}
