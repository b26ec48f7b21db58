// Package wire is the gateway's PostgreSQL door: it speaks the frontend/backend protocol and hands
// statements to the gate. It never logs a statement's text or parameters.
package wire

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/xdg-go/scram"

	"github.com/headgatedb/headgate/internal/session"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

const (
	defaultMaxConnections = 100
	acceptRetryDelay      = 100 * time.Millisecond
	// farewellTimeout is how long a client has to take a connection's last message.
	farewellTimeout = 2 * time.Second
)

var errShutdown = sqlerr.New(pgerrcode.AdminShutdown, "terminating connection due to administrator command").
	WithHint("The gateway is shutting down. Connect again when it is back.")

// Config is what a Server needs. Only Gate is required.
type Config struct {
	Gate *session.Gate
	// TLS is offered to clients that ask for it. RequireTLS refuses those that do not.
	TLS        *tls.Config
	RequireTLS bool
	Logger     *slog.Logger
	// MaxConnections is the most sessions at once, or 100 if zero.
	MaxConnections int
}

// Server accepts PostgreSQL clients.
type Server struct {
	config  Config
	binding scram.ChannelBinding
	cancels cancelRegistry
	slots   chan struct{} // holds a token for each session

	// draining ends when Shutdown starts, and alive when it stops waiting.
	draining, alive context.Context
	drain           context.CancelFunc
	kill            context.CancelCauseFunc

	admission   sync.Mutex // orders new connections and the start of Shutdown
	connections sync.WaitGroup
}

// New returns a server that is ready to Serve.
func New(config Config) *Server {
	config.Logger = cmp.Or(config.Logger, slog.Default())
	s := &Server{
		config:  config,
		binding: channelBinding(config.TLS),
		slots:   make(chan struct{}, cmp.Or(config.MaxConnections, defaultMaxConnections)),
	}
	s.draining, s.drain = context.WithCancel(context.Background())
	s.alive, s.kill = context.WithCancelCause(context.Background())
	return s
}

// Serve accepts clients until Shutdown, which closes the listener and makes Serve return nil.
func (s *Server) Serve(listener net.Listener) error {
	stop := context.AfterFunc(s.draining, func() { _ = listener.Close() })
	defer stop()
	for {
		socket, err := listener.Accept()
		switch {
		case err == nil:
			s.admit(socket)
		case s.draining.Err() != nil:
			return nil
		case errors.Is(err, net.ErrClosed):
			return fmt.Errorf("accept clients: %w", err)
		default: // such as running out of file descriptors, which passes
			s.config.Logger.Warn("cannot accept a client", "error", err)
			time.Sleep(acceptRetryDelay)
		}
	}
}

func (s *Server) admit(socket net.Conn) {
	s.admission.Lock()
	defer s.admission.Unlock()
	if s.draining.Err() != nil {
		_ = socket.Close()
		return
	}
	s.connections.Go(func() { s.serveClient(socket) })
}

// Shutdown ends idle sessions and lets running statements finish. If ctx ends first, it cancels
// them and returns ctx's error. Either way every session is closed when it returns.
func (s *Server) Shutdown(ctx context.Context) error {
	s.admission.Lock()
	s.drain()
	s.admission.Unlock()

	stop := context.AfterFunc(ctx, func() { s.kill(errShutdown) })
	s.connections.Wait()
	if !stop() {
		return ctx.Err()
	}
	return nil
}
