package wire

import (
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/headgatedb/headgate/internal/session"
)

// query runs a simple query. Its statements share one implicit transaction.
func (c *conn) query(message *pgproto3.Query) error {
	delete(c.statements, "")
	c.closePortal("")
	statements, err := c.session.Parse(message.String)
	if err != nil {
		return inQuery(message.String, err)
	}
	if len(statements) == 0 {
		c.out.send(&pgproto3.EmptyQueryResponse{})
	}
	for i, statement := range statements {
		tag, err := c.runSimple(statement)
		if err == nil && i == len(statements)-1 {
			err = c.sync() // first, so that a failed commit is reported in place of success
		}
		if err != nil {
			return inQuery(message.String, err)
		}
		c.out.send(&pgproto3.CommandComplete{CommandTag: []byte(tag)})
	}
	return nil
}

func (c *conn) runSimple(statement *session.Statement) (tag string, err error) {
	p := c.newPortal(&prepared{statement: statement}, nil, nil)
	defer p.release()
	defer c.watch(p.cancel)()
	if err := c.start(p); err != nil {
		return "", err
	}
	if p.result.ReturnsRows {
		c.out.send(rowDescription(p.result.Columns, nil))
	}
	sent, _, err := c.sendRows(p, 0)
	if err != nil {
		return "", err
	}
	return p.complete(sent), nil
}
