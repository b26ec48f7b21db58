// Package session is the gate: it takes a statement from any door through planning, policy, access
// events and execution.
package session

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/audit"
	"github.com/headgatedb/headgate/internal/engine/duckdb"
	"github.com/headgatedb/headgate/internal/execute"
	"github.com/headgatedb/headgate/internal/metastore"
	"github.com/headgatedb/headgate/internal/session/settings"
	"github.com/headgatedb/headgate/internal/storage"
	"github.com/headgatedb/headgate/policy"
	"github.com/headgatedb/headgate/secrets"
)

// Config says where a gate keeps its state and what it may use.
type Config struct {
	DataDir string
	// Warehouse and SpoolDir default to folders of DataDir.
	Warehouse, SpoolDir string
	// MemoryLimit bounds the engine, in bytes.
	MemoryLimit int64
	// MasterKey, if empty, is kept in a file of DataDir.
	MasterKey secrets.Value
	// AdminPassword is used only at the first start.
	AdminPassword secrets.Value
	// SecretEnvPrefix and SecretDir bound what a secret may be read from.
	SecretEnvPrefix, SecretDir string
	Sources                    *connections.Registry
	// ProgressInterval is how often a long load reports. Zero is never.
	ProgressInterval time.Duration
	Version          string
	Logger           *slog.Logger
}

// Gate is what every session shares. It is safe for concurrent use.
type Gate struct {
	config   Config
	catalog  *catalog.Catalog
	decider  *policy.Decider
	events   *audit.Log
	executor *execute.Executor
	sessions sessionList
	turns    turns
	closers  []func() error

	bootstrapped bool
}

// Open opens a data directory, creating it on the first start.
func Open(ctx context.Context, config Config) (*Gate, error) {
	if config.Warehouse == "" {
		config.Warehouse = filepath.Join(config.DataDir, "warehouse")
	}
	if config.SpoolDir == "" {
		config.SpoolDir = filepath.Join(config.DataDir, "spool")
	}
	gate := &Gate{config: config}
	if err := gate.open(ctx); err != nil {
		return nil, errors.Join(err, gate.Close())
	}
	return gate, nil
}

func (g *Gate) open(ctx context.Context) error {
	store, err := metastore.Open(ctx, g.config.DataDir)
	if err != nil {
		return err
	}
	g.closers = append(g.closers, store.Close)
	g.events = audit.NewLog(store)

	keyring, err := secrets.OpenKeyring(ctx, store, secrets.Config{
		MasterKey: g.config.MasterKey, KeyFile: filepath.Join(g.config.DataDir, "master.key"),
		EnvPrefix: g.config.SecretEnvPrefix, FileDir: g.config.SecretDir,
	})
	if err != nil {
		return err
	}
	warehouse, err := storage.OpenWarehouse(g.config.Warehouse)
	if err != nil {
		return err
	}
	spool, err := storage.OpenSpool(g.config.SpoolDir)
	if err != nil {
		return err
	}
	engine, err := g.openEngine(warehouse, spool)
	if err != nil {
		return err
	}
	if g.decider, err = policy.NewDecider(ctx); err != nil {
		return err
	}
	g.executor = &execute.Executor{Engine: engine, Spool: spool, Keyring: keyring, Kinds: g.config.Sources, Logger: g.config.Logger}
	// Last, so that a start that fails has not yet made an admin whose password nobody saw.
	g.catalog, g.bootstrapped, err = catalog.Open(ctx, catalog.Config{Store: store, Events: g.events, Warehouse: warehouse, AdminPassword: g.config.AdminPassword})
	return err
}

func (g *Gate) openEngine(warehouse *storage.Warehouse, spool *storage.Spool) (*duckdb.Engine, error) {
	spill, remove, err := spool.NewDir()
	if err != nil {
		return nil, err
	}
	g.closers = append(g.closers, func() error { remove(); return nil })
	engine, err := duckdb.Open(duckdb.Config{
		AllowedDirs: []string{warehouse.LocalDir(), spool.Dir()},
		TempDir:     spill,
		MemoryLimit: g.config.MemoryLimit,
		Threads:     runtime.GOMAXPROCS(0),
	})
	if err != nil {
		return nil, err
	}
	g.closers = append(g.closers, func() error { engine.Close(); return nil })
	return engine, nil
}

// version is what version() returns. Clients read the PostgreSQL release from its start.
func (g *Gate) version() string {
	return "PostgreSQL " + settings.ServerVersion + " (Headgate " + g.config.Version + ")"
}

// Bootstrapped reports whether this start created the admin.
func (g *Gate) Bootstrapped() bool { return g.bootstrapped }

// Close releases the data directory. Every session must be closed first.
func (g *Gate) Close() error {
	var err error
	for _, closer := range slices.Backward(g.closers) {
		err = errors.Join(err, closer())
	}
	g.closers = nil
	return err
}
