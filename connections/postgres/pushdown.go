package postgres

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Evaluates implements connections.Source.
func (s *source) Evaluates(scan *plan.Scan, expr plan.Expr) bool {
	if fill.FieldIndex(scan, expr) >= 0 || fill.FieldCastToText(scan, expr) >= 0 {
		return true
	}
	r := s.relations[keyOf(scan.Table)]
	if r == nil {
		return false
	}
	p := &printer{source: s, scan: scan, relation: r}
	p.print(expr)
	// Values that the server replaces go uncounted, so they may decide a condition but not be delivered.
	return !p.refused && (!p.replaces || expr.Type().Kind == sqltype.Bool)
}

// printer is the allow-list: an expression is pushed down if it prints without being refused.
type printer struct {
	source   *source
	scan     *plan.Scan
	relation *relation

	refused bool
	// replaces says that the SQL applies on_unrepresentable itself.
	replaces bool
	// zoned says that the SQL must run in the statement's time zone.
	zoned bool
}

// scalarTypes names the kinds that the server and the engine compare alike.
var scalarTypes = map[sqltype.Kind]string{
	sqltype.Bool: "boolean", sqltype.Int2: "smallint", sqltype.Int4: "integer", sqltype.Int8: "bigint", sqltype.OID: "oid",
	sqltype.Float4: "real", sqltype.Float8: "float8", sqltype.Numeric: "numeric", sqltype.Bytea: "bytea", sqltype.UUID: "uuid",
	sqltype.Text: "text", sqltype.Varchar: "varchar", sqltype.Char: "bpchar", sqltype.Name: "name",
	sqltype.Date: "date", sqltype.Time: "time", sqltype.Timestamp: "timestamp", sqltype.TimestampTZ: "timestamptz",
}

func (p *printer) refuse() string {
	p.refused = true
	return ""
}

func (p *printer) print(expr plan.Expr) string {
	if _, scalar := scalarTypes[expr.Type().Kind]; !scalar {
		return p.refuse()
	}
	switch e := expr.(type) {
	case *plan.Column:
		if i := fill.FieldIndex(p.scan, e); i >= 0 {
			return p.field(p.relation.columns[i])
		}
	case *plan.Const:
		return p.constant(e)
	case *plan.Cast:
		return p.cast(e)
	case *plan.Call:
		return p.call(e)
	}
	return p.refuse()
}

func (p *printer) printAll(exprs []plan.Expr) []string {
	printed := make([]string, len(exprs))
	for i, expr := range exprs {
		printed[i] = p.print(expr)
	}
	return printed
}

// field returns a column's value as the engine would see it, after on_unrepresentable.
func (p *printer) field(c column) string {
	value, t := c.typ.scalar(c.sql), c.typ.gateway
	if !p.source.mayReplace(c.typ) {
		return value
	}
	p.replaces = true
	if t.IsDecimal() && c.typ.conversion == asIs {
		return "NULLIF(" + value + ", 'NaN')"
	}
	bounds, temporal := temporalBounds[t.Kind]
	if !temporal {
		return p.refuse()
	}
	literal := func(v int64) string { return p.constant(&plan.Const{Value: v, Of: sqltype.Of(t.Kind)}) }
	low, high := "NULL", "NULL"
	if p.source.config.OnUnrepresentable == connections.Clamp {
		low, high = literal(bounds.clampLow), literal(bounds.clampHigh)
	}
	return fmt.Sprintf("CASE WHEN %[1]s < %[2]s THEN %[3]s WHEN %[1]s > %[4]s THEN %[5]s ELSE %[1]s END",
		value, bounds.first, low, bounds.last, high)
}

func (p *printer) constant(c *plan.Const) string {
	if c.Value == nil {
		return "NULL::" + scalarTypes[c.Of.Kind]
	}
	text := sqltype.FormatText(c.Of, c.Value, time.UTC)
	// Another encoding may lack the character.
	if !fill.IsText(text) || p.source.encoding != "UTF8" && strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return p.refuse()
	}
	return sqltype.QuoteLiteral(text) + "::" + scalarTypes[c.Of.Kind]
}

func typeName(t sqltype.Type) string {
	if t.IsDecimal() {
		return fmt.Sprintf("numeric(%d,%d)", t.Precision, t.Scale)
	}
	return scalarTypes[t.Kind]
}

func (p *printer) cast(c *plan.Cast) string {
	if i := fill.FieldCastToText(p.scan, c); i >= 0 {
		if t := p.relation.columns[i].typ; p.source.hasUncheckedText(t.gateway) && p.source.mayReplace(t) {
			return p.refuse()
		}
		return p.fieldText(i)
	}
	from := c.Arg.Type()
	// The text of a computed numeric depends on a display scale, and that of a timestamptz on the zone.
	toText := c.To.Kind == sqltype.Text && from.Kind != sqltype.Numeric && from.Kind != sqltype.TimestampTZ
	if !toText && !widens(from, c.To) {
		return p.refuse()
	}
	value := "(" + p.print(c.Arg) + ")"
	if from.IsDecimal() && c.To.Kind == sqltype.Numeric && c.To.Precision == 0 {
		return p.plainNumeric(c.Arg, value)
	}
	return value + "::" + typeName(c.To)
}

// fieldText casts the value that a column really holds, whatever on_unrepresentable would make of it.
func (p *printer) fieldText(i int) string {
	field := p.relation.columns[i]
	p.zoned = p.zoned || field.typ.holds(sqltype.TimestampTZ)
	return field.typ.text(field.sql)
}

// plainNumeric shows a decimal at its type's scale, which a column under numeric_as lacks at the server.
func (p *printer) plainNumeric(decimal plan.Expr, value string) string {
	if slices.ContainsFunc(fill.FieldsIn(p.scan, decimal), func(i int) bool { return p.relation.columns[i].typ.conversion == narrowed }) {
		return "(" + value + " + 0." + strings.Repeat("0", decimal.Type().Scale) + ")"
	}
	return value
}

var integerDigits = map[sqltype.Kind]int{sqltype.Int2: 5, sqltype.Int4: 10, sqltype.Int8: 19}

// widens reports whether a cast keeps every value as it is.
func widens(from, to sqltype.Type) bool {
	digits, integer := integerDigits[from.Kind]
	switch to.Kind {
	case sqltype.Int2, sqltype.Int4, sqltype.Int8:
		return integer && digits <= integerDigits[to.Kind]
	case sqltype.Float8:
		return from.Kind == sqltype.Float4 || from.Kind == sqltype.Int2 || from.Kind == sqltype.Int4
	case sqltype.Numeric:
		if to.Precision == 0 {
			return integer || from.Kind == sqltype.Numeric && from.Form != sqltype.Padded
		}
		if from.IsDecimal() {
			digits = from.Precision - from.Scale
		}
		return (integer || from.IsDecimal()) && to.IsDecimal() && to.Form != sqltype.Padded &&
			to.Scale >= from.Scale && to.Precision-to.Scale >= digits
	case sqltype.Text, sqltype.Varchar:
		return (from.Kind == sqltype.Text || from.Kind == sqltype.Varchar) && (to.Length == 0 || from.Length > 0 && from.Length <= to.Length)
	case sqltype.Char:
		return from.Kind == sqltype.Char && to.Length == 0
	case sqltype.Time, sqltype.Timestamp, sqltype.TimestampTZ:
		return to.Fraction == nil && (from.Kind == to.Kind || from.Kind == sqltype.Date && to.Kind == sqltype.Timestamp)
	}
	return false
}
