package dialect

import (
	"fmt"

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
	unchanged     bool
	nested        bool
}

// store prints plan.Store and plan.StoreUnchanged.
func (p *printer) store(c *plan.Call) string {
	// A conversion that was left to a source is no longer a cast.
	cast, ok := c.Args[0].(*plan.Cast)
	if !ok {
		return p.expr(c.Args[0])
	}
	a := assignment{
		printer: p, table: wordsOf(c.Args[1]), column: wordsOf(c.Args[2]), row: c.Args[3:],
		unchanged: c.Func == plan.StoreUnchanged, nested: isNested(cast.To),
	}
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
	}
	convert := a.cast
	if a.unchanged && mayChange(c.from, c.to) {
		convert = a.castUnchanged
	} else if !mayOverflow(c.from, c.to) {
		return a.cast(sql, c)
	}
	// The value is computed outside TRY, so that its own errors are not taken for a misfit.
	return a.let(sql, func(value string) string {
		return call("coalesce", call("TRY", convert(value, c)), "CASE WHEN "+value+" IS NOT NULL THEN "+a.refusal(value, c)+" END")
	})
}

// mayOverflow reports whether a value of one scalar type can be too long or too large for another.
func mayOverflow(from, to sqltype.Type) bool {
	switch {
	case to.IsString():
		return to.Length > 0 && (from.Length == 0 || from.Length > to.Length)
	case to.IsFloat():
		return from.Kind == sqltype.Float8 || isTextNumeric(from)
	}
	return (to.IsInteger() || to.Kind == sqltype.OID || to.Precision > 0) && !alwaysExact(from, to)
}

// mayChange reports whether an assignment can round or cut a value of one scalar type to make it another.
func mayChange(from, to sqltype.Type) bool {
	whole, scale, fixed := digitsOf(from)
	switch to.Kind {
	case sqltype.Name:
		return true
	case sqltype.Varchar:
		return mayOverflow(from, to)
	case sqltype.Float4:
		return !fixed || whole+scale > float4Digits
	case sqltype.Float8:
		return from.Kind != sqltype.Float4 && (!fixed || whole+scale > float8Digits)
	case sqltype.Int2, sqltype.Int4, sqltype.Int8, sqltype.Numeric:
		return from.IsFloat() || (from.Kind == sqltype.Numeric && mayOverflow(from, to))
	case sqltype.Date, sqltype.Time, sqltype.Timestamp, sqltype.TimestampTZ:
		coarser := to.Fraction != nil && (from.Fraction == nil || *from.Fraction > *to.Fraction)
		return from.Kind != sqltype.Date && (coarser || (from.Kind != to.Kind && to.Kind != sqltype.TimestampTZ))
	}
	return false
}

// castUnchanged is a cast that fails or is NULL where the value would change.
// Between floats and numerics, a float is the number that it prints as.
func (p *printer) castUnchanged(value string, c conversion) string {
	from, to := c.from, c.to
	if to.Kind == sqltype.Numeric && from.IsFloat() {
		value, from = p.toText(value, from), textType
	}
	if to.Kind == sqltype.Numeric || (to.IsInteger() && from.Kind == sqltype.Numeric) {
		// A Padded decimal never rounds.
		exact := to
		if to.IsInteger() {
			exact = sqltype.Decimal(integerDigits[to.Kind], 0)
		}
		if exact.Precision > 0 {
			exact.Form = sqltype.Padded
		}
		return p.cast(p.cast(value, conversion{from, exact, true}), conversion{exact, to, true})
	}
	return p.let(p.cast(value, c), func(stored string) string {
		var before, after string
		switch {
		case to.IsString():
			before, after = p.castToText(value, c), stored
		case from.Kind == sqltype.Numeric:
			before, after = p.key(p.toText(value, from), plainNumeric), p.key(p.toText(stored, to), plainNumeric)
		default:
			before, after = value, p.cast(stored, conversion{from: to, to: sqltype.Of(from.Kind)})
		}
		return "CASE WHEN " + before + " = " + after + " THEN " + stored + " END"
	})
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
	} else if a.unchanged {
		hint = fmt.Sprintf("With * no value is rounded or cut. Cast %s in the source of MERGE, "+
			"or give the column a wider type with CREATE OR REPLACE TABLE ... AS.", a.column)
	}
	code := pgerrcode.NumericValueOutOfRange
	problem := call("concat", quote("cannot store '"), a.shown(value, c.from), quote("' as "+to.String()))
	switch {
	case to.IsString():
		code, problem = pgerrcode.StringDataRightTruncationDataException, quote("value too long for type "+to.String())
	case hasDate(to) || to.Kind == sqltype.Time:
		code = pgerrcode.DatetimeFieldOverflow
	case a.unchanged || c.to.Form == sqltype.Padded:
	case to.IsInteger():
		problem = quote(to.String() + " out of range")
	case to.Kind == sqltype.Numeric:
		problem = quote("numeric field overflow")
	}
	refuse := func(code, problem string) string {
		return call("hg_error", quote(code), call("concat", problem, quote(" in column "+a.table+"."+a.column)), a.detail(), quote(hint))
	}
	if to.IsInteger() && isTextNumeric(c.from) {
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
