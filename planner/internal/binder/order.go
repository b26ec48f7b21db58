package binder

import (
	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

func (b *Binder) orderBy(nodes []*pg.Node, result *plan.Select, p place) ([]plan.SortKey, error) {
	return sortKeys(nodes, func(node *pg.Node) (plan.Expr, error) { return b.outputOrExpr(node, result, p, "ORDER BY") })
}

// sortKeys binds the items of an ORDER BY. NULL sorts as the greatest value unless one says otherwise.
func sortKeys(nodes []*pg.Node, bind func(*pg.Node) (plan.Expr, error)) ([]plan.SortKey, error) {
	return mapAll(nodes, func(node *pg.Node) (key plan.SortKey, err error) {
		item := node.GetSortBy()
		if key.Expr, err = bind(item.Node); err != nil {
			return key, err
		}
		operator := builtinName(item.UseOp)
		if operator != "" && operator != plan.Less && operator != plan.Greater {
			return key, sqlerr.Unsupported("ORDER BY ... USING %s", operator).At(item.Location)
		}
		key.Descending = item.SortbyDir == pg.SortByDir_SORTBY_DESC || operator == plan.Greater
		key.NullsFirst = key.Descending
		if item.SortbyNulls != pg.SortByNulls_SORTBY_NULLS_DEFAULT {
			key.NullsFirst = item.SortbyNulls == pg.SortByNulls_SORTBY_NULLS_FIRST
		}
		return key, positioned(checkOrdering(key.Expr.Type()), locationOf(item.Node))
	})
}

// outputOrExpr binds an item that may name an output, by its name or by its position.
func (b *Binder) outputOrExpr(node *pg.Node, result *plan.Select, p place, clause string) (plan.Expr, error) {
	output, err := namedOutput(node, result, clause)
	if err != nil {
		return nil, err
	}
	if output == nil {
		return b.bindTyped(node, p)
	}
	err = b.typeOutput(output)
	return output.Expr, err
}

func namedOutput(node *pg.Node, result *plan.Select, clause string) (*plan.Projection, error) {
	if literal := node.GetAConst(); literal != nil {
		if literal.GetIval() == nil {
			return nil, errorAt(literal.Location, pgerrcode.SyntaxError, "non-integer constant in %s", clause)
		}
		position := int(literal.GetIval().Ival)
		if position < 1 || position > len(result.Outputs) {
			return nil, errorAt(literal.Location, pgerrcode.InvalidColumnReference, "%s position %d is not in select list", clause, position)
		}
		return &result.Outputs[position-1], nil
	}
	name := bareNameOf(node)
	var found *plan.Projection
	for i, output := range result.Outputs {
		if name == "" || output.Column.Name != name {
			continue
		}
		if found != nil && !plan.Same(found.Expr, output.Expr) {
			return nil, errorAt(locationOf(node), pgerrcode.AmbiguousColumn, `%s "%s" is ambiguous`, clause, name)
		}
		found = &result.Outputs[i]
	}
	return found, nil
}

// bareNameOf returns the name that a node consists of, or "".
func bareNameOf(node *pg.Node) string {
	if fields := node.GetColumnRef().GetFields(); len(fields) == 1 {
		return lastName(fields)
	}
	return ""
}
