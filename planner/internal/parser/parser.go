// Package parser turns a query string into statements. Queries and table definitions are parsed by
// PostgreSQL's grammar; statements that take Headgate's own kinds of object are read from its
// scanner's tokens. Every offset is in bytes from the start of the query string.
package parser

import (
	"slices"
	"strconv"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

// maxParams is the most parameters that the wire protocol can bind.
const maxParams = 65535

// Parse returns the statements of sql, or the first error in it. No error quotes a string literal,
// or anything else that could be a credential.
func Parse(sql string) ([]*ast.Statement, error) {
	tokens, err := scan(sql)
	if err != nil {
		return nil, err
	}
	src := &source{sql: sql, quotableBefore: int32(len(sql))}
	var statements []*ast.Statement
	for len(tokens) > 0 {
		length := slices.IndexFunc(tokens, func(t token) bool { return t.word == ";" })
		if length < 0 {
			length = len(tokens) - 1
		}
		if length > 0 {
			c := &cursor{source: src, tokens: tokens[:length], end: tokens[length]}
			statement := c.statement()
			if c.err != nil {
				return nil, c.err
			}
			statements = append(statements, statement)
		}
		tokens = tokens[length+1:]
	}
	return statements, nil
}

func (c *cursor) statement() *ast.Statement {
	c.guardCredentials()
	if c.err = checkNesting(c.tokens); c.err != nil {
		return nil
	}
	node := c.node()
	if !c.done() {
		c.unexpected()
	}
	return &ast.Statement{Node: node, Redacted: c.redacted(), Params: c.highestParam()}
}

// node reads the statement that starts at the cursor.
func (c *cursor) node() ast.Node {
	switch c.peek().word {
	case "select", "values", "table", "with", "(", "insert", "update", "delete", "merge":
		return c.query()
	case "begin", "start", "commit", "end", "rollback", "abort", "set", "reset", "deallocate", "truncate":
		return c.utility()
	case "create":
		return c.create()
	case "alter":
		return c.alter()
	case "drop":
		return c.drop()
	case "comment":
		return c.comment()
	case "grant", "revoke":
		return c.grant()
	case "reassign":
		return c.reassign()
	case "validate":
		return c.validate()
	case "describe", "desc":
		return c.describe()
	case "show":
		return c.show()
	case "explain":
		return c.explain()
	}
	c.unknownStatement()
	return nil
}

func (c *cursor) highestParam() int {
	highest := 0
	for _, t := range c.tokens {
		if t.kind != pg.Token_PARAM {
			continue
		}
		number, err := strconv.Atoi(c.text(t)[1:])
		if err != nil || number > maxParams {
			c.fail(sqlerr.New(pgerrcode.UndefinedParameter, "parameter number is too large").
				WithHint("A statement takes at most %d parameters.", maxParams).At(t.start))
		}
		highest = max(highest, number)
	}
	return highest
}
