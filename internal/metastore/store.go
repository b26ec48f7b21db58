// Package metastore opens the SQL database that holds the catalog and the access events.
//
// Its callers write SQL that both SQLite and PostgreSQL accept, with placeholders $1, $2, ... that
// first appear in that order.
package metastore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// ErrOutcomeUnknown marks a failure of COMMIT itself, after which the transaction may or may not be stored.
var ErrOutcomeUnknown = errors.New("the metastore did not confirm the commit")

// Store is an open metastore. It is safe for concurrent use.
type Store struct {
	// The writer has one connection, so that transactions queue here and not in SQLite's busy handler.
	writer *sql.DB
	reader *sql.DB
	lock   *os.File
}

// Close closes the database and lets another gateway use the data directory.
func (s *Store) Close() error {
	return errors.Join(s.reader.Close(), s.writer.Close(), s.lock.Close())
}

// Query reads committed rows, without waiting for writers, and calls each for every one.
func (s *Store) Query(ctx context.Context, each func(*sql.Rows) error, query string, args ...any) error {
	rows, err := s.reader.QueryContext(ctx, query, args...)
	if err != nil {
		return describe("read", err)
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return describe("read", rows.Err())
}

// Write runs change in one transaction, which is durable when Write returns nil. After an error
// nothing is stored, unless the error is ErrOutcomeUnknown. Write ignores the end of ctx, because
// interrupting a commit would leave its outcome in doubt.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	ctx = context.WithoutCancel(ctx)
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return describe("write to", err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(&Tx{ctx: ctx, tx: tx}); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return unconfirmed(err)
	}
	return nil
}

// Tx is a writing transaction.
type Tx struct {
	ctx context.Context
	tx  *sql.Tx
}

// Exec runs a statement and returns the number of rows that it changed.
func (t *Tx) Exec(statement string, args ...any) (int64, error) {
	result, err := t.tx.ExecContext(t.ctx, statement, args...)
	if err != nil {
		return 0, describe("write to", err)
	}
	changed, err := result.RowsAffected()
	return changed, describe("write to", err)
}

func unconfirmed(err error) error {
	code := pgerrcode.StatementCompletionUnknown
	if isDiskFull(err) {
		code = pgerrcode.DiskFull
	}
	return sqlerr.New(code, "%w", fmt.Errorf("%w: %w", ErrOutcomeUnknown, err)).
		WithHint("Check the gateway's disk, and look whether the change took effect before running it again.")
}

func describe(verb string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case isDiskFull(err):
		return sqlerr.New(pgerrcode.DiskFull, "could not %s the metastore: %w", verb, err).
			WithHint("Free disk space on the gateway, then run the statement again.")
	}
	return sqlerr.New(pgerrcode.IOError, "could not %s the metastore: %w", verb, err).
		WithHint("Check the gateway's data directory, then run the statement again.")
}
