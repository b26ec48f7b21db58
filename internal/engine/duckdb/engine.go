// Package duckdb runs queries in an embedded, locked-down DuckDB.
package duckdb

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	capi "github.com/duckdb/duckdb-go-bindings"
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// Config bounds what the engine may use.
type Config struct {
	// AllowedDirs are the only directories whose files a query can open, TempDir aside.
	AllowedDirs []string
	// TempDir takes what does not fit in memory. Without one, such a query fails.
	TempDir string
	// MemoryLimit is in bytes, for all queries together. It and Threads follow the machine when 0.
	MemoryLimit int64
	Threads     int
}

// Engine is an empty in-memory database. It is safe for concurrent use.
type Engine struct {
	database capi.Database

	mu     sync.Mutex
	closed bool
	// running holds the queries that have a connection, by its id.
	running   map[uint64]*rows
	closeOnce sync.Once
}

var errEngineClosed = sqlerr.New(pgerrcode.AdminShutdown, "the query engine is shutting down")

// Open starts an engine.
func Open(config Config) (*Engine, error) {
	e := &Engine{running: map[uint64]*rows{}}
	err := e.openDatabase(config)
	if err == nil {
		err = e.setUp(config.AllowedDirs)
	}
	if err != nil {
		e.Close()
		return nil, fmt.Errorf("start query engine: %w", err)
	}
	return e, nil
}

func (e *Engine) openDatabase(config Config) error {
	options := map[string]string{
		"autoinstall_known_extensions": "false",
		"autoload_known_extensions":    "false",
		"allow_community_extensions":   "false",
		"temp_directory":               config.TempDir,
	}
	if config.MemoryLimit > 0 {
		options["memory_limit"] = strconv.FormatInt(config.MemoryLimit, 10) + "B"
	}
	if config.Threads > 0 {
		options["threads"] = strconv.Itoa(config.Threads)
	}
	var settings capi.Config
	defer capi.DestroyConfig(&settings)
	if capi.CreateConfig(&settings) == capi.StateError {
		return errors.New("cannot create its configuration")
	}
	for name, value := range options {
		if capi.SetConfig(settings, name, value) == capi.StateError {
			return fmt.Errorf("cannot set %s to %q", name, value)
		}
	}
	var message string
	if capi.OpenExt(":memory:", &e.database, settings, &message) == capi.StateError {
		return errors.New(message)
	}
	return nil
}

// setUp registers the functions, then shuts off the host and locks every setting but those of anyOrderSettings.
// Without IEEE operations, sqrt(-1), ln(0) and 1.0/0 are errors, as in PostgreSQL.
func (e *Engine) setUp(allowedDirs []string) error {
	var connection capi.Connection
	if capi.Connect(e.database, &connection) == capi.StateError {
		return errors.New("cannot connect to it")
	}
	defer capi.Disconnect(&connection)
	if err := e.registerFunctions(connection); err != nil {
		return err
	}
	quoted := make([]string, len(allowedDirs))
	for i, dir := range allowedDirs {
		if dir == "" {
			return errors.New("an allowed directory has no name")
		}
		absolute, err := filepath.Abs(dir)
		if err != nil {
			return err
		}
		quoted[i] = "'" + strings.ReplaceAll(absolute, "'", "''") + "'"
	}
	return execute(connection, raiseMacro+`;
		SET GLOBAL TimeZone = 'UTC';
		SET GLOBAL Calendar = 'gregorian';
		SET GLOBAL ieee_floating_point_ops = false;
		SET GLOBAL allow_persistent_secrets = false;
		SET GLOBAL enable_external_file_cache = false;
		SET GLOBAL allowed_directories = [`+strings.Join(quoted, ", ")+`];
		SET GLOBAL enable_external_access = false;
		SET GLOBAL allowed_configs = ['preserve_insertion_order', 'streaming_buffer_size'];
		SET GLOBAL lock_configuration = true`)
}

func execute(connection capi.Connection, sql string) error {
	var result capi.Result
	defer capi.DestroyResult(&result)
	if capi.Query(connection, sql, &result) == capi.StateError {
		return errors.New(capi.ResultError(&result))
	}
	return nil
}

// admit gives a query its own connection, unless the engine is closed.
func (e *Engine) admit(r *rows) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return errEngineClosed
	}
	if capi.Connect(e.database, &r.connection) == capi.StateError {
		return sqlerr.New(pgerrcode.InternalError, "cannot connect to the query engine")
	}
	var client capi.ClientContext
	capi.ConnectionGetClientContext(r.connection, &client)
	r.id = connectionID(client)
	e.running[r.id] = r
	return nil
}

// connectionID returns the id of a client context's connection, and frees the context.
func connectionID(client capi.ClientContext) uint64 {
	defer capi.DestroyClientContext(&client)
	return uint64(capi.ClientContextGetConnectionId(client))
}

// contextOf returns the context of the query that runs on a connection.
func (e *Engine) contextOf(id uint64) context.Context {
	e.mu.Lock()
	defer e.mu.Unlock()
	if r, ok := e.running[id]; ok {
		return r.ctx
	}
	return context.Background()
}

func (e *Engine) forget(r *rows) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.running, r.id)
}

// Close stops the queries that still run, and frees the engine. It may be called more than once.
func (e *Engine) Close() {
	e.closeOnce.Do(func() {
		e.mu.Lock()
		running := slices.Collect(maps.Values(e.running))
		e.closed = true
		e.mu.Unlock()
		for _, r := range running {
			r.stop(errEngineClosed)
		}
		capi.Close(&e.database)
	})
}
