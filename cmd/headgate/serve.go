package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/headgatedb/headgate/gateway/wire"
	"github.com/headgatedb/headgate/internal/health"
	"github.com/headgatedb/headgate/internal/memlimit"
	"github.com/headgatedb/headgate/internal/session"
	"github.com/headgatedb/headgate/secrets"
)

func serveCommand() *cobra.Command {
	o := defaultOptions()
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the gateway",
		Long: `Run the gateway.

Each flag has a variable: --data-dir is HEADGATE_DATA_DIR, and so on. Two more have no flag:
  HEADGATE_ADMIN_PASSWORD   password of the user admin, at the first start (default: generated, shown once)
  HEADGATE_MASTER_KEY       key that encrypts secrets (default: generated, kept in the data directory)`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.gate.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			o.gate.MasterKey = secrets.NewValue(os.Getenv("HEADGATE_MASTER_KEY"))
			chosen, generated := os.Getenv("HEADGATE_ADMIN_PASSWORD"), rand.Text()
			o.gate.AdminPassword = secrets.NewValue(cmp.Or(chosen, generated))
			return serve(cmd.Context(), o, func(_ context.Context, started started) error {
				if started.firstTime && chosen == "" {
					fmt.Fprintf(cmd.OutOrStdout(), "Created the user admin. Its password is shown only this once: %s\n", generated)
				}
				return nil
			})
		},
	}
	o.addCommonFlags(cmd.Flags())
	o.addServeFlags(cmd.Flags())
	return cmd
}

// started describes a gateway that has begun to serve.
type started struct {
	address   string
	firstTime bool
}

// serve runs a gateway until ctx ends or onStart fails.
func serve(ctx context.Context, o *options, onStart func(context.Context, started) error) (err error) {
	if err := o.check(); err != nil {
		return err
	}
	d := doors{options: o}
	if d.tls, err = o.tlsConfig(); err != nil {
		return err
	}
	// Binding comes first, so that a busy port cannot cost the operator the password that is shown once.
	if d.wire, err = o.listen("--listen", o.wireAddr); err != nil {
		return err
	}
	defer d.wire.Close()
	if d.http, err = o.listen("--http", o.httpAddr); err != nil {
		return err
	}
	defer d.http.Close()

	config := o.gate
	config.MemoryLimit = cmp.Or(config.MemoryLimit, memlimit.Default())
	if config.Sources, err = o.sources(); err != nil {
		return err
	}
	gate, err := session.Open(ctx, config)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	d.open(ctx, group, gate)
	group.Go(func() error { return onStart(ctx, started{d.wire.Addr().String(), gate.Bootstrapped()}) })
	return errors.Join(group.Wait(), gate.Close())
}

// doors holds the bound addresses of a gateway.
type doors struct {
	*options
	tls        *tls.Config
	wire, http net.Listener
}

// open serves both addresses in a group, and shuts them down when ctx ends.
func (d doors) open(ctx context.Context, group *errgroup.Group, gate *session.Gate) {
	log := d.gate.Logger
	wireServer := wire.New(wire.Config{
		Gate: gate, TLS: d.tls, RequireTLS: d.needsTLS(d.wire.Addr()), Logger: log, MaxConnections: d.maxConnections,
	})
	httpServer := &http.Server{
		Handler:           health.Handler(d.gate.Version, func() bool { return ctx.Err() == nil }),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	if d.tls != nil {
		d.http = tls.NewListener(d.http, d.tls)
	}
	log.Info("listening", "wire", d.wire.Addr(), "http", d.http.Addr(), "tls", d.tls != nil, "version", d.gate.Version)

	group.Go(func() error { return wireServer.Serve(d.wire) })
	group.Go(func() error {
		if err := httpServer.Serve(d.http); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		log.Info("shutting down", "timeout", d.shutdownTimeout)
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), d.shutdownTimeout)
		defer cancel()
		if wireServer.Shutdown(grace) != nil {
			log.Warn("cancelled the statements that outlasted --shutdown-timeout")
		}
		return httpServer.Close()
	})
}
