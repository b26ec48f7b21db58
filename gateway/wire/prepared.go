package wire

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/headgatedb/headgate/internal/session"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// prepared is a statement as the client was told about it. It is planned afresh at each execution.
type prepared struct {
	sql       string
	statement *session.Statement // nil for an empty query
	session.Description
}

func (c *conn) parse(message *pgproto3.Parse) error {
	if message.Name == "" {
		delete(c.statements, "")
	} else if c.statements[message.Name] != nil {
		return sqlerr.New(pgerrcode.DuplicatePreparedStatement, `prepared statement "%s" already exists`, message.Name).
			WithHint("Close or DEALLOCATE it first.")
	}
	statement, err := c.prepare(message.Query, message.ParameterOIDs)
	if err != nil {
		return inQuery(message.Query, err)
	}
	c.statements[message.Name] = statement
	c.out.send(&pgproto3.ParseComplete{})
	return nil
}

func (c *conn) prepare(sql string, oids []uint32) (*prepared, error) {
	statements, err := c.session.Parse(sql)
	if err != nil {
		return nil, err
	}
	if len(statements) > 1 {
		return nil, sqlerr.New(pgerrcode.SyntaxError, "cannot insert multiple commands into a prepared statement").
			WithHint("Send the statements one at a time, or together as a simple query.")
	}
	declared, err := parameterTypes(oids)
	if err != nil {
		return nil, err
	}
	p := &prepared{sql: sql}
	if len(statements) == 1 {
		ctx, cancel := context.WithCancelCause(c.ctx)
		defer cancel(nil)
		defer c.watch(cancel)()
		p.statement = statements[0]
		if p.Description, err = c.session.Describe(ctx, p.statement, declared); err != nil {
			return nil, err
		}
	}
	// A client may declare parameters that the statement does not use.
	p.Params = slices.Concat(p.Params, declared[min(len(p.Params), len(declared)):])
	return p, nil
}

func parameterTypes(oids []uint32) ([]sqltype.Type, error) {
	types := make([]sqltype.Type, len(oids))
	for i, oid := range oids {
		if oid == 0 || oid == pgtype.UnknownOID {
			continue
		}
		var known bool
		if types[i], known = sqltype.FromOID(oid, -1); !known {
			return nil, sqlerr.Unsupported("the type with OID %d of parameter $%d", oid, i+1).
				WithHint("Send the parameter as text, or leave its type unspecified.")
		}
	}
	return types, nil
}

// checkResult refuses a result that the client would decode by an outdated description.
func (p *prepared) checkResult(result *session.Result) error {
	same := func(a, b sqltype.Field) bool {
		return a.Name == b.Name && a.Type.OID() == b.Type.OID() && a.Type.Modifier() == b.Type.Modifier()
	}
	if p.ReturnsRows == result.ReturnsRows && slices.EqualFunc(p.Columns, result.Columns, same) {
		return nil
	}
	return sqlerr.New(pgerrcode.FeatureNotSupported, "cached plan must not change result type").
		WithHint("A table has changed since the statement was prepared. Prepare it again.")
}

func (c *conn) findStatement(name string) (*prepared, error) {
	if statement := c.statements[name]; statement != nil {
		return statement, nil
	}
	err := sqlerr.New(pgerrcode.InvalidSQLStatementName, `prepared statement "%s" does not exist`, name)
	if name == "" {
		err = sqlerr.New(pgerrcode.InvalidSQLStatementName, "unnamed prepared statement does not exist")
	}
	return nil, err.WithHint("Prepare it on this connection first.")
}

// deallocate drops one prepared statement, or for no name every named one.
func (c *conn) deallocate(name string) error {
	if name == "" {
		maps.DeleteFunc(c.statements, func(name string, _ *prepared) bool { return name != "" })
		return nil
	}
	_, err := c.findStatement(name)
	delete(c.statements, name)
	return err
}
