package binder

import (
	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

// insideAggregate is the clause of an aggregate's own arguments.
const insideAggregate = "the arguments of an aggregate"

func (p place) refuseAggregate(window bool) error {
	switch {
	case p.clause == insideAggregate && window:
		return sqlerr.New(pgerrcode.GroupingError, "aggregate function calls cannot contain window function calls")
	case p.clause == insideAggregate:
		return sqlerr.New(pgerrcode.GroupingError, "aggregate function calls cannot be nested")
	case window:
		return sqlerr.New(pgerrcode.WindowingError, "window functions are not allowed in %s", p.clause)
	}
	return sqlerr.New(pgerrcode.GroupingError, "aggregate functions are not allowed in %s", p.clause)
}

// aggregateCall binds a call of an aggregate or a window function.
func (b *Binder) aggregateCall(call *pg.FuncCall, name string, p place) (plan.Expr, error) {
	if err := checkAggregateSyntax(call, name); err != nil {
		return nil, err
	}
	if p.scope == nil {
		p.scope = &scope{}
	}
	inner, table := place{scope: p.scope, clause: insideAggregate}, aggregates
	if call.Over != nil {
		inner.clause, inner.level, inner.aggregates = "the arguments of a window function", p.level, p.aggregates
	}
	if windowFunctions[name] != nil {
		table = windowFunctions
	}
	own, outer := p.scope.uses, p.scope.outerUses()
	aggregate, err := b.aggregateOperands(call, table, inner)
	if err != nil {
		return nil, err
	}
	if call.Over != nil {
		if !p.windows {
			return nil, p.refuseAggregate(true)
		}
		p.level.windowed = true
		aggregate.Over, err = b.over(call.Over, p)
		return aggregate, err
	}
	if p.scope.uses == own && p.scope.outerUses() > outer {
		return nil, sqlerr.Unsupported("an aggregate of an outer query's columns").WithHint("Compute it in a subquery in FROM.")
	}
	if !p.aggregates {
		return nil, p.refuseAggregate(false)
	}
	p.level.aggregated = true
	return aggregate, nil
}

func checkAggregateSyntax(call *pg.FuncCall, name string) error {
	switch windowOnly := windowFunctions[name] != nil; {
	case windowOnly && call.Over == nil:
		return sqlerr.New(pgerrcode.WrongObjectType, "window function %s requires an OVER clause", name)
	case name == "count" && len(call.Args) == 0 && !call.AggStar:
		return sqlerr.New(pgerrcode.WrongObjectType, "count(*) must be used to call a parameterless aggregate function")
	case call.Over != nil && (call.AggDistinct || len(call.AggOrder) > 0):
		return sqlerr.Unsupported("DISTINCT or ORDER BY in the arguments of a window function")
	case windowOnly && call.AggFilter != nil:
		return sqlerr.Unsupported("FILTER on a window function that is not an aggregate")
	}
	return nil
}

func (b *Binder) aggregateOperands(call *pg.FuncCall, table overloadTable, p place) (*plan.Aggregate, error) {
	args, err := b.bindAll(call.Args, p)
	if err != nil {
		return nil, err
	}
	value, err := b.callFunction(table, builtinName(call.Funcname), args)
	if err != nil {
		return nil, err
	}
	resolved := value.(*plan.Call)
	aggregate := &plan.Aggregate{Func: resolved.Func, Args: resolved.Args, Distinct: call.AggDistinct, Returns: resolved.Returns}
	if aggregate.OrderBy, err = sortKeys(call.AggOrder, func(node *pg.Node) (plan.Expr, error) { return b.bindTyped(node, p) }); err != nil {
		return nil, err
	}
	p.clause = "FILTER"
	if aggregate.Filter, err = b.bindCondition(call.AggFilter, p, p.clause); err != nil {
		return nil, err
	}
	switch {
	case aggregate.Func == "min" || aggregate.Func == "max":
		return aggregate, checkOrdering(aggregate.Returns)
	case aggregate.Distinct:
		return aggregate, checkDistinctAggregate(aggregate, args)
	}
	return aggregate, nil
}

// checkDistinctAggregate makes each sort key the argument that it repeats. Written holds the arguments before their casts.
func checkDistinctAggregate(aggregate *plan.Aggregate, written []plan.Expr) error {
	for i, key := range aggregate.OrderBy {
		if !plan.Same(key.Expr, written[0]) {
			return sqlerr.New(pgerrcode.InvalidColumnReference, "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list")
		}
		aggregate.OrderBy[i].Expr = aggregate.Args[0]
	}
	return checkEquality(aggregate.Args[0].Type())
}

// positiveCount checks the last argument of ntile and nth_value.
func positiveCount(_ *Binder, call *plan.Call) (plan.Expr, error) {
	count := call.Args[len(call.Args)-1]
	if !allConstant([]plan.Expr{count}) {
		return nil, sqlerr.Unsupported("%s() with a computed count", call.Func)
	}
	if n, ok := constantOf[int64](count); ok && n < 1 {
		code := pgerrcode.InvalidArgumentForNthValueFunction
		if call.Func == "ntile" {
			code = pgerrcode.InvalidArgumentForNtileFunction
		}
		return nil, sqlerr.New(code, "argument of %s must be greater than zero", call.Func)
	}
	return call, nil
}
