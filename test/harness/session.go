package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/headgatedb/headgate/internal/testpeer"
)

// Session is a client's connection. Its methods use the simple protocol; Conn offers the rest.
type Session struct {
	Conn *pgx.Conn

	mu      sync.Mutex
	notices []*pgconn.Notice
}

// Result is a statement's answer, in text. A nil value is NULL.
type Result struct {
	Columns []string
	Rows    [][]*string
	Tag     string
}

// Try runs statements and returns the result of the last one.
func (s *Session) Try(sql string) (result Result, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	results := s.Conn.PgConn().Exec(ctx, sql)
	for results.NextResult() {
		result, _ = ReadResult(results.ResultReader()) // Close returns the same error.
	}
	return result, results.Close()
}

// ReadResult reads one statement's answer to its end. After an error, it holds the rows that came before.
func ReadResult(reader *pgconn.ResultReader) (result Result, err error) {
	for _, field := range reader.FieldDescriptions() {
		result.Columns = append(result.Columns, field.Name)
	}
	for reader.NextRow() {
		row := make([]*string, len(reader.Values()))
		for i, value := range reader.Values() {
			if value != nil {
				row[i] = new(string(value))
			}
		}
		result.Rows = append(result.Rows, row)
	}
	tag, err := reader.Close()
	result.Tag = tag.String()
	return result, err
}

// Exec runs statements that must succeed, and returns the result of the last one.
func (s *Session) Exec(t testing.TB, sql string) Result {
	t.Helper()
	result, err := s.Try(sql)
	if err != nil {
		t.Fatalf("%s\nin: %.2000s", DescribeError(err), sql)
	}
	return result
}

// Text runs a query and returns its rows as Lines prints them, joined by newlines.
func (s *Session) Text(t testing.TB, sql string) string {
	t.Helper()
	return strings.Join(Lines(s.Exec(t, sql).Rows), "\n")
}

// Expect fails the test unless a query returns these rows, as Lines prints them.
func (s *Session) Expect(t testing.TB, sql string, want ...string) {
	t.Helper()
	if got := Lines(s.Exec(t, sql).Rows); !slices.Equal(got, want) {
		t.Fatalf("%s\n got: %q\nwant: %q", sql, got, want)
	}
}

// Refuse runs a statement that must fail with a SQLSTATE.
func (s *Session) Refuse(t testing.TB, sql, code string) pgconn.PgError {
	t.Helper()
	_, err := s.Try(sql)
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || refusal.Code != code {
		t.Fatalf("%.2000s\n got: %s\nwant: SQLSTATE %s", sql, DescribeError(err), code)
	}
	return *refusal
}

// Background starts a statement and returns the channel of its outcome.
func (s *Session) Background(sql string) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := s.Try(sql)
		done <- err
	}()
	return done
}

// TakeNotices returns the notices received since the last call. It may be called while a statement runs.
func (s *Session) TakeNotices() []*pgconn.Notice {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.notices
	s.notices = nil
	return taken
}

func (s *Session) addNotice(_ *pgconn.PgConn, notice *pgconn.Notice) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notices = append(s.notices, notice)
}

// MetadataLocation returns where the current metadata of a table is. The name is table or schema.table, unquoted.
func (s *Session) MetadataLocation(t testing.TB, table string) string {
	t.Helper()
	locations := Lines(s.Exec(t, fmt.Sprintf(
		"SELECT metadata_location FROM system.tables WHERE table_name = %[1]s OR schema_name || '.' || table_name = %[1]s",
		Literal(table))).Rows)
	if len(locations) != 1 {
		t.Fatalf("system.tables has %d rows for %s", len(locations), table)
	}
	return locations[0]
}

// ReadIceberg returns what PyIceberg reads for a table, named as for MetadataLocation.
func (s *Session) ReadIceberg(t testing.TB, table string) testpeer.IcebergTable {
	t.Helper()
	return testpeer.ReadIceberg(t, s.MetadataLocation(t, table))
}

// Lines prints each row as its values with " | " between them. NULL is \N.
func Lines(rows [][]*string) []string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		values := make([]string, len(row))
		for j, value := range row {
			values[j] = `\N`
			if value != nil {
				values[j] = *value
			}
		}
		lines[i] = strings.Join(values, " | ")
	}
	return lines
}

// SortedLines is Lines in sorted order, for rows whose order means nothing.
func SortedLines(rows [][]*string) []string {
	return slices.Sorted(slices.Values(Lines(rows)))
}

// SQLState returns the code of a server's error, and "" for any other error or none.
func SQLState(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

// DescribeError prints a server's error with its SQLSTATE, detail and hint.
func DescribeError(err error) string {
	e, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return fmt.Sprint(err)
	}
	text := fmt.Sprintf("%s %s: %s", e.Severity, e.Code, e.Message)
	if e.Detail != "" {
		text += "\nDETAIL: " + e.Detail
	}
	if e.Hint != "" {
		text += "\nHINT: " + e.Hint
	}
	return text
}

// Literal quotes text as a SQL string.
func Literal(text string) string {
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// AttachShop returns the statements that make a database the foreign catalog shop, through the
// connection shop_db and the secret shop_password. The port is the server's or a proxy's.
func AttachShop(db *testpeer.Database, port int) string {
	return fmt.Sprintf(`CREATE SECRET shop_password AS %s;
CREATE CONNECTION shop_db TYPE POSTGRESQL OPTIONS (host %s, port %d, database %s, user %s, password secret('shop_password'));
CREATE FOREIGN CATALOG shop USING CONNECTION shop_db;
`, Literal(db.Server.Password), Literal(db.Server.Host), port, Literal(db.Name), Literal(db.Server.User))
}
