package binder

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func not(condition plan.Expr) plan.Expr { return plan.Predicate(plan.Not, condition) }

// connect joins one or more conditions with plan.And or plan.Or.
func connect(connective string, conditions []plan.Expr) plan.Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return plan.Predicate(connective, conditions...)
}

func (b *Binder) boolean(expr *pg.BoolExpr, p place) (plan.Expr, error) {
	keyword := strings.TrimSuffix(expr.Boolop.String(), "_EXPR")
	args, err := mapAll(expr.Args, func(node *pg.Node) (plan.Expr, error) { return b.bindCondition(node, p, keyword) })
	return plan.Predicate(strings.ToLower(keyword), args...), err
}

// nullTest binds IS [NOT] NULL, which for a row asks about every field.
func (b *Binder) nullTest(test *pg.NullTest, p place) (plan.Expr, error) {
	name := plan.IsNull
	if test.Nulltesttype == pg.NullTestType_IS_NOT_NULL {
		name = plan.IsNotNull
	}
	arg, err := b.bind(test.Arg, p)
	if err != nil {
		return nil, err
	}
	switch arg.Type().Kind {
	case sqltype.Unknown:
		// The test gives a parameter no type; a later use may.
		return constant(sqltype.Bool, isNull(arg) == (name == plan.IsNull)), nil
	case sqltype.Struct:
		return b.share(arg, func(row plan.Expr) (plan.Expr, error) {
			var tests []plan.Expr
			for _, field := range fieldsOf(row) {
				tests = append(tests, plan.Predicate(name, field.expr))
			}
			return connect(plan.And, tests), nil
		})
	}
	return plan.Predicate(name, arg), nil
}

func (b *Binder) booleanTest(test *pg.BooleanTest, p place) (plan.Expr, error) {
	words := strings.ReplaceAll(test.Booltesttype.String(), "_", " ")
	arg, err := b.bindCondition(test.Arg, p, words)
	if err != nil {
		return nil, err
	}
	differs := plan.Predicate(plan.IsNotNull, arg)
	if !strings.HasSuffix(words, "UNKNOWN") {
		differs = plan.Predicate(plan.IsDistinct, arg, constant(sqltype.Bool, strings.HasSuffix(words, "TRUE")))
	}
	if strings.HasPrefix(words, "IS NOT") {
		return differs, nil
	}
	return not(differs), nil
}

func (b *Binder) caseExpr(syntax *pg.CaseExpr, p place) (plan.Expr, error) {
	p.sets = false
	if syntax.Arg == nil {
		return b.branches(syntax, p, func(node *pg.Node) (plan.Expr, error) { return b.bindCondition(node, p, "CASE/WHEN") })
	}
	subject, err := b.bindTyped(syntax.Arg, p)
	if err != nil {
		return nil, err
	}
	return b.share(subject, func(subject plan.Expr) (plan.Expr, error) {
		return b.branches(syntax, p, func(node *pg.Node) (plan.Expr, error) {
			value, err := b.bind(node, p)
			if err != nil {
				return nil, err
			}
			return b.equality(subject, value)
		})
	})
}

func (b *Binder) branches(syntax *pg.CaseExpr, p place, condition func(*pg.Node) (plan.Expr, error)) (_ plan.Expr, err error) {
	whens := make([]plan.When, len(syntax.Args))
	// ELSE has the first say in the type.
	results := make([]plan.Expr, 1+len(whens))
	for i, node := range syntax.Args {
		if whens[i].Condition, err = condition(node.GetCaseWhen().Expr); err != nil {
			return nil, err
		}
		if results[1+i], err = b.bind(node.GetCaseWhen().Result, p); err != nil {
			return nil, err
		}
	}
	if results[0] = (&plan.Const{}); syntax.Defresult != nil {
		if results[0], err = b.bind(syntax.Defresult, p); err != nil {
			return nil, err
		}
	}
	if results, err = b.unify("CASE", results); err != nil {
		return nil, err
	}
	for i := range whens {
		whens[i].Result = results[1+i]
	}
	return &plan.Case{Whens: whens, Else: results[0]}, nil
}

// choice binds COALESCE, GREATEST or LEAST.
func (b *Binder) choice(name string, nodes []*pg.Node, p place) (plan.Expr, error) {
	p.sets = false
	args, err := b.bindAll(nodes, p)
	if err != nil {
		return nil, err
	}
	if args, err = b.unify(strings.ToUpper(name), args); err != nil {
		return nil, err
	}
	if name != plan.Coalesce {
		err = checkOrdering(args[0].Type())
	}
	return &plan.Call{Func: name, Args: args, Returns: args[0].Type()}, err
}

func (b *Binder) nullIf(left, right plan.Expr) (plan.Expr, error) {
	t, err := comparisonType(plan.Equal, left.Type(), right.Type())
	if err != nil {
		return nil, err
	}
	// PostgreSQL compares across types within these families, so the first argument keeps its own.
	own := left.Type()
	keeps := (own.IsInteger() && t.IsInteger()) || own.Kind == sqltype.Float4 || categoryOf(own) == dateTimes || own.Kind == sqltype.Name
	if !keeps {
		if left, err = b.coerce(left, t); err != nil {
			return nil, err
		}
	}
	args, err := b.comparands(plan.Equal, left, right)
	if err != nil {
		return nil, err
	}
	if args[0] == left {
		return &plan.Call{Func: plan.NullIf, Args: args, Returns: left.Type()}, nil
	}
	return b.share(left, func(left plan.Expr) (plan.Expr, error) {
		equal, err := b.equality(left, args[1])
		return &plan.Case{Whens: []plan.When{{Condition: equal, Result: &plan.Const{Of: left.Type()}}}, Else: left}, err
	})
}
