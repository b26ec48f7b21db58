package dialect

import (
	"strings"

	"github.com/headgatedb/headgate/internal/sqltype"
)

const (
	// The engine writes the era after the date, and PostgreSQL at the very end.
	eraLast  = `CASE WHEN contains($1, '(BC)') THEN replace($1, ' (BC)', '') || ' BC' ELSE $1 END`
	eraFirst = `CASE WHEN suffix($1, ' BC') THEN regexp_replace($1, '^(\S+)(.*) BC$', '\1 (BC)\2') ELSE $1 END`

	quotedElement = `CASE WHEN $1 IS NULL THEN 'NULL' WHEN regexp_matches($1, '^$|^(?i:null)$|[{},"\\ \t\n\r\v\f]') ` +
		`THEN '"' || regexp_replace($1, '(["\\])', '\\\1', 'g') || '"' ELSE $1 END`
	quotedField = `CASE WHEN $1 IS NULL THEN '' WHEN regexp_matches($1, '^$|[(),"\\ \t\n\r\v\f]') ` +
		`THEN '"' || regexp_replace($1, '(["\\])', '\1\1', 'g') || '"' ELSE $1 END`
)

// toText prints a value as its type's output function does in UTC.
func (p *printer) toText(sql string, t sqltype.Type) string {
	plain := as(sql, textType)
	switch t.Kind {
	case sqltype.Bool:
		return call("left", plain, "1")
	case sqltype.Float4, sqltype.Float8:
		return call("hg_float_text", sql)
	case sqltype.Numeric:
		return decimalText(sql, t)
	case sqltype.Bytea:
		return `('\x' || lower(hex(` + sql + ")))"
	case sqltype.Date, sqltype.Timestamp:
		return p.fill(eraLast, plain)
	case sqltype.TimestampTZ:
		return p.fill(eraLast, p.fill("CAST($1 AS VARCHAR) || CASE WHEN isfinite($1) THEN '+00' ELSE '' END", inUTC(sql)))
	case sqltype.Interval:
		return call("hg_interval_text", sql)
	case sqltype.Array:
		elements := p.transform(sql, func(element string) string { return p.fill(quotedElement, p.toText(element, *t.Elem)) })
		return p.fill(`CASE WHEN len($1) = 0 THEN '{}' ELSE '{' || list_aggregate($1, 'string_agg', ',') || '}' END`, elements)
	case sqltype.Struct:
		return p.let(sql, func(row string) string {
			fields := make([]string, len(t.Fields))
			for i, field := range t.Fields {
				fields[i] = p.fill(quotedField, p.toText(fieldOf(row, i), field.Type))
			}
			return "CASE WHEN " + row + " IS NOT NULL THEN concat('(', " + strings.Join(fields, ", ',', ") + ", ')') END"
		})
	}
	return plain
}

func decimalText(sql string, t sqltype.Type) string {
	if !t.IsDecimal() {
		return sql
	}
	text := as(sql, textType)
	if t.Precision == t.Scale {
		// With no room for a digit before the point, the engine prints none.
		text = `regexp_replace(` + text + `, '^(-?)\.', '\10.')`
	}
	if t.Form == sqltype.Padded && t.Scale > 0 {
		text = "rtrim(rtrim(" + text + ", '0'), '.')"
	}
	return text
}

// fromText reads a scalar from what its output function printed.
func (p *printer) fromText(sql string, t sqltype.Type) string {
	switch {
	case t.Kind == sqltype.Bytea:
		return call("unhex", call("substr", sql, "3"))
	case t.Kind == sqltype.Interval:
		return call("hg_interval", sql)
	case hasDate(t):
		return as(p.fill(eraFirst, sql), t)
	}
	return as(sql, t)
}

// inUTC turns a timestamptz into the timestamp that it is in UTC, and the reverse.
func inUTC(sql string) string { return "timezone('UTC', " + sql + ")" }
