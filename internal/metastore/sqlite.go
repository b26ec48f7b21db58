package metastore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/mattn/go-sqlite3"
	"github.com/pressly/goose/v3"

	"github.com/headgatedb/headgate/migrations"
)

const databaseFile = "metastore.db"

// Open locks a data directory and opens the SQLite metastore in it, creating or upgrading both as needed.
func Open(ctx context.Context, dataDir string) (*Store, error) {
	dataDir, err := filepath.Abs(dataDir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data directory: %w", err)
	}
	lock, err := lockDirectory(dataDir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dataDir, databaseFile)
	store := &Store{
		writer: sql.OpenDB(connector(path, "_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_secure_delete=true")),
		reader: sql.OpenDB(connector(path, "_query_only=true")),
		lock:   lock,
	}
	store.writer.SetMaxOpenConns(1)
	if err := store.prepare(ctx, path); err != nil {
		_ = store.Close()
		return nil, fmt.Errorf("open the metastore %s: %w", path, err)
	}
	return store, nil
}

func (s *Store) prepare(ctx context.Context, path string) error {
	// SQLite would make the file readable by all, and gives its write-ahead log the same mode.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.writer, migrations.Files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("it was written by a newer release of Headgate (schema version %d; this release knows up to %d): "+
			"run that release, or restore a backup of the data directory", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}

// sqliteConnector is the URI of a database, as a driver.Connector.
type sqliteConnector string

func connector(path, options string) sqliteConnector {
	uri := url.URL{Scheme: "file", Path: path, RawQuery: options + "&_busy_timeout=10000"}
	return sqliteConnector(uri.String())
}

func (c sqliteConnector) Connect(context.Context) (driver.Conn, error) {
	return c.Driver().Open(string(c))
}

func (sqliteConnector) Driver() driver.Driver { return &sqlite3.SQLiteDriver{} }

func isDiskFull(err error) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && failure.Code == sqlite3.ErrFull
}
