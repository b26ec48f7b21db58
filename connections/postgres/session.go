package postgres

import (
	"context"
	"crypto/tls"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/headgatedb/headgate/connections"
)

// closeTimeout bounds the wait for a server to acknowledge a cancellation or a goodbye.
const closeTimeout = 3 * time.Second

// pinnedSettings make text independent of the role's and the database's defaults, and lift timeouts
// that a long load would hit. They are local, so that a pooler passes none on to its next client.
// lc_monetary stays the source's own, because it places the point in money.
const pinnedSettings = `SET LOCAL search_path = pg_catalog, pg_temp; SET LOCAL standard_conforming_strings = on;
	SET LOCAL DateStyle = 'ISO, MDY'; SET LOCAL IntervalStyle = postgres; SET LOCAL TimeZone = 'UTC';
	SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex; SET LOCAL array_nulls = on;
	SET LOCAL transform_null_equals = off; SET LOCAL quote_all_identifiers = off; SET LOCAL synchronize_seqscans = off;
	SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0;`

// session is one connection to the server. It is always inside a read-only transaction that is
// never committed, and it serves one statement.
type session struct {
	config *connections.Config
	conn   *pgconn.PgConn
}

// openSession connects on a slot that the caller has taken, and which is released if it fails.
func openSession(ctx context.Context, config *connections.Config) (*session, error) {
	dial, err := dialConfig(config)
	if err != nil {
		config.Slots.Release()
		return nil, err
	}
	conn, err := pgconn.ConnectConfig(ctx, dial)
	if err != nil {
		config.Slots.Release()
		return nil, connectError(config, err)
	}
	return &session{config: config, conn: conn}, nil
}

// begin returns the statements that start a transaction. They take no snapshot.
func (s *session) begin(isolation string) string {
	sql := "BEGIN ISOLATION LEVEL " + isolation + " READ ONLY; " + pinnedSettings +
		"SET LOCAL row_security = " + strconv.FormatBool(s.config.Options["row_security"] == "filter") + ";"
	if s.majorVersion() >= 17 {
		sql += "SET LOCAL transaction_timeout = 0;"
	}
	return sql
}

func (s *session) majorVersion() int {
	version := s.conn.ParameterStatus("server_version")
	digits := len(version) - len(strings.TrimLeft(version, "0123456789"))
	major, _ := strconv.Atoi(version[:digits])
	return major
}

func (s *session) encrypted() bool {
	_, ok := s.conn.Conn().(*tls.Conn)
	return ok
}

func (s *session) exec(ctx context.Context, sql string) error {
	return queryError(s.config, s.conn.Exec(ctx, sql).Close())
}

// record is a row of a catalog query, as text by column name. NULL is empty.
type record map[string]string

func (r record) is(column string) bool { return r[column] == "t" }

func (r record) number(column string) int64 {
	n, _ := strconv.ParseInt(r[column], 10, 64)
	return n
}

func (s *session) query(ctx context.Context, sql string, args ...string) ([]record, error) {
	params := make([][]byte, len(args))
	for i, arg := range args {
		params[i] = []byte(arg)
	}
	result := s.conn.ExecParams(ctx, sql, params, nil, nil, nil).Read()
	records := make([]record, len(result.Rows))
	for i, row := range result.Rows {
		records[i] = record{}
		for column, field := range result.FieldDescriptions {
			records[i][field.Name] = string(row[column])
		}
	}
	return records, queryError(s.config, result.Err)
}

// queryRow runs a query that always yields one row.
func (s *session) queryRow(ctx context.Context, sql string, args ...string) (record, error) {
	records, err := s.query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	if len(records) != 1 {
		return nil, errMalformed
	}
	return records[0], nil
}

// close also waits for the cancel request that the driver sends when a query is abandoned.
func (s *session) close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = s.conn.Close(ctx)
	select {
	case <-s.conn.CleanupDone():
	case <-ctx.Done():
	}
	s.config.Slots.Release()
}
