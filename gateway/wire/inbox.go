package wire

import (
	"bytes"
	"context"
	"io"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

const (
	chunkBytes      = 16 << 10
	readAheadChunks = 64
)

var errClientGone = sqlerr.New(pgerrcode.ConnectionFailure, "connection to client lost")

// inbox reads ahead of the session, which is how a client that leaves during a statement is noticed.
type inbox struct {
	ctx    context.Context
	chunks chan []byte
	unread []byte
	// interrupt, if set, makes a waiting Read fail with errShutdown when it is closed.
	interrupt <-chan struct{}
}

// newInbox reads the socket until ctx ends, or until that fails and it calls hangUp.
func newInbox(ctx context.Context, socket io.Reader, hangUp context.CancelCauseFunc) *inbox {
	in := &inbox{ctx: ctx, chunks: make(chan []byte, readAheadChunks)}
	go func() {
		defer hangUp(errClientGone)
		buffer := make([]byte, chunkBytes)
		for {
			n, err := socket.Read(buffer)
			if err != nil {
				return
			}
			select {
			case in.chunks <- bytes.Clone(buffer[:n]):
			case <-ctx.Done():
				return
			}
		}
	}()
	return in
}

func (in *inbox) Read(p []byte) (int, error) {
	if len(in.unread) == 0 {
		select {
		case in.unread = <-in.chunks:
		case <-in.interrupt:
			return 0, errShutdown
		case <-in.ctx.Done():
			return 0, context.Cause(in.ctx)
		}
	}
	n := copy(p, in.unread)
	in.unread = in.unread[n:]
	return n, nil
}
