package dialect

import (
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// shortened is a template for a value that an error quotes.
const shortened = `coalesce(regexp_replace($1, '(?s)^(.{64}).+', '\1...'), 'null')`

// assignment prints the conversion of a value for a table's column.
type assignment struct {
	*printer
	table, column string
	row           []plan.Expr
	nested        bool
}

// store prints plan.Store.
func (p *printer) store(c *plan.Call) string {
	// A conversion that was left to a source is no longer a cast.
	cast, ok := c.Args[0].(*plan.Cast)
	if !ok {
		return p.expr(c.Args[0])
	}
	a := assignment{printer: p, table: wordsOf(c.Args[1]), column: wordsOf(c.Args[2]), row: c.Args[3:], nested: isNested(cast.To)}
	arg := p.castArgument(cast)
	return a.assign(p.expr(arg), conversion{arg.Type(), cast.To, true})
}

func wordsOf(constant plan.Expr) string { return constant.(*plan.Const).Value.(string) }

func (a assignment) assign(sql string, c conversion) string {
	switch {
	case c.from.Equal(c.to):
		return sql
	case isNested(c.to):
		return a.mapMembers(sql, c.from, func(member string, i int) string {
			return a.assign(member, conversion{memberType(c.from, i), memberType(c.to, i), true})
		})
	case !mayOverflow(c.from, c.to):
		return a.cast(sql, c)
	}
	// The value is computed outside TRY, so that its own errors are not taken for a misfit.
	return a.let(sql, func(value string) string {
		return call("coalesce", call("TRY", a.cast(value, c)), "CASE WHEN "+value+" IS NOT NULL THEN "+a.refusal(value, c)+" END")
	})
}

// mayOverflow reports whether a value of one scalar type can be too long or too large for another.
func mayOverflow(from, to sqltype.Type) bool {
	switch {
	case to.IsString():
		return to.Length > 0 && (from.Length == 0 || from.Length > to.Length)
	case isFloat(to):
		return from.Kind == sqltype.Float8 || isTextNumeric(from)
	}
	return (isInteger(to) || to.Kind == sqltype.OID || to.Precision > 0) && !alwaysExact(from, to)
}

// refusal prints the error for a value that does not fit, in PostgreSQL's words where PostgreSQL refuses it too.
func (a assignment) refusal(value string, c conversion) string {
	to, hint := c.to, plan.MisfitHint(c.to)
	if to.Form == sqltype.Padded {
		column := a.column
		if a.nested {
			column = ""
		}
		to, hint = sqltype.Decimal(to.Precision, to.Scale), sqltype.OutgrownHint(column, to)
	}
	code := pgerrcode.NumericValueOutOfRange
	problem := call("concat", quote("cannot store '"), a.shown(value, c.from), quote("' as "+to.String()))
	switch {
	case to.IsString():
		code, problem = pgerrcode.StringDataRightTruncationDataException, quote("value too long for type "+to.String())
	case c.to.Form == sqltype.Padded:
	case isInteger(to):
		problem = quote(to.String() + " out of range")
	case to.Kind == sqltype.Numeric:
		problem = quote("numeric field overflow")
	}
	refuse := func(code, problem string) string {
		return call("hg_error", quote(code), call("concat", problem, quote(" in column "+a.table+"."+a.column)), a.detail(), quote(hint))
	}
	if isInteger(to) && isTextNumeric(c.from) {
		special := refuse(pgerrcode.FeatureNotSupported, call("concat", quote("cannot convert "), value, quote(" to "+to.String())))
		return "CASE WHEN " + value + " IN ('NaN', 'Infinity', '-Infinity') THEN " + special + " ELSE " + refuse(code, problem) + " END"
	}
	return refuse(code, problem)
}

func (a assignment) detail() string {
	pieces := make([]string, len(a.row))
	for i, piece := range a.row {
		if pieces[i] = a.expr(piece); i%2 == 1 {
			pieces[i] = a.shown(pieces[i], piece.Type())
		}
	}
	return call("concat", append(pieces, quote(". Nothing was committed."))...)
}

func (p *printer) shown(value string, t sqltype.Type) string {
	return p.fill(shortened, p.castToText(value, conversion{from: t, to: textType}))
}
