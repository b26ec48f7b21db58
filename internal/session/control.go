package session

import (
	"context"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/execute"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// controlsSession reports whether a statement concerns only the session, and so needs no plan.
func controlsSession(node ast.Node) bool {
	switch node.(type) {
	case *ast.Begin, *ast.Commit, *ast.Rollback, *ast.Set, *ast.Show, *ast.Deallocate:
		return true
	}
	return false
}

func (s *Session) control(ctx context.Context, node ast.Node) (*Result, error) {
	result := &Result{node: node}
	switch n := node.(type) {
	case *ast.Begin:
		if s.txn.explicit {
			s.notify(sqlerr.Warningf(pgerrcode.ActiveSQLTransaction, "there is already a transaction in progress"))
		}
		s.txn.explicit, s.txn.readOnly = true, s.txn.readOnly || n.ReadOnly
	case *ast.Commit:
		s.warnOutsideBlock("there is no transaction in progress")
		if s.txn.failed {
			result.node = &ast.Rollback{}
		}
		return result, s.end(ctx)
	case *ast.Rollback:
		s.warnOutsideBlock("there is no transaction in progress")
		s.abort()
		return result, s.end(ctx)
	case *ast.Set:
		return result, s.set(n)
	case *ast.Show:
		columns, rows, err := s.show(n)
		if err != nil {
			return nil, err
		}
		listed, err := execute.ListRows(columns, rows)
		result.Columns, result.ReturnsRows, result.Result = columns, true, listed
		return result, err
	case *ast.Deallocate:
		result.Deallocate = &n.Name
	}
	return result, nil
}

func (s *Session) warnOutsideBlock(message string) {
	if !s.txn.explicit {
		s.notify(sqlerr.Warningf(pgerrcode.NoActiveSQLTransaction, "%s", message))
	}
}

func (s *Session) set(set *ast.Set) error {
	if set.Name == "" {
		s.settings.ResetAll()
		return nil
	}
	if set.Local {
		s.warnOutsideBlock("SET LOCAL can only be used in transaction blocks")
	}
	return s.settings.Set(set.Name, set.Values, set.Local)
}

func (s *Session) show(show *ast.Show) ([]sqltype.Field, [][]sqltype.Value, error) {
	text := sqltype.Of(sqltype.Text)
	if show.Name == "all" {
		return []sqltype.Field{{Name: "name", Type: text}, {Name: "setting", Type: text}}, s.settings.All(), nil
	}
	name, value, err := s.settings.Show(show.Name)
	return []sqltype.Field{{Name: name, Type: text}}, [][]sqltype.Value{{value}}, err
}
