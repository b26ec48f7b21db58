package binder

import (
	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func (b *Binder) subLink(link *pg.SubLink, p place) (plan.Expr, error) {
	query, err := b.query(link.Subselect.GetSelectStmt(), p.scope)
	if err != nil {
		return nil, err
	}
	switch link.SubLinkType {
	case pg.SubLinkType_EXISTS_SUBLINK:
		return &plan.Subquery{Kind: plan.ExistsSubquery, Query: query, Returns: sqltype.Of(sqltype.Bool)}, nil
	case pg.SubLinkType_ANY_SUBLINK, pg.SubLinkType_ALL_SUBLINK:
		return b.quantifiedSubquery(link, query, p)
	case pg.SubLinkType_EXPR_SUBLINK:
		if len(query.Columns()) != 1 {
			return nil, sqlerr.New(pgerrcode.SyntaxError, "subquery must return only one column")
		}
		return &plan.Subquery{Kind: plan.ScalarSubquery, Query: query, Returns: query.Columns()[0].Of}, nil
	}
	return nil, sqlerr.Unsupported("ARRAY (subquery)").WithHint("Use (SELECT array_agg(... ORDER BY ...) FROM ...).")
}

func (b *Binder) quantifiedSubquery(link *pg.SubLink, query plan.Relation, p place) (plan.Expr, error) {
	op, all := plan.Equal, link.SubLinkType == pg.SubLinkType_ALL_SUBLINK
	if len(link.OperName) > 0 {
		op = builtinName(link.OperName)
	}
	if opposites[op] == "" {
		return nil, sqlerr.Unsupported("%s with ANY or ALL of a subquery", op)
	}
	value, err := b.bind(link.Testexpr, p)
	if err != nil {
		return nil, err
	}
	test := &plan.Subquery{Kind: plan.AnySubquery, Left: []plan.Expr{value}, Op: op, Returns: sqltype.Of(sqltype.Bool)}
	if all {
		test.Op = opposites[op]
	}
	if row, ok := asRow(value); ok && link.Testexpr.GetRowExpr() != nil {
		test.Left = b.untypedFields(row)
	}
	switch columns := len(query.Columns()); {
	case columns > len(test.Left):
		return nil, sqlerr.New(pgerrcode.SyntaxError, "subquery has too many columns")
	case columns < len(test.Left):
		return nil, sqlerr.New(pgerrcode.SyntaxError, "subquery has too few columns")
	case columns > 1 && test.Op != plan.Equal:
		return nil, sqlerr.Unsupported("comparing a row with a subquery other than by IN or NOT IN")
	}
	test.Query, err = b.mapOutputs(query, func(i int, column plan.Expr) (plan.Expr, error) {
		t, err := comparisonType(op, test.Left[i].Type(), column.Type())
		if err != nil {
			return nil, err
		}
		if test.Left[i], err = b.coerce(test.Left[i], t); err != nil {
			return nil, err
		}
		return b.coerce(column, t)
	})
	return negatedIf(all, test), err
}
