package sqlite

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/mattn/go-sqlite3"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

const remoteQueryHint = "remote_query takes one SELECT, WITH or VALUES statement."

// terminator matches a last semicolon with the blanks and comments after it.
var terminator = regexp.MustCompile(`;(?:\s|;|--[^\n]*|(?s:/\*.*?\*/))*$`)

// DescribeQuery implements connections.Source.
func (s *source) DescribeQuery(ctx context.Context, query string) (plan.Shape, error) {
	if err := s.connect(ctx); err != nil {
		return plan.Shape{}, err
	}
	if err := s.checkReadOnly(ctx, query); err != nil {
		return plan.Shape{}, err
	}
	// What looks like a terminator may be inside a string, so the whole text is tried first.
	r, err := s.describeSubquery(ctx, query)
	if trimmed := terminator.ReplaceAllString(query, ""); err != nil && trimmed != query {
		r, err = s.describeSubquery(ctx, trimmed)
	}
	if err != nil {
		return plan.Shape{}, sqlerr.From(err).WithHint(remoteQueryHint)
	}
	s.relations[relationKey{query: query}] = r
	return r.shape, nil
}

// checkReadOnly prepares the text's first statement, which also proves its parentheses balanced.
// A semicolon can then only come inside the parentheses of the subquery, where it is a syntax error.
func (s *source) checkReadOnly(ctx context.Context, query string) error {
	prepared, err := s.conn.PrepareContext(ctx, query)
	if err != nil {
		return s.word(err)
	}
	defer func() { _ = prepared.Close() }()
	if !prepared.(*sqlite3.SQLiteStmt).Readonly() {
		return sqlerr.New(pgerrcode.ReadOnlySQLTransaction, "a remote query can only read").WithHint(remoteQueryHint)
	}
	if prepared.NumInput() > 0 {
		return sqlerr.New(pgerrcode.UndefinedParameter, "a remote query cannot have parameters").WithHint("Write the values into its text.")
	}
	return nil
}

func (s *source) describeSubquery(ctx context.Context, query string) (*relation, error) {
	subquery := "(" + query + "\n)"
	// The CTE admits only a query, where a FROM clause would also take a list of tables.
	rows, err := s.conn.QueryContext(ctx, `WITH "remote query" AS `+subquery+` SELECT * FROM "remote query" LIMIT 0`, nil)
	if err != nil {
		return nil, s.word(err)
	}
	defer func() { _ = rows.Close() }()
	r := &relation{from: `"remote query"`, rowidAlias: -1}
	declared := rows.(*sqlite3.SQLiteRows).DeclTypes()
	var aliases []string
	for i, name := range rows.Columns() {
		aliases = append(aliases, "c"+strconv.Itoa(i+1))
		r.columns = append(r.columns, "t."+aliases[i])
		r.shape.Columns = append(r.shape.Columns, s.column(name, declared[i]))
	}
	r.with = "WITH " + r.from + "(" + strings.Join(aliases, ", ") + ") AS " + subquery + " "
	return r, nil
}
