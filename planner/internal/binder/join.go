package binder

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

var joinKinds = map[pg.JoinType]plan.JoinKind{
	pg.JoinType_JOIN_INNER: plan.InnerJoin,
	pg.JoinType_JOIN_LEFT:  plan.LeftJoin,
	pg.JoinType_JOIN_RIGHT: plan.RightJoin,
	pg.JoinType_JOIN_FULL:  plan.FullJoin,
}

func (b *Binder) join(expr *pg.JoinExpr, outer, lateral *scope) (plan.Relation, []*rangeItem, error) {
	left, leftItems, err := b.fromItem(expr.Larg, outer, lateral)
	if err != nil {
		return nil, nil, err
	}
	leftScope := lateral.nest(leftItems...)
	right, rightItems, err := b.fromItem(expr.Rarg, outer, leftScope)
	if err != nil {
		return nil, nil, err
	}
	if err := checkAliases(leftItems, rightItems); err != nil {
		return nil, nil, err
	}
	join := &plan.Join{Kind: joinKinds[expr.Jointype], Left: left, Right: right, Lateral: leftScope.uses > 0}
	if join.Lateral && (join.Kind == plan.RightJoin || join.Kind == plan.FullJoin) {
		return nil, nil, sqlerr.New(pgerrcode.InvalidColumnReference, "invalid reference to FROM-clause entry").
			WithDetail("The combining JOIN type must be INNER or LEFT for a LATERAL reference.")
	}
	sides := slices.Concat(leftItems, rightItems)
	if join.On, err = b.condition(expr.Quals, outer.nest(sides...), "JOIN conditions"); err != nil {
		return nil, nil, err
	}
	leftColumns, rightColumns := visibleColumns(leftItems), visibleColumns(rightItems)
	using := stringsOf(expr.UsingClause)
	if expr.IsNatural {
		using = slices.DeleteFunc(namesOf(leftColumns), func(name string) bool {
			return !slices.Contains(namesOf(rightColumns), name)
		})
	}
	columns, err := b.joinUsing(join, using, leftColumns, rightColumns)
	if err != nil {
		return nil, nil, err
	}
	whole := &rangeItem{columns: columns}
	if expr.Alias != nil {
		return join, []*rangeItem{whole}, whole.rename(expr.Alias)
	}
	sides = slices.DeleteFunc(sides, func(item *rangeItem) bool { return item.alias == "" })
	if alias := expr.JoinUsingAlias; alias != nil {
		sides = append(sides, &rangeItem{alias: alias.Aliasname, columns: columns[:len(using)]})
	}
	for _, item := range sides {
		item.qualifiedOnly = true
	}
	return join, append(sides, whole), nil
}

// joinUsing adds the equalities of USING to a join and returns its columns, the merged ones first.
func (b *Binder) joinUsing(join *plan.Join, names []string, left, right []namedExpr) ([]namedExpr, error) {
	var merged []namedExpr
	conditions := plan.Conjuncts(join.On)
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return nil, sqlerr.New(pgerrcode.DuplicateColumn, `column name "%s" appears more than once in USING clause`, name)
		}
		l, err := takeColumn(&left, name, "left")
		if err != nil {
			return nil, err
		}
		r, err := takeColumn(&right, name, "right")
		if err != nil {
			return nil, err
		}
		both, err := b.unify("JOIN/USING", []plan.Expr{l, r})
		if err != nil {
			return nil, err
		}
		equal, err := b.equality(l, r)
		if err != nil {
			return nil, err
		}
		value := both[0]
		switch join.Kind {
		case plan.RightJoin:
			value = both[1]
		case plan.FullJoin:
			value = &plan.Call{Func: plan.Coalesce, Args: both, Returns: value.Type()}
		}
		merged, conditions = append(merged, namedExpr{name, value}), append(conditions, equal)
	}
	join.On = plan.AllOf(conditions)
	return slices.Concat(merged, left, right), nil
}

// takeColumn removes the one column of a name from a side of a join.
func takeColumn(columns *[]namedExpr, name, side string) (plan.Expr, error) {
	named := func(column namedExpr) bool { return column.name == name }
	i := slices.IndexFunc(*columns, named)
	if i < 0 {
		return nil, sqlerr.New(pgerrcode.UndefinedColumn, `column "%s" specified in USING clause does not exist in %s table`, name, side).
			Suggest(name, namesOf(*columns))
	}
	expr := (*columns)[i].expr
	if *columns = slices.Delete(*columns, i, i+1); slices.ContainsFunc(*columns, named) {
		return nil, sqlerr.New(pgerrcode.AmbiguousColumn, `common column name "%s" appears more than once in %s table`, name, side)
	}
	return expr, nil
}
