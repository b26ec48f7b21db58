package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// maxValueBytes bounds the memory that one value, stored or computed, takes inside the gateway.
const maxValueBytes = 256 << 20

// source reads a file through one read transaction.
type source struct {
	config *connections.Config
	fence  confinement
	conn   *sqlite3.SQLiteConn
	// utf8 says that the file keeps text in UTF-8, and so orders it as the engine does.
	utf8      bool
	relations map[relationKey]*relation
}

// relationKey is a table's name, or a remote query's text.
type relationKey struct{ table, query string }

func keyOf(table *plan.Table) relationKey {
	if table.Kind == plan.RemoteQuery {
		return relationKey{query: table.Query}
	}
	return relationKey{table: table.Name.Table}
}

func (s *source) connect(ctx context.Context) error {
	if s.conn != nil {
		return nil
	}
	if err := s.config.Slots.Take(ctx); err != nil {
		return err
	}
	if err := s.open(); err != nil {
		s.config.Slots.Release()
		return err
	}
	if err := s.begin(ctx); err != nil {
		s.Close()
		return err
	}
	return nil
}

func (s *source) open() error {
	path, err := s.fence.resolve(s.config.Options["path"])
	if err != nil {
		return err
	}
	// Opening a pipe or a device could block for ever.
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return s.cannotOpen("There is no readable regular file there.")
	}
	uri := url.URL{Scheme: "file", Path: path, RawQuery: "mode=ro&_query_only=1&_busy_timeout=5000"}
	opened, err := (&sqlite3.SQLiteDriver{}).Open(uri.String())
	if err != nil {
		return s.word(err)
	}
	conn := opened.(*sqlite3.SQLiteConn)
	// SQLite follows links itself, and one may have appeared since the path was resolved.
	if conn.GetFilename(mainSchema) != path {
		return errors.Join(s.cannotOpen("The path changed while it was being opened."), conn.Close())
	}
	s.conn = conn
	return nil
}

func (s *source) begin(ctx context.Context) error {
	s.conn.SetLimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
	s.conn.SetLimit(sqlite3.SQLITE_LIMIT_LENGTH, maxValueBytes)
	if _, err := s.conn.ExecContext(ctx, "PRAGMA trusted_schema = off; BEGIN; SELECT count(*) FROM sqlite_schema", nil); err != nil {
		return s.word(err)
	}
	encoding, err := s.query(ctx, "PRAGMA encoding")
	if err != nil {
		return err
	}
	s.utf8 = encoding[0][0] == "UTF-8"
	s.conn.RegisterAuthorizer(authorize)
	return nil
}

// readingPragmas are those that describing needs, and that virtual tables run for themselves.
var readingPragmas = []string{
	"table_list", "table_info", "table_xinfo", "index_list", "index_info", "index_xinfo", "foreign_key_list", "page_size", "data_version",
}

// authorize denies what a read-only file does not already: reaching other files, and changing the
// connection or the process. Some pragmas act as soon as they are prepared.
func authorize(action int, first, second, _ string) int {
	denied := false
	switch action {
	case sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_TRANSACTION, sqlite3.SQLITE_SAVEPOINT:
		denied = true
	case sqlite3.SQLITE_PRAGMA:
		denied = !slices.Contains(readingPragmas, strings.ToLower(first))
	case sqlite3.SQLITE_FUNCTION:
		denied = strings.EqualFold(second, "load_extension") || strings.EqualFold(second, "fts3_tokenizer")
	}
	if denied {
		return sqlite3.SQLITE_DENY
	}
	return sqlite3.SQLITE_OK
}

// eachRow reuses the row that it passes. The end of the context interrupts SQLite.
func (s *source) eachRow(ctx context.Context, sql string, visit func(row []driver.Value) error) error {
	rows, err := s.conn.QueryContext(ctx, sql, nil)
	if err != nil {
		return s.word(err)
	}
	defer func() { _ = rows.Close() }()
	row := make([]driver.Value, len(rows.Columns()))
	for {
		if err := rows.Next(row); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return s.word(err)
		}
		if err := visit(row); err != nil {
			return err
		}
	}
}

// query returns the rows of a query on the schema, as text.
func (s *source) query(ctx context.Context, sql string) ([][]string, error) {
	var rows [][]string
	err := s.eachRow(ctx, sql, func(row []driver.Value) error {
		texts := make([]string, len(row))
		for i, value := range row {
			texts[i] = fmt.Sprint(value)
		}
		rows = append(rows, texts)
		return nil
	})
	return rows, err
}

// MeasureNumerics implements connections.Source.
func (s *source) MeasureNumerics(ctx context.Context, scan *plan.Scan, reads []int) ([]sqltype.NumericExtent, error) {
	return fill.MeasureNumerics(ctx, s, scan, reads)
}

// Validate implements connections.Source.
func (s *source) Validate(ctx context.Context) []connections.Check {
	if err := s.connect(ctx); err != nil {
		return []connections.Check{fill.FailedCheck("connect", err)}
	}
	connected := connections.Check{Name: "connect", OK: true, Detail: "opened " + s.config.Options["path"] + " for reading"}
	tables, err := s.Tables(ctx)
	if err != nil {
		return []connections.Check{connected, fill.FailedCheck("tables", err)}
	}
	return []connections.Check{connected, {Name: "tables", OK: true, Detail: fmt.Sprintf("tables and views: %d", len(tables))}}
}

// Close implements connections.Source.
func (s *source) Close() {
	if s.conn != nil {
		_ = s.conn.Close()
		s.conn = nil
		s.config.Slots.Release()
	}
}
