package binder

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// operatorSyntax binds an operator, or one of the constructs that the parser spells as one.
func (b *Binder) operatorSyntax(syntax *pg.A_Expr, p place) (plan.Expr, error) {
	nodes := []*pg.Node{syntax.Lexpr, syntax.Rexpr}
	if list := syntax.Rexpr.GetList(); list != nil {
		nodes = append(nodes[:1], list.Items...)
	} else if syntax.Lexpr == nil {
		nodes = nodes[1:]
	}
	args, err := b.bindAll(nodes, p)
	if err != nil {
		return nil, err
	}
	name := builtinName(syntax.Name)
	switch kind := syntax.Kind; kind {
	case pg.A_Expr_Kind_AEXPR_OP, pg.A_Expr_Kind_AEXPR_LIKE, pg.A_Expr_Kind_AEXPR_ILIKE, pg.A_Expr_Kind_AEXPR_SIMILAR:
		return b.operator(name, args...)
	case pg.A_Expr_Kind_AEXPR_OP_ANY, pg.A_Expr_Kind_AEXPR_OP_ALL:
		return b.quantified(name, args[0], args[1], kind == pg.A_Expr_Kind_AEXPR_OP_ALL)
	case pg.A_Expr_Kind_AEXPR_DISTINCT, pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		test, err := b.isDistinct(syntax, args[0], args[1])
		return negatedIf(kind == pg.A_Expr_Kind_AEXPR_NOT_DISTINCT, test), err
	case pg.A_Expr_Kind_AEXPR_NULLIF:
		return b.nullIf(args[0], args[1])
	case pg.A_Expr_Kind_AEXPR_IN:
		test, err := b.in(args[0], args[1:])
		return negatedIf(name == plan.NotEqual, test), err
	case pg.A_Expr_Kind_AEXPR_BETWEEN, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN:
		test, err := b.between(args[0], args[1], args[2])
		return negatedIf(kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN, test), err
	case pg.A_Expr_Kind_AEXPR_BETWEEN_SYM, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		test, err := b.betweenSymmetric(args[0], args[1], args[2])
		return negatedIf(kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM, test), err
	}
	return nil, sqlerr.Unsupported("the operator %s", name)
}

// isDistinct binds IS DISTINCT FROM. Against a bare NULL it needs no equality operator.
func (b *Binder) isDistinct(syntax *pg.A_Expr, left, right plan.Expr) (plan.Expr, error) {
	if syntax.Rexpr.GetAConst().GetIsnull() && left.Type().Kind != sqltype.Unknown {
		return plan.Predicate(plan.IsNotNull, left), nil
	}
	return b.compareSyntax(plan.IsDistinct, left, right)
}

// operator applies a prefix or infix operator.
func (b *Binder) operator(name string, args ...plan.Expr) (plan.Expr, error) {
	if opposites[name] != "" && len(args) == 2 {
		return b.compareSyntax(name, args[0], args[1])
	}
	if positive := negatedOperators[name]; positive != "" {
		test, err := b.callOperator(operators[positive], name, args)
		return not(test), err
	}
	return b.callOperator(operators[name], name, args)
}

var negatedOperators = map[string]string{"!~~": "~~", "!~~*": "~~*", "!~": "~", "!~*": "~*"}

// operators holds all but the comparisons, which every type has.
var operators = overloads(
	define("+(NUMBER) NUMBER", identity),
	define("-(MACHINE) MACHINE", named("negate")),
	define("-(numeric) numeric", named("negate"), keepsScale),
	define("-(interval) interval", named("negate")),
	define("+ - * /(MACHINE, MACHINE) MACHINE"),
	define("+ - * /(float4, float8) float8", inResultType),
	define("+ - * /(float8, float4) float8", inResultType),
	define("% & | #(INT, INT) INT"),
	define("+ - * %(numeric, numeric) numeric", arithmetic),
	define("/(numeric, numeric) numeric", inText),
	define("^(float8, float8) float8", named("power")),
	define("^(numeric, numeric) numeric", named("power"), inText),

	define("+ -(date, int4) date"),
	define("+(int4, date) date", commuted),
	define("-(date, date) int4"),
	define("+ -(date, interval) timestamp", firstAsResult),
	define("+(interval, date) timestamp", commuted, firstAsResult),
	define("+(date, time) timestamp"),
	define("+(time, date) timestamp", commuted),
	define("+ -(CLOCK, interval) CLOCK"),
	define("+(interval, CLOCK) CLOCK", commuted),
	define("-(CLOCK, CLOCK) interval"),
	define("+ -(interval, interval) interval"),
	define("* /(interval, float8) interval"),
	define("*(float8, interval) interval", commuted),

	define("||(text, text) text"),
	define("||(scalar, text) text", inResultType),
	define("||(text, scalar) text", inResultType),
	define("||(bytea, bytea) bytea"),
	define("||(jsonb, jsonb) jsonb", unsupported),
	define("||(T[], T[]) T[]", named("array_cat")),
	define("||(T[], T) T[]", named("array_append")),
	define("||(T, T[]) T[]", named("array_prepend")),
	define("~~(STRING, text) bool", named(plan.Like)),
	define("~~*(STRING, text) bool", named("ilike")),
	define("~ ~*(STRING, text) bool"),

	define("->(JSON, text) JSON"),
	define("->(JSON, int4) JSON"),
	define("->>(JSON, text) text"),
	define("->>(JSON, int4) text"),
)
