package postgres

import (
	"slices"
	"strings"

	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func (p *printer) call(c *plan.Call) string {
	switch c.Func {
	case plan.And, plan.Or:
		return "(" + strings.Join(p.printAll(c.Args), " "+strings.ToUpper(c.Func)+" ") + ")"
	case plan.Not:
		return "(NOT " + p.print(c.Args[0]) + ")"
	case plan.IsNull, plan.IsNotNull:
		return "(" + p.nullable(c.Args[0]) + " " + strings.ToUpper(c.Func) + ")"
	case plan.Equal, plan.NotEqual, plan.IsDistinct:
		return "(" + strings.Join(p.equated(c.Args), " "+strings.ToUpper(c.Func)+" ") + ")"
	case plan.In:
		args := p.equated(c.Args)
		return "(" + args[0] + " IN (" + strings.Join(args[1:], ", ") + "))"
	case plan.Less, plan.LessEq, plan.Greater, plan.GreaterEq:
		return "(" + strings.Join(p.ordered(c.Args), " "+c.Func+" ") + ")"
	case plan.Like:
		if isWholePattern(c.Args[1]) {
			return "(" + strings.Join(p.ordered(c.Args), " LIKE ") + ")"
		}
	case plan.NullIf:
		return "NULLIF(" + strings.Join(p.collated(c.Args), ", ") + ")"
	case plan.Coalesce:
		return "COALESCE(" + strings.Join(p.printAll(c.Args), ", ") + ")"
	}
	return p.refuse()
}

// nullable returns SQL that is NULL where an expression is, for fields of any type.
func (p *printer) nullable(expr plan.Expr) string {
	i := fill.FieldIndex(p.scan, expr)
	if i < 0 || p.source.mayReplace(p.relation.columns[i].typ) {
		return p.print(expr)
	}
	field := p.relation.columns[i]
	if field.typ.gateway.Kind == sqltype.Struct || field.typ.conversion == viaOutput {
		return unlessNull(field.sql, "true")
	}
	return field.sql
}

// collated prints arguments so that strings among them compare byte by byte.
func (p *printer) collated(args []plan.Expr) []string {
	printed := p.printAll(args)
	if args[0].Type().IsString() {
		printed[0] = "(" + printed[0] + ` COLLATE "C")`
	}
	return printed
}

// ordered is for what depends on how characters are encoded.
func (p *printer) ordered(args []plan.Expr) []string {
	if args[0].Type().IsString() && p.source.encoding != "UTF8" {
		p.refuse()
	}
	return p.collated(unwidened(args))
}

// equated leaves a column that is compared with constants its own collation, and so its index, where that is exact.
func (p *printer) equated(args []plan.Expr) []string {
	args = unwidened(args)
	variables := slices.DeleteFunc(slices.Clone(args), func(arg plan.Expr) bool {
		_, constant := arg.(*plan.Const)
		return constant
	})
	if len(variables) == 1 {
		if i := fill.FieldIndex(p.scan, variables[0]); i >= 0 && p.relation.columns[i].bytewise {
			return p.printAll(args)
		}
	}
	return p.collated(args)
}

// unwidened drops the casts that would keep a comparison from an index and cannot change its answer.
func unwidened(args []plan.Expr) []plan.Expr {
	bare := slices.Clone(args)
	for i, arg := range args {
		cast, ok := arg.(*plan.Cast)
		if ok && widens(cast.Arg.Type(), cast.To) && cast.To.Kind != sqltype.Float8 {
			bare[i] = cast.Arg
		}
	}
	// Without its cast, a varchar would meet a char(n) as one, and lose its trailing spaces.
	if slices.ContainsFunc(bare, func(arg plan.Expr) bool { return arg.Type().Kind == sqltype.Char }) {
		return args
	}
	return bare
}

// isWholePattern reports whether a pattern is a constant that does not end in the middle of an escape.
func isWholePattern(pattern plan.Expr) bool {
	constant, ok := pattern.(*plan.Const)
	if !ok {
		return false
	}
	text, _ := constant.Value.(string)
	return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 0
}
