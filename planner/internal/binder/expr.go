package binder

import (
	"math"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// place is where an expression stands: what it can see, and what it may contain.
type place struct {
	scope *scope
	// clause names the place in errors, as in "aggregate functions are not allowed in WHERE".
	clause string
	// level is set wherever aggregates, window functions or set-returning functions are allowed.
	level                     *queryLevel
	aggregates, windows, sets bool
}

// expr binds an expression in a clause that allows no aggregates. Its type may be Unknown.
func (b *Binder) expr(node *pg.Node, s *scope, clause string) (plan.Expr, error) {
	return b.bind(node, place{scope: s, clause: clause})
}

// condition binds a boolean in a clause that allows no aggregates. A nil node gives nil.
func (b *Binder) condition(node *pg.Node, s *scope, clause string) (plan.Expr, error) {
	return b.bindCondition(node, place{scope: s, clause: clause}, strings.Replace(clause, "JOIN conditions", "JOIN/ON", 1))
}

func (b *Binder) bindCondition(node *pg.Node, p place, construct string) (plan.Expr, error) {
	if node == nil {
		return nil, nil
	}
	expr, err := b.bind(node, p)
	if err != nil {
		return nil, err
	}
	if expr, err = b.argument(expr, sqltype.Bool, construct); err != nil {
		return nil, positioned(err, locationOf(node))
	}
	return expr, nil
}

func (b *Binder) bindAll(nodes []*pg.Node, p place) ([]plan.Expr, error) {
	return mapAll(nodes, func(node *pg.Node) (plan.Expr, error) { return b.bind(node, p) })
}

// bindTyped binds an expression that becomes text if nothing types it.
func (b *Binder) bindTyped(node *pg.Node, p place) (plan.Expr, error) {
	expr, err := b.bind(node, p)
	if err != nil {
		return nil, err
	}
	return b.typed(expr)
}

func (b *Binder) bind(node *pg.Node, p place) (plan.Expr, error) {
	defer b.ascend()
	if err := b.descend(); err != nil {
		return nil, err
	}
	if err := b.countOperation(node, p); err != nil {
		return nil, err
	}
	expr, err := b.bindNode(node, p)
	if err != nil {
		return nil, positioned(err, locationOf(node))
	}
	return expr, nil
}

func (b *Binder) bindNode(node *pg.Node, p place) (plan.Expr, error) {
	switch n := node.GetNode().(type) {
	case *pg.Node_AConst:
		return b.literal(n.AConst)
	case *pg.Node_ParamRef:
		return b.param(n.ParamRef)
	case *pg.Node_ColumnRef:
		return b.columnRef(n.ColumnRef, p.scope)
	case *pg.Node_TypeCast:
		return b.typeCast(n.TypeCast, p)
	case *pg.Node_AExpr:
		expr, err := b.operatorSyntax(n.AExpr, p)
		return expr, positioned(err, n.AExpr.Location)
	case *pg.Node_BoolExpr:
		return b.boolean(n.BoolExpr, p)
	case *pg.Node_NullTest:
		return b.nullTest(n.NullTest, p)
	case *pg.Node_BooleanTest:
		return b.booleanTest(n.BooleanTest, p)
	case *pg.Node_CaseExpr:
		return b.caseExpr(n.CaseExpr, p)
	case *pg.Node_CoalesceExpr:
		return b.choice(plan.Coalesce, n.CoalesceExpr.Args, p)
	case *pg.Node_MinMaxExpr:
		return b.choice(extremeName(n.MinMaxExpr), n.MinMaxExpr.Args, p)
	case *pg.Node_FuncCall:
		return b.funcCall(n.FuncCall, p)
	case *pg.Node_SqlvalueFunction:
		return b.keywordFunction(n.SqlvalueFunction)
	case *pg.Node_SubLink:
		return b.subLink(n.SubLink, p)
	case *pg.Node_AArrayExpr:
		return b.arrayExpr(n.AArrayExpr, nil, p)
	case *pg.Node_RowExpr:
		return b.rowExpr(n.RowExpr, p)
	case *pg.Node_AIndirection:
		return b.indirection(n.AIndirection.Arg, n.AIndirection.Indirection, p)
	case *pg.Node_CollateClause:
		return b.collate(n.CollateClause, p)
	case *pg.Node_MergeSupportFunc:
		return nil, sqlerr.New(pgerrcode.SyntaxError, "MERGE_ACTION() can only be used in the RETURNING list of a MERGE command")
	case *pg.Node_SetToDefault:
		return nil, sqlerr.New(pgerrcode.SyntaxError, "DEFAULT is not allowed in this context")
	}
	return nil, sqlerr.Unsupported("%s", featureOf(node))
}

func (b *Binder) literal(literal *pg.A_Const) (plan.Expr, error) {
	untyped := &plan.Const{}
	switch value := literal.Val.(type) {
	case *pg.A_Const_Ival:
		return constant(sqltype.Int4, int64(value.Ival.Ival)), nil
	case *pg.A_Const_Boolval:
		return constant(sqltype.Bool, value.Boolval.Boolval), nil
	case *pg.A_Const_Fval:
		return b.number(value.Fval.Fval)
	case *pg.A_Const_Bsval:
		return nil, sqlerr.Unsupported("a bit string")
	case *pg.A_Const_Sval:
		untyped.Value = value.Sval.Sval
	}
	b.untyped[untyped] = untypedSource{at: literal.Location}
	return untyped, nil
}

// number types a numeric literal that the scanner did not take for an integer.
func (b *Binder) number(text string) (plan.Expr, error) {
	value, err := sqltype.ParseText(sqltype.Of(sqltype.Numeric), text, b.env.Zone)
	if err != nil {
		return nil, err
	}
	if integral := !strings.ContainsAny(text, ".eE") || strings.ContainsAny(text, "xX"); integral {
		if n, err := strconv.ParseInt(value.(string), 10, 64); err == nil {
			if n >= math.MinInt32 && n <= math.MaxInt32 {
				return constant(sqltype.Int4, n), nil
			}
			return constant(sqltype.Int8, n), nil
		}
	}
	return tighten(constant(sqltype.Numeric, value)), nil
}

func (b *Binder) collate(clause *pg.CollateClause, p place) (plan.Expr, error) {
	expr, err := b.bindTyped(clause.Arg, p)
	if err != nil {
		return nil, err
	}
	if !expr.Type().IsString() {
		return nil, sqlerr.New(pgerrcode.DatatypeMismatch, "collations are not supported by type %s", expr.Type())
	}
	switch name := builtinName(clause.Collname); name {
	case "C", "POSIX", "default", "ucs_basic", "pg_c_utf8":
		return expr, nil
	default:
		return nil, sqlerr.Unsupported(`collation "%s"`, name).WithHint(`Text sorts as in collation "C".`)
	}
}

func constant(kind sqltype.Kind, value sqltype.Value) *plan.Const {
	return &plan.Const{Value: value, Of: sqltype.Of(kind)}
}

// constantOf returns the value of a constant that is not NULL.
func constantOf[T any](expr plan.Expr) (value T, ok bool) {
	if c, isConstant := expr.(*plan.Const); isConstant {
		value, ok = c.Value.(T)
	}
	return value, ok
}

func isNull(expr plan.Expr) bool {
	c, ok := expr.(*plan.Const)
	return ok && c.Value == nil
}

// share lets build use a value several times, though it is computed once.
func (b *Binder) share(value plan.Expr, build func(plan.Expr) (plan.Expr, error)) (plan.Expr, error) {
	if isSimple(value) {
		return build(value)
	}
	name := b.newColumn("", value.Type())
	body, err := build(name)
	return &plan.Let{Name: name, Value: value, Body: body}, err
}

// isSimple reports whether an expression may be repeated: it is cheap, and gives the same value each time.
func isSimple(expr plan.Expr) bool {
	const maxNodes = 4
	nodes := 0
	plan.WalkExpr(expr, func(part plan.Expr) bool {
		nodes++
		switch e := part.(type) {
		case *plan.Subquery, *plan.Let:
			nodes += maxNodes
		case *plan.Call:
			if e.Volatile() {
				nodes += maxNodes
			}
		}
		return nodes <= maxNodes
	})
	return nodes <= maxNodes
}
