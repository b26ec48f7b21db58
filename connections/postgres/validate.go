package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const (
	oldestVersion = 12
	maxNamesShown = 5
)

const accessQuery = `SELECT n.nspname, c.relname, ` + mayRead + ` AS readable, row_security_active(c.oid) AS filtered` +
	userRelations + ` AND NOT c.relispartition ORDER BY 1, 2`

// Validate implements connections.Source.
func (s *source) Validate(ctx context.Context) []connections.Check {
	if err := s.connect(ctx); err != nil {
		return []connections.Check{fill.FailedCheck("connect", err)}
	}
	checks := []connections.Check{
		{Name: "connect", OK: true, Detail: fmt.Sprintf("logged in to database %s as %s",
			sqltype.QuoteIdent(databaseName(s.config)), sqltype.QuoteIdent(s.config.Options["user"]))},
		s.checkVersion(),
		s.checkEncryption(),
	}
	tables, err := s.lead.query(ctx, accessQuery)
	if err != nil {
		return append(checks, fill.FailedCheck("tables", err))
	}
	return append(checks, s.checkTables(tables), s.checkRowSecurity(tables))
}

func (s *source) checkVersion() connections.Check {
	check := connections.Check{Name: "version", OK: true, Detail: "PostgreSQL " + s.lead.conn.ParameterStatus("server_version")}
	switch version := s.lead.majorVersion(); {
	case version < oldestVersion:
		check.OK, check.Remedy = false, fmt.Sprintf("Upgrade the server to PostgreSQL %d or later.", oldestVersion)
	case version < tidRangeVersion:
		check.Detail += ", which is read on one session for each table"
	}
	return check
}

// checkEncryption only informs: a session that its sslmode forbids does not open.
func (s *source) checkEncryption() connections.Check {
	state := "not encrypted"
	if s.lead.encrypted() {
		state = "encrypted"
	}
	return connections.Check{Name: "tls", OK: true, Detail: fmt.Sprintf("%s, under sslmode '%s'", state, s.config.Options["sslmode"])}
}

func (s *source) checkTables(tables []record) connections.Check {
	hidden := slices.DeleteFunc(slices.Clone(tables), func(table record) bool { return table.is("readable") })
	check := connections.Check{
		Name: "tables", OK: len(hidden) == 0 || len(hidden) < len(tables),
		Detail: fmt.Sprintf("%d of %d tables can be read", len(tables)-len(hidden), len(tables)),
	}
	if len(hidden) == 0 {
		return check
	}
	check.Detail += "; not " + listTables(hidden)
	var grants []string
	for _, table := range hidden {
		grants = append(grants, fmt.Sprintf("GRANT USAGE ON SCHEMA %[1]s TO %[2]s; GRANT SELECT ON ALL TABLES IN SCHEMA %[1]s TO %[2]s;",
			sqltype.QuoteIdent(table["nspname"]), sqltype.QuoteIdent(s.config.Options["user"])))
	}
	check.Remedy = strings.Join(slices.Compact(grants), " ")
	return check
}

func (s *source) checkRowSecurity(tables []record) connections.Check {
	filtered := slices.DeleteFunc(slices.Clone(tables), func(table record) bool { return !table.is("readable") || !table.is("filtered") })
	check := connections.Check{Name: "row security", OK: true, Detail: "no policy hides rows"}
	if len(filtered) == 0 {
		return check
	}
	check.Detail = "policies may hide rows of " + listTables(filtered)
	if s.config.Options["row_security"] != "filter" {
		check.OK, check.Remedy = false, "ALTER ROLE "+sqltype.QuoteIdent(s.config.Options["user"])+" BYPASSRLS;"
	}
	return check
}

func listTables(tables []record) string {
	var names []string
	for _, table := range tables[:min(len(tables), maxNamesShown)] {
		names = append(names, sqltype.QuoteName(table["nspname"], table["relname"]))
	}
	list := strings.Join(names, ", ")
	if more := len(tables) - len(names); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}
