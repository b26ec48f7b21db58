package e2e

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	_ "github.com/mattn/go-sqlite3"

	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/test/harness"
)

// direct carries out one of the directives that docs/development.md lists.
func (s *stage) direct(where string, words []string) []string {
	switch name, args := words[0], words[1:]; {
	case name == `\use` && len(args) == 1:
		s.current = args[0]
	case name == `\connect` && len(args) == 2:
		return s.connect(args[0], args[1], args[0])
	case name == `\connect` && len(args) == 4 && args[2] == "as":
		return s.connect(args[0], args[1], args[3])
	case name == `\attach` && slices.Equal(args, []string{postgresSession}):
		s.current = harness.Admin
		s.session(s.current).Exec(s.t, harness.AttachShop(s.postgres(), s.postgres().Server.Port))
	case name == `\attach` && slices.Equal(args, []string{sqliteSession}):
		s.current = harness.Admin
		s.session(s.current).Exec(s.t, attachLite(s.sqlitePath()))
	case name == `\iceberg` && len(args) > 0:
		return printTable(s.session(harness.Admin).ReadIceberg(s.t, strings.Join(args, " ")))
	case name == `\snapshots` && len(args) > 0:
		return printSnapshots(s.session(harness.Admin).ReadIceberg(s.t, args[0]), args[1:])
	case name == `\oracle` && len(args) == 1 && (args[0] == "on" || args[0] == "off"):
		if s.compare = args[0] == "on"; s.oracle == nil {
			s.oracle = harness.Connect(s.t, testpeer.SharedPostgres(s.t).NewDatabase(s.t).URL())
		}
	case name == `\mask` && len(args) > 0:
		s.addMask(strings.Join(args, " "), "*")
	case name == `\restart` && len(args) == 0:
		s.gateway.Kill()
		s.gateway.Start(s.t)
		s.sessions, s.current = map[string]*harness.Session{postgresSession: s.sessions[postgresSession]}, harness.Admin
	default:
		s.t.Fatalf("%s: cannot understand %s", where, strings.Join(words, " "))
	}
	return nil
}

func (s *stage) connect(user, password, name string) []string {
	session, err := harness.TryConnect(s.t, s.gateway.URL(user, password))
	if err != nil {
		return []string{harness.DescribeError(err)}
	}
	s.sessions[name], s.current = session, name
	return nil
}

func printTable(table testpeer.IcebergTable) []string {
	columns := make([]string, len(table.Fields))
	for i, field := range table.Fields {
		columns[i] = field.Name + " " + field.Type
		if field.Required {
			columns[i] += " required"
		}
		if slices.Contains(table.IdentifierFields, field.Name) {
			columns[i] += " key"
		}
		if field.Doc != "" {
			columns[i] += " " + harness.Literal(field.Doc)
		}
	}
	return append([]string{strings.Join(columns, " | ")}, harness.SortedLines(table.Rows)...)
}

func printSnapshots(table testpeer.IcebergTable, keys []string) (lines []string) {
	for _, snapshot := range table.Snapshots {
		line := snapshot.Operation
		for _, key := range keys {
			if value, ok := snapshot.Summary[key]; ok {
				line += fmt.Sprintf(" %s=%s", key, value)
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// attachLite returns the statements that make a SQLite file the foreign catalog lite.
func attachLite(path string) string {
	return "CREATE CONNECTION lite_db TYPE SQLITE OPTIONS (path " + harness.Literal(path) + ");" +
		"CREATE FOREIGN CATALOG lite USING CONNECTION lite_db"
}

func execSQLite(t *testing.T, path, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite3", path)
	harness.Check(t, err)
	_, err = db.ExecContext(t.Context(), statements)
	harness.Check(t, errors.Join(err, db.Close()))
}
