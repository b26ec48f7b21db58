package dialect

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// A float holds any number of this many digits, and the power of ten that it is divided by.
const float4Digits, float8Digits = 6, 15

// conversion is a cast between two types.
type conversion struct {
	from, to   sqltype.Type
	assignment bool
}

func (p *printer) castExpr(cast *plan.Cast) string {
	arg := p.castArgument(cast)
	return p.cast(p.expr(arg), conversion{arg.Type(), cast.To, cast.Assignment})
}

func (p *printer) castArgument(cast *plan.Cast) plan.Expr {
	if cast.To.IsDecimal() || cast.To.IsInteger() || cast.To.IsFloat() {
		return p.byValue(cast.Arg)
	}
	return cast.Arg
}

// cast converts as PostgreSQL does. The engine's own cast serves where it gives the same value;
// whatever is left, errors included, goes through the gateway's.
func (p *printer) cast(sql string, c conversion) string {
	from, to := c.from, c.to
	switch {
	case from.Equal(to):
		return sql
	case isNested(to):
		return p.mapMembers(sql, from, func(member string, i int) string {
			return p.cast(member, conversion{memberType(from, i), memberType(to, i), c.assignment})
		})
	case to.IsString():
		return p.fitString(p.castToText(sql, c), c)
	case to.Equal(plainNumeric) && (from.Kind == sqltype.Numeric || from.IsInteger()):
		return p.toText(sql, from)
	case from.Kind == to.Kind && to.Kind != sqltype.Numeric && to.Fraction == nil, to.Kind == sqltype.JSON && from.Kind == sqltype.JSONB:
		return sql
	case alwaysExact(from, to):
		return as(sql, to)
	case from.IsDecimal() && to.IsFloat():
		// The engine divides in floating point, which rounds twice.
		return as(as(sql, textType), to)
	case hasDate(from) && hasDate(to) && to.Fraction == nil && p.zone == "UTC":
		return castInUTC(sql, from, to)
	}
	attempt := attemptedCast(from, to)
	if attempt == "" {
		return p.convert(sql, c, quote(p.zone))
	}
	return p.let(sql, func(value string) string {
		return call("coalesce", p.fill(attempt, value), p.convert(value, c, quote(p.zone)))
	})
}

// convert casts a scalar through its text, in a zone.
func (p *printer) convert(sql string, c conversion, zone string) string {
	converted := call("hg_convert", p.toText(sql, c.from), p.typeLiteral(c.from), p.typeLiteral(c.to), strconv.FormatBool(c.assignment), zone)
	return p.fromText(converted, c.to)
}

func (p *printer) typeLiteral(t sqltype.Type) string {
	encoded, err := json.Marshal(t)
	if err != nil {
		return p.fail(err)
	}
	return quote(string(encoded))
}

// alwaysExact reports whether the engine's cast gives PostgreSQL's answer for every value.
func alwaysExact(from, to sqltype.Type) bool {
	fromWhole, fromScale, fixed := digitsOf(from)
	switch {
	case to.IsInteger():
		return from.Kind == sqltype.Bool || (from.IsInteger() && fromWhole <= integerDigits[to.Kind])
	case to.IsDecimal():
		return fixed && fromWhole <= to.Precision-to.Scale && fromScale <= to.Scale
	case to.Kind == sqltype.Float8:
		return from.IsInteger() || from.Kind == sqltype.Float4 || (fixed && fromWhole+fromScale <= float8Digits)
	case to.Kind == sqltype.Float4, to.Kind == sqltype.Bool:
		return from.IsInteger()
	case to.Kind == sqltype.Date:
		return from.Kind == sqltype.Timestamp
	}
	return to.Kind == sqltype.Timestamp && from.Kind == sqltype.Date
}

// attemptedCast returns a template that gives PostgreSQL's answer or NULL, or "" if there is none.
func attemptedCast(from, to sqltype.Type) string {
	try := "TRY_CAST($1 AS " + engineType(to) + ")"
	_, fromScale, fixed := digitsOf(from)
	switch {
	case to.IsDecimal() && fixed && fromScale > to.Scale && to.Form == sqltype.Padded:
		return fmt.Sprintf("CASE WHEN CAST(trunc($1, %d) AS %s) = $1 THEN %s END", to.Scale, engineType(from), try)
	case to.IsDecimal() && fixed, to.IsInteger() && (fixed || from.IsFloat()):
		return try
	case to.Kind == sqltype.Float4 && from.Kind == sqltype.Float8:
		return "nullif(" + try + ", 0)"
	case to.IsInteger() && (from.IsString() || isTextNumeric(from)):
		return `CASE WHEN regexp_full_match($1, '-?[0-9]+') THEN ` + try + " END"
	case to.IsDecimal() && (from.IsString() || isTextNumeric(from)):
		return fmt.Sprintf(`CASE WHEN regexp_full_match($1, '-?[0-9]+(\.[0-9]{0,%d}0*)?') THEN %s END`, to.Scale, try)
	}
	return ""
}

func castInUTC(sql string, from, to sqltype.Type) string {
	if from.Kind == sqltype.TimestampTZ {
		return as(inUTC(sql), to)
	}
	return inUTC(as(sql, sqltype.Of(sqltype.Timestamp)))
}

func (p *printer) castToText(sql string, c conversion) string {
	switch {
	case c.from.Kind == sqltype.Bool && c.to.Kind != sqltype.Name:
		return as(sql, textType)
	case c.from.Kind == sqltype.Char && c.to.Kind != sqltype.Char:
		return call("rtrim", sql, "' '")
	case c.from.IsString():
		return sql
	case c.from.HoldsKind(sqltype.TimestampTZ) && p.zone != "UTC":
		return p.convert(sql, conversion{from: c.from, to: textType}, quote(p.zone))
	}
	return p.toText(sql, c.from)
}

// fitString applies the length of a string type.
func (p *printer) fitString(sql string, c conversion) string {
	if c.to.Length == 0 && c.to.Kind != sqltype.Name {
		return sql
	}
	return p.let(sql, func(text string) string {
		fits, fitted := fmt.Sprintf("length(%s) <= %d", text, c.to.Length), text
		switch c.to.Kind {
		case sqltype.Name:
			fits = fmt.Sprintf("strlen(%s) <= %d", text, sqltype.MaxNameBytes)
		case sqltype.Char:
			fitted = fmt.Sprintf("rpad(%s, %d, ' ')", text, c.to.Length)
		}
		return "CASE WHEN " + fits + " THEN " + fitted + " ELSE " + p.convert(text, conversion{textType, c.to, c.assignment}, "'UTC'") + " END"
	})
}
