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
		if s.txn.explicit = true; n.Mode != nil {
			return result, s.set(n.Mode)
		}
	case *ast.Commit:
		s.warnOutsideBlock()
		if s.txn.failed {
			result.node = &ast.Rollback{}
		}
		return result, s.end(ctx)
	case *ast.Rollback:
		s.warnOutsideBlock()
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

func (s *Session) warnOutsideBlock() {
	if !s.txn.explicit {
		s.notify(sqlerr.Warningf(pgerrcode.NoActiveSQLTransaction, "there is no transaction in progress"))
	}
}

func (s *Session) set(set *ast.Set) error {
	if set.Name == "" {
		s.settings.ResetAll()
		return nil
	}
	if set.Local && !s.txn.explicit && !s.severalStatements {
		s.notify(sqlerr.Warningf(pgerrcode.NoActiveSQLTransaction, "SET LOCAL and SET TRANSACTION can only be used in transaction blocks"))
	}
	wasReadOnly := s.settings.ReadOnly()
	if err := s.settings.Set(set.Name, set.Values, set.Local); err != nil {
		return err
	}
	if wasReadOnly && !s.settings.ReadOnly() && s.txn.view != nil {
		return sqlerr.New(pgerrcode.ActiveSQLTransaction, "transaction read-write mode must be set before any query").
			WithHint("Run SET TRANSACTION right after BEGIN.")
	}
	return nil
}

func (s *Session) show(show *ast.Show) ([]sqltype.Field, [][]sqltype.Value, error) {
	text := sqltype.Of(sqltype.Text)
	if show.Name == "all" {
		return []sqltype.Field{{Name: "name", Type: text}, {Name: "setting", Type: text}}, s.settings.All(), nil
	}
	name, value, err := s.settings.Show(show.Name)
	return []sqltype.Field{{Name: name, Type: text}}, [][]sqltype.Value{{value}}, err
}
