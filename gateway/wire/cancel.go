package wire

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// Protocol 3.0 has room for only a short cancel key.
const (
	shortKeyBytes = 4
	longKeyBytes  = 32
)

var (
	errCanceled = sqlerr.New(pgerrcode.QueryCanceled, "canceling statement due to user request")
	errTimedOut = sqlerr.New(pgerrcode.QueryCanceled, "canceling statement due to statement timeout").
			WithHint("Raise the limit with SET statement_timeout, or set it to 0 for none.")
)

// canceller holds the way to stop what a connection is running, if it is running anything.
type canceller struct {
	running atomic.Pointer[context.CancelCauseFunc]
}

// watch lets a cancel request or the statement timeout call cancel, until stop is called.
func (c *conn) watch(cancel context.CancelCauseFunc) (stop func()) {
	c.canceller.running.Store(&cancel)
	var timer *time.Timer
	if timeout := c.session.StatementTimeout(); timeout > 0 {
		timer = time.AfterFunc(timeout, func() { cancel(errTimedOut) })
	}
	return func() {
		c.canceller.running.Store(nil)
		if timer != nil {
			timer.Stop()
		}
	}
}

// cancelRegistry finds the session that a cancel request means.
type cancelRegistry struct {
	targets sync.Map // process ID to cancelTarget
}

type cancelTarget struct {
	key       []byte
	canceller *canceller
}

func (r *cancelRegistry) add(processID, version uint32, canceller *canceller) *pgproto3.BackendKeyData {
	key := make([]byte, longKeyBytes)
	_, _ = rand.Read(key) // never fails
	if version == pgproto3.ProtocolVersion30 {
		key = key[:shortKeyBytes]
	}
	r.targets.Store(processID, cancelTarget{key: key, canceller: canceller})
	return &pgproto3.BackendKeyData{ProcessID: processID, SecretKey: key}
}

func (r *cancelRegistry) remove(processID uint32) { r.targets.Delete(processID) }

// request acts on a CancelRequest. The sender learns nothing, whether or not it was valid.
func (r *cancelRegistry) request(packet []byte) {
	var request pgproto3.CancelRequest
	if request.Decode(packet) != nil {
		return
	}
	found, _ := r.targets.Load(request.ProcessID)
	target, ok := found.(cancelTarget)
	if !ok || subtle.ConstantTimeCompare(target.key, request.SecretKey) != 1 {
		return
	}
	if cancel := target.canceller.running.Load(); cancel != nil {
		(*cancel)(errCanceled)
	}
}
