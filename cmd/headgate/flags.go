package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/headgatedb/headgate/internal/memlimit"
	"github.com/headgatedb/headgate/internal/session"
)

// options is what the operator chooses.
type options struct {
	gate               session.Config
	wireAddr, httpAddr string
	tlsCert, tlsKey    string
	insecureListen     bool
	allowedPaths       []string
	maxConnections     int
	shutdownTimeout    time.Duration
	anyFreePort        bool
}

func defaultOptions() *options {
	return &options{
		gate:     session.Config{DataDir: "./headgate-data", ProgressInterval: 5 * time.Second, Version: version()},
		wireAddr: "127.0.0.1:5433", httpAddr: "127.0.0.1:8181",
		maxConnections: 100, shutdownTimeout: 25 * time.Second,
	}
}

// addCommonFlags adds the flags of both serve and demo.
func (o *options) addCommonFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.wireAddr, "listen", o.wireAddr, "`address` for PostgreSQL clients; port 0 takes a free one")
	flags.StringVar(&o.httpAddr, "http", o.httpAddr, "`address` for /healthz, /readyz and /metrics")
	flags.StringArrayVar(&o.allowedPaths, "allow-path", nil, "`directory` where file-backed connections may read (repeatable)")
}

func (o *options) addServeFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.gate.DataDir, "data-dir", o.gate.DataDir, "`directory` of the metastore, master key, warehouse and spool")
	flags.StringVar(&o.gate.Warehouse, "warehouse", "", "directory or file:// `URL` of the Iceberg tables (default: in the data directory)")
	flags.StringVar(&o.gate.SpoolDir, "spool-dir", "", "`directory` for the temporary files of statements (default: in the data directory)")
	flags.Func("memory-limit", "`size` of the query engine's memory, such as 4GiB (default: half of the cgroup's or the machine's)",
		func(text string) (err error) {
			o.gate.MemoryLimit, err = memlimit.Parse(text)
			return err
		})
	flags.StringVar(&o.tlsCert, "tls-cert", "", "PEM `file` with the certificate chain for both addresses")
	flags.StringVar(&o.tlsKey, "tls-key", "", "PEM `file` with the certificate's private key")
	flags.BoolVar(&o.insecureListen, "insecure-listen", false, "accept clients without TLS beyond loopback")
	flags.IntVar(&o.maxConnections, "max-connections", o.maxConnections, "most client sessions at once")
	flags.StringVar(&o.gate.SecretEnvPrefix, "secret-env-prefix", "", "`prefix` of the variables that CREATE SECRET ... FROM ENV may read")
	flags.StringVar(&o.gate.SecretDir, "secret-dir", "", "`directory` that CREATE SECRET ... FROM FILE may read")
	flags.DurationVar(&o.gate.ProgressInterval, "progress-interval", o.gate.ProgressInterval, "time between a long load's notices; 0 sends none")
	flags.DurationVar(&o.shutdownTimeout, "shutdown-timeout", o.shutdownTimeout, "how long running statements get to finish after SIGTERM")
}

func (o *options) check() error {
	switch {
	case o.gate.DataDir == "":
		return errors.New("--data-dir must name a directory")
	case o.maxConnections < 1:
		return errors.New("--max-connections must be at least 1")
	case o.gate.ProgressInterval < 0 || o.shutdownTimeout < 0:
		return errors.New("--progress-interval and --shutdown-timeout cannot be negative")
	case (o.tlsCert == "") != (o.tlsKey == ""):
		return errors.New("--tls-cert and --tls-key must be given together")
	}
	return nil
}

// applyEnvironment gives each flag that is not on the command line the value of its HEADGATE_ variable.
func applyEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "HEADGATE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		values := []string{os.Getenv(variable)}
		if flag.Changed || values[0] == "" {
			return
		}
		if _, repeatable := flag.Value.(pflag.SliceValue); repeatable {
			values = filepath.SplitList(values[0])
		}
		for _, value := range values {
			if invalid := flags.Set(flag.Name, value); invalid != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", variable, invalid))
			}
		}
	})
	return err
}
