package postgres

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"
	pgquery "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

// A remote query finds names by the source user's own search_path, and the savepoint undoes
// whatever settings it changes.
const (
	enterRemoteQuery = "SAVEPOINT remote_query; SET LOCAL search_path TO DEFAULT"
	leaveRemoteQuery = "ROLLBACK TO remote_query; RELEASE remote_query"
)

// DescribeQuery implements connections.Source.
func (s *source) DescribeQuery(ctx context.Context, query string) (plan.Shape, error) {
	r, err := s.describeQuery(ctx, query)
	if err != nil {
		return plan.Shape{}, err
	}
	return r.shape, nil
}

func (s *source) describeQuery(ctx context.Context, query string) (*relation, error) {
	statement, err := soleQuery(query)
	if err != nil {
		return nil, err
	}
	if err := s.connect(ctx); err != nil {
		return nil, err
	}
	fields, err := s.prepare(ctx, statement)
	if err != nil {
		return nil, err
	}
	r := &relation{from: "(" + statement + "\n) AS remote_query"}
	var aliases []string
	for i, field := range fields {
		typ, err := s.resolveType(ctx, field.DataTypeOID, field.TypeModifier)
		if err != nil {
			return nil, err
		}
		named, err := s.lead.queryRow(ctx, "SELECT format_type($1, $2)", fmt.Sprint(field.DataTypeOID), fmt.Sprint(field.TypeModifier))
		if err != nil {
			return nil, err
		}
		aliases = append(aliases, "c"+strconv.Itoa(i+1))
		r.columns = append(r.columns, column{sql: aliases[i], typ: typ})
		r.shape.Columns = append(r.shape.Columns, plan.TableColumn{Name: field.Name, Type: typ.gateway, SourceType: named["format_type"]})
	}
	if len(aliases) > 0 {
		r.from += "(" + strings.Join(aliases, ", ") + ")"
	}
	s.relations[relationKey{query: query}] = r
	return r, nil
}

// prepare has the server parse a statement alone, which proves that it is one statement with balanced
// parentheses and so cannot break out of a subquery. As a subquery it can have no INTO and no writing WITH.
func (s *source) prepare(ctx context.Context, statement string) ([]pgconn.FieldDescription, error) {
	if err := s.lead.exec(ctx, enterRemoteQuery); err != nil {
		return nil, err
	}
	described, err := s.lead.conn.Prepare(ctx, "", statement, nil)
	if err == nil {
		_, err = s.lead.conn.Prepare(ctx, "", "SELECT FROM ("+statement+"\n) AS remote_query", nil)
	}
	if leaveErr := s.lead.exec(ctx, leaveRemoteQuery); err == nil {
		err = leaveErr
	}
	if err != nil {
		return nil, queryError(s.config, err)
	}
	if len(described.ParamOIDs) > 0 {
		return nil, sqlerr.New(pgerrcode.UndefinedParameter, "a remote query cannot have parameters").WithHint("Write the values into its text.")
	}
	return described.Fields, nil
}

// soleQuery returns a query's text without the comments and semicolons around it.
func soleQuery(text string) (string, error) {
	const hint = "remote_query takes one SELECT, WITH, VALUES or TABLE statement."
	scanned, err := pgquery.Scan(text)
	if err != nil {
		return "", sqlerr.New(pgerrcode.SyntaxError, "%v", err).WithHint(hint)
	}
	tokens := slices.DeleteFunc(scanned.Tokens, func(token *pgquery.ScanToken) bool {
		return token.Token == pgquery.Token_SQL_COMMENT || token.Token == pgquery.Token_C_COMMENT
	})
	isSemicolon := func(token *pgquery.ScanToken) bool { return token.Token == pgquery.Token_ASCII_59 }
	end := len(text)
	for len(tokens) > 0 && isSemicolon(tokens[len(tokens)-1]) {
		end, tokens = int(tokens[len(tokens)-1].Start), tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 || slices.ContainsFunc(tokens, isSemicolon) {
		return "", sqlerr.New(pgerrcode.SyntaxError, "a remote query must be exactly one statement").WithHint(hint)
	}
	switch first := tokens[0]; first.Token {
	case pgquery.Token_SELECT, pgquery.Token_WITH, pgquery.Token_VALUES, pgquery.Token_TABLE, pgquery.Token_ASCII_40, pgquery.Token_IDENT:
		// The server words the syntax error of a misspelt keyword.
		return text[first.Start:end], nil
	case pgquery.Token_SHOW, pgquery.Token_EXPLAIN:
		return "", sqlerr.Unsupported("%s in a remote query", strings.ToUpper(text[first.Start:first.End])).WithHint(hint)
	}
	return "", sqlerr.New(pgerrcode.ReadOnlySQLTransaction, "a remote query can only read").WithHint(hint)
}
