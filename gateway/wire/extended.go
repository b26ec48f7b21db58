package wire

import (
	"bytes"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// formatCodes says which values are binary. None means all text, and one applies to all.
type formatCodes []int16

func (f formatCodes) of(index int) int16 {
	switch len(f) {
	case 0:
		return pgproto3.TextFormat
	case 1:
		return f[0]
	}
	return f[index]
}

func (f formatCodes) check(values int, role, valueNoun string) error {
	if len(f) > 1 && len(f) != values {
		return protocolViolation("bind message has %d %s formats but %d %s", len(f), role, values, valueNoun)
	}
	for _, code := range f {
		if code != pgproto3.TextFormat && code != pgproto3.BinaryFormat {
			return sqlerr.New(pgerrcode.InvalidParameterValue, "unsupported format code: %d", code).
				WithHint("The formats are 0 for text and 1 for binary.")
		}
	}
	return nil
}

func (c *conn) bind(message *pgproto3.Bind) error {
	statement, err := c.findStatement(message.PreparedStatement)
	if err != nil {
		return err
	}
	name := message.DestinationPortal
	if name != "" && c.portals[name] != nil {
		return sqlerr.New(pgerrcode.DuplicateCursor, `cursor "%s" already exists`, name).WithHint("Close the portal first.")
	}
	params, err := c.bindParameters(statement, message)
	if err != nil {
		return err
	}
	formats := formatCodes(message.ResultFormatCodes)
	if statement.ReturnsRows {
		if err := formats.check(len(statement.Columns), "result", "columns"); err != nil {
			return err
		}
	}
	c.closePortal(name)
	c.portals[name] = c.newPortal(statement, params, formats)
	c.out.send(&pgproto3.BindComplete{})
	return nil
}

func (c *conn) bindParameters(statement *prepared, message *pgproto3.Bind) ([]plan.Const, error) {
	formats := formatCodes(message.ParameterFormatCodes)
	if err := formats.check(len(message.Parameters), "parameter", "parameters"); err != nil {
		return nil, err
	}
	if len(message.Parameters) != len(statement.Params) {
		return nil, protocolViolation(`bind message supplies %d parameters, but prepared statement "%s" requires %d`,
			len(message.Parameters), message.PreparedStatement, len(statement.Params))
	}
	params := make([]plan.Const, len(statement.Params))
	for i, t := range statement.Params {
		value, err := c.decodeParameter(t, formats.of(i), message.Parameters[i])
		if err != nil {
			failure := sqlerr.From(err)
			if failure.Detail == "" {
				failure = failure.WithDetail("The value is that of parameter $%d.", i+1)
			}
			return nil, failure
		}
		params[i] = plan.Const{Value: value, Of: t}
	}
	return params, nil
}

func (c *conn) decodeParameter(t sqltype.Type, format int16, data []byte) (value sqltype.Value, err error) {
	if t.Kind == sqltype.Unknown {
		t = sqltype.Of(sqltype.Text)
	}
	switch {
	case data == nil: // NULL
	case format == pgproto3.BinaryFormat:
		value, err = sqltype.ParseBinary(t, data)
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		err = sqlerr.New(pgerrcode.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8"`).
			WithHint("Text must be UTF-8 without zero bytes. Use bytea for other data.")
	default:
		value, err = sqltype.ParseText(t, string(data), c.session.Zone())
	}
	return value, err
}

func (c *conn) describe(message *pgproto3.Describe) error {
	switch message.ObjectType {
	case 'S':
		statement, err := c.findStatement(message.Name)
		if err != nil {
			return err
		}
		oids := make([]uint32, len(statement.Params))
		for i, t := range statement.Params {
			oids[i] = t.OID()
		}
		c.out.send(&pgproto3.ParameterDescription{ParameterOIDs: oids})
		c.describeRows(statement, nil)
	case 'P':
		p, err := c.findPortal(message.Name)
		if err != nil {
			return err
		}
		c.describeRows(p.prepared, p.formats)
	default:
		return protocolViolation("invalid DESCRIBE message subtype %d", message.ObjectType)
	}
	return nil
}

func (c *conn) describeRows(statement *prepared, formats formatCodes) {
	if statement.ReturnsRows {
		c.out.send(rowDescription(statement.Columns, formats))
	} else {
		c.out.send(&pgproto3.NoData{})
	}
}

func (c *conn) execute(message *pgproto3.Execute) error {
	p, err := c.findPortal(message.Portal)
	if err != nil {
		return err
	}
	switch {
	case p.statement == nil:
		c.out.send(&pgproto3.EmptyQueryResponse{})
	case p.state == portalAborted:
		return sqlerr.New(pgerrcode.InFailedSQLTransaction,
			"current transaction is aborted, commands ignored until end of transaction block").WithHint("Run ROLLBACK.")
	case p.state == portalFinished && !p.ReturnsRows:
		return sqlerr.New(pgerrcode.ObjectNotInPrerequisiteState, `portal "%s" cannot be run`, message.Portal).
			WithHint("It has run already. Bind the statement again.")
	case p.state == portalFinished:
		c.out.send(&pgproto3.CommandComplete{CommandTag: []byte(p.emptyTag)})
	default:
		return inQuery(p.sql, c.advance(p, int64(int32(message.MaxRows))))
	}
	return nil
}

// advance starts or resumes a portal, for up to limit rows if that is positive.
func (c *conn) advance(p *portal, limit int64) error {
	defer c.watch(p.cancel)()
	if p.state == portalBound {
		if err := c.start(p); err != nil {
			return err
		}
		if err := p.checkResult(p.result); err != nil {
			return err
		}
	}
	sent, suspended, err := c.sendRows(p, limit)
	switch {
	case err != nil:
		return err
	case suspended:
		c.out.send(&pgproto3.PortalSuspended{})
	default:
		c.out.send(&pgproto3.CommandComplete{CommandTag: []byte(p.complete(sent))})
	}
	return nil
}

func (c *conn) close(message *pgproto3.Close) error {
	switch message.ObjectType {
	case 'S':
		delete(c.statements, message.Name)
	case 'P':
		c.closePortal(message.Name)
	default:
		return protocolViolation("invalid CLOSE message subtype %d", message.ObjectType)
	}
	c.out.send(&pgproto3.CloseComplete{})
	return nil
}
