package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/headgatedb/headgate/internal/session"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

// conn is one client. Only its own goroutine uses it, except for out and canceller.
type conn struct {
	server *Server
	socket net.Conn
	// ctx ends when the client leaves or the server stops waiting for it.
	ctx    context.Context
	hangUp context.CancelCauseFunc
	in     *inbox
	out    *outbox

	session    *session.Session
	canceller  canceller
	statements map[string]*prepared
	portals    map[string]*portal
	// skipping is set from an error in the extended protocol until the next Sync.
	skipping bool
}

func (s *Server) serveClient(socket net.Conn) {
	c := &conn{
		server:     s,
		socket:     socket,
		out:        &outbox{writer: socket},
		statements: map[string]*prepared{},
		portals:    map[string]*portal{},
	}
	c.ctx, c.hangUp = context.WithCancelCause(s.alive)
	defer c.hangUp(nil)
	defer func() { _ = c.socket.Close() }()
	// A client that has stopped reading must not hold up the end of its session.
	context.AfterFunc(c.ctx, func() { _ = socket.SetWriteDeadline(time.Now().Add(farewellTimeout)) })

	// What is not a *sqlerr.Error is the socket's own failure, which leaves nobody to tell.
	if fatal, ok := errors.AsType[*sqlerr.Error](c.run()); ok {
		_ = socket.SetWriteDeadline(time.Now().Add(farewellTimeout))
		c.out.sendNow(errorResponse("FATAL", fatal, ""))
		if fatal.Code == pgerrcode.ProgramLimitExceeded && c.in != nil {
			c.discardInput()
		}
	}
}

// discardInput lets a client finish writing, since closing on unread data would lose the error sent to it.
func (c *conn) discardInput() {
	if half, ok := c.socket.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	}
	_ = c.socket.SetReadDeadline(time.Now().Add(discardTimeout))
	_, _ = io.Copy(io.Discard, c.in)
}

// run takes the connection from its first byte to the end of its session.
func (c *conn) run() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = c.panicked(cause)
		}
	}()
	login, err := c.login()
	if err != nil {
		return err
	}
	select {
	case c.server.slots <- struct{}{}:
		defer func() { <-c.server.slots }()
	default:
		return c.refuse(login.client, sqlerr.New(pgerrcode.TooManyConnections, "sorry, too many clients already").
			WithHint("The gateway takes %d sessions at once. Close one, or use a smaller pool.", cap(c.server.slots)))
	}
	c.in = newInbox(c.ctx, c.socket, c.hangUp)
	if c.session, err = c.server.config.Gate.Open(c.ctx, login.client); err != nil {
		return sqlerr.From(err)
	}
	defer c.session.Close()
	defer c.closePortals()

	key := c.server.cancels.add(uint32(c.session.ID()), login.version, &c.canceller)
	defer c.server.cancels.remove(key.ProcessID)
	c.reportSettings()
	c.out.send(key)
	c.ready()
	return c.serveMessages()
}

func (c *conn) panicked(cause any) error {
	// Any other value might hold a statement's text.
	description := fmt.Sprintf("%T", cause)
	if fault, ok := cause.(runtime.Error); ok {
		description = fault.Error()
	}
	c.server.config.Logger.Error("connection ended by a panic",
		"client", c.socket.RemoteAddr().String(), "panic", description, "stack", string(debug.Stack()))
	return sqlerr.New(pgerrcode.InternalError, "internal error").
		WithHint("The gateway's log has the details. Other sessions are not affected.")
}

func (c *conn) serveMessages() error {
	for {
		kind, body, err := c.receive()
		if err != nil || kind == 'X' {
			return err
		}
		if err := c.dispatch(kind, body); err != nil {
			return err
		}
		if c.ctx.Err() != nil {
			return context.Cause(c.ctx)
		}
		if err := c.out.failure(); err != nil {
			return err
		}
	}
}

func (c *conn) receive() (kind byte, body []byte, err error) {
	if c.in.interrupt != nil && c.server.draining.Err() != nil {
		return 0, nil, errShutdown
	}
	kind, body, err = readMessage(c.in, maxMessageBytes)
	c.in.interrupt = nil
	return kind, body, err
}

// dispatch handles one message. It returns only the errors that end the connection.
func (c *conn) dispatch(kind byte, body []byte) error {
	handle, known := handlers[kind]
	if !known {
		return protocolViolation("invalid frontend message type %d", kind)
	}
	if c.skipping && kind != 'S' {
		return nil
	}
	err := handle(c, body)
	if c.ctx.Err() != nil {
		return context.Cause(c.ctx)
	}
	if err != nil {
		c.report(err)
	}
	switch kind {
	case 'Q', 'F', 'S':
		c.finishCycle()
	default:
		c.skipping = err != nil
	}
	return nil
}

var handlers = map[byte]func(*conn, []byte) error{
	'Q': decoded((*conn).query),
	'P': decoded((*conn).parse),
	'B': decoded((*conn).bind),
	'D': decoded((*conn).describe),
	'E': decoded((*conn).execute),
	'C': decoded((*conn).close),
	'H': decoded(func(c *conn, _ *pgproto3.Flush) error { c.out.flush(); return nil }),
	'S': decoded(func(*conn, *pgproto3.Sync) error { return nil }),
	'F': func(*conn, []byte) error {
		return sqlerr.Unsupported("the function call message").WithHint("Call the function in a SELECT.")
	},
	// The protocol has these dropped: a client sends them on after a COPY that was refused.
	'd': dropMessage, 'c': dropMessage, 'f': dropMessage,
}

func dropMessage(*conn, []byte) error { return nil }

// notify is silent once the connection is ending: a statement may take longer to stop than writes are
// then given, and one that failed would take the last message with it.
func (c *conn) notify(notice sqlerr.Notice) {
	if c.ctx.Err() == nil {
		c.out.sendNow(noticeResponse(notice))
	}
}

// report sends an error and aborts the transaction.
func (c *conn) report(err error) {
	for _, p := range c.portals {
		p.abort()
	}
	c.session.Fail()
	var sql string
	if located, ok := errors.AsType[*queryError](err); ok {
		sql = located.sql
	}
	c.out.sendNow(errorResponse("ERROR", sqlerr.From(err), sql))
}

// sync ends the implicit transaction, if that is the kind in progress.
func (c *conn) sync() error {
	if c.session.TxStatus() == 'I' {
		c.closePortals()
	}
	// The commit of an append may wait for a table's lock.
	ctx, cancel := context.WithCancelCause(c.ctx)
	defer cancel(nil)
	defer c.watch(cancel)()
	return c.session.Sync(ctx)
}

func (c *conn) finishCycle() {
	c.skipping = false
	if err := c.sync(); err != nil {
		c.report(err)
		_ = c.sync() // only clears the failure just reported
	}
	c.reportSettings()
	c.ready()
}

func (c *conn) reportSettings() {
	changed := c.session.ChangedSettings()
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		c.out.send(&pgproto3.ParameterStatus{Name: name, Value: changed[name]})
	}
}

// ready leaves the session idle, which is when a shutdown may end it.
func (c *conn) ready() {
	c.out.sendNow(&pgproto3.ReadyForQuery{TxStatus: c.session.TxStatus()})
	c.in.interrupt = c.server.draining.Done()
}
