package wire

import (
	"context"
	"errors"
	"io"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/session"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

type portalState uint8

const (
	portalBound portalState = iota
	portalRunning
	portalFinished
	portalAborted
)

// portal is one execution of a statement. It lasts no longer than its transaction.
type portal struct {
	*prepared
	params  []plan.Const
	formats formatCodes
	state   portalState

	// ctx spans every Execute message for the portal, as its result does.
	ctx    context.Context
	cancel context.CancelCauseFunc
	result *session.Result
	// batch holds rows read from the result. Those before nextRow are sent.
	batch   *sqltype.Batch
	nextRow int
	// emptyTag answers an Execute that comes after the last row.
	emptyTag string
}

func (c *conn) newPortal(statement *prepared, params []plan.Const, formats formatCodes) *portal {
	p := &portal{prepared: statement, params: params, formats: formats}
	p.ctx, p.cancel = context.WithCancelCause(c.ctx)
	return p
}

func (c *conn) findPortal(name string) (*portal, error) {
	if p := c.portals[name]; p != nil {
		return p, nil
	}
	return nil, sqlerr.New(pgerrcode.InvalidCursorName, `portal "%s" does not exist`, name).
		WithHint("A portal ends with its transaction. To read a result in parts, turn autocommit off.")
}

func (c *conn) start(p *portal) error {
	p.state = portalRunning
	switch p.statement.Node.(type) {
	case *ast.Commit, *ast.Rollback:
		c.closePortalsExcept(p) // their results must close before their transaction ends
	}
	result, err := c.session.Execute(p.ctx, p.statement, p.params)
	if err != nil {
		return err
	}
	p.result = result
	if result.Deallocate != nil {
		return c.deallocate(*result.Deallocate)
	}
	return nil
}

// sendRows sends the portal's rows, but no more than limit if that is positive.
func (c *conn) sendRows(p *portal, limit int64) (sent int64, suspended bool, err error) {
	if !p.result.ReturnsRows {
		return 0, false, nil
	}
	defer func() {
		if err != nil {
			p.result.Abort(err)
		}
	}()
	for limit <= 0 || sent < limit {
		if p.ctx.Err() != nil {
			return sent, false, context.Cause(p.ctx)
		}
		if p.batch == nil || p.nextRow == p.batch.Rows {
			p.nextRow = 0
			if p.batch, err = p.result.Next(); errors.Is(err, io.EOF) {
				return sent, false, nil
			} else if err != nil {
				return sent, false, err
			}
		}
		count := int64(p.batch.Rows - p.nextRow)
		if limit > 0 {
			count = min(count, limit-sent)
		}
		end := p.nextRow + int(count)
		if err := c.out.sendRows(p.batch, p.nextRow, end, p.formats, c.session.Zone()); err != nil {
			return sent, false, err
		}
		p.nextRow, sent = end, sent+count
	}
	return sent, true, nil
}

// complete finishes a portal that has no more rows, and returns its command tag.
func (p *portal) complete(sent int64) string {
	tag := p.result.Tag(sent)
	p.state, p.emptyTag = portalFinished, p.result.Tag(0)
	p.release()
	return tag
}

// abort stops a portal of a failed transaction. One that has not started may still be a ROLLBACK.
func (p *portal) abort() {
	if p.state != portalBound {
		p.state = portalAborted
		p.release()
	}
}

func (p *portal) release() {
	defer p.cancel(nil)
	if result := p.result; result != nil {
		p.result, p.batch = nil, nil
		result.Close()
	}
}

func (c *conn) closePortal(name string) {
	if p := c.portals[name]; p != nil {
		delete(c.portals, name)
		p.release()
	}
}

func (c *conn) closePortals() { c.closePortalsExcept(nil) }

func (c *conn) closePortalsExcept(kept *portal) {
	for name, p := range c.portals {
		if p != kept {
			c.closePortal(name)
		}
	}
}
