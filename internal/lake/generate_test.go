package lake_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/headgatedb/headgate/internal/sqltype"
)

var primitiveTypes = func() []sqltype.Type {
	types := []sqltype.Type{
		sqltype.Decimal(1, 0), sqltype.Decimal(9, 2), sqltype.Decimal(10, 10), sqltype.Decimal(18, 4),
		sqltype.Decimal(19, 0), sqltype.Decimal(28, 10), sqltype.Decimal(38, 9),
	}
	for _, kind := range []sqltype.Kind{
		sqltype.Bool, sqltype.Int2, sqltype.Int4, sqltype.Int8, sqltype.OID, sqltype.Float4, sqltype.Float8, sqltype.Numeric,
		sqltype.Text, sqltype.Varchar, sqltype.Char, sqltype.Bytea, sqltype.Date, sqltype.Time, sqltype.Timestamp,
		sqltype.TimestampTZ, sqltype.Interval, sqltype.UUID, sqltype.JSONB,
	} {
		types = append(types, sqltype.Of(kind))
	}
	return types
}()

// generator makes random types, and values of them that favour the edges.
type generator struct {
	*rand.Rand
}

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 0))} }

func oneOf[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) nestedType(depth int) sqltype.Type {
	t := oneOf(g, primitiveTypes...)
	if depth > 0 && g.IntN(3) > 0 {
		t = sqltype.Of(sqltype.Struct)
		for i := range 1 + g.IntN(3) {
			t.Fields = append(t.Fields, sqltype.Field{Name: fmt.Sprint("f ", i), Type: g.nestedType(depth - 1)})
		}
	}
	if g.IntN(2) == 0 {
		return sqltype.ArrayOf(t)
	}
	return t
}

// rows gives each column its own share of NULLs, and either few distinct values or many.
func (g generator) rows(types []sqltype.Type, count int) []row {
	rows := make([]row, count)
	for _, t := range types {
		nulls := oneOf(g, 0, 0, 0.1, 0.1, 0.5, 0.9, 1)
		pool := make(row, oneOf(g, 1, 3, 40, count))
		for i := range pool {
			pool[i] = g.value(t, nulls)
		}
		for i := range rows {
			rows[i] = append(rows[i], oneOf(g, pool...))
		}
	}
	return rows
}

func (g generator) value(t sqltype.Type, nulls float64) sqltype.Value {
	// PyIceberg turns a NULL list of structs into an empty one, so it cannot check those.
	listOfStructs := t.Kind == sqltype.Array && t.Elem.Kind == sqltype.Struct
	if g.Float64() < nulls && !listOfStructs {
		return nil
	}
	members := row{}
	switch t.Kind {
	case sqltype.Array:
		for range g.IntN(4) {
			members = append(members, g.value(*t.Elem, nulls))
		}
	case sqltype.Struct:
		for _, field := range t.Fields {
			members = append(members, g.value(field.Type, nulls))
		}
	default:
		return g.primitive(t)
	}
	return members
}

func (g generator) between(least, most int64) int64 {
	return oneOf(g, least, most, 0, least+g.Int64N(most-least), least+g.Int64N(most-least))
}

func (g generator) primitive(t sqltype.Type) sqltype.Value {
	switch t.Kind {
	case sqltype.Bool:
		return g.IntN(2) == 0
	case sqltype.Int2:
		return g.between(math.MinInt16, math.MaxInt16)
	case sqltype.Int4:
		return g.between(math.MinInt32, math.MaxInt32)
	case sqltype.Int8:
		return oneOf(g, math.MinInt64, math.MaxInt64, int64(g.Uint64()), g.Int64N(100))
	case sqltype.OID:
		return g.between(0, math.MaxUint32)
	case sqltype.Date:
		return g.between(-2_000_000, 3_000_000)
	case sqltype.Time:
		return g.between(0, sqltype.EndOfDay-1)
	case sqltype.Timestamp, sqltype.TimestampTZ:
		return g.between(-1e17, 1e18)
	case sqltype.Float4, sqltype.Float8:
		number := float64(g.IntN(8000)-4000) / 8
		return oneOf(g, math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0, number, number, number)
	case sqltype.Numeric:
		return g.numeric(t)
	case sqltype.UUID:
		return g.joined(16, "\x00", "\x7f", "\x80", "\xff")
	case sqltype.Bytea:
		return g.joined(oneOf(g, 0, 1, 16, 17, 300), "\x00", "a", "\xff", "\xff", "\xff")
	case sqltype.Interval:
		return fmt.Sprint(2+g.IntN(20), " days")
	case sqltype.JSONB:
		return fmt.Sprintf(`{"a": %d}`, g.IntN(1000))
	default:
		return g.joined(oneOf(g, 0, 1, 16, 17, 150), "a", " ", "é", "\ud7ff", "\U0010ffff", "\U0010ffff")
	}
}

func (g generator) joined(count int, parts ...string) string {
	var joined strings.Builder
	for range count {
		joined.WriteString(oneOf(g, parts...))
	}
	return joined.String()
}

func (g generator) numeric(t sqltype.Type) string {
	if !t.IsDecimal() {
		return oneOf(g, "NaN", "1.50", "9", "10", "-"+strings.Repeat("7", 50))
	}
	digits := oneOf(g, strings.Repeat("9", t.Precision), fmt.Sprintf("%0*d", t.Precision, 1), g.joined(t.Precision-1, "0", "1", "5", "8")+"3")
	whole, fraction := strings.TrimLeft(digits[:t.Precision-t.Scale], "0"), digits[t.Precision-t.Scale:]
	if whole == "" {
		whole = "0"
	}
	return strings.TrimSuffix(oneOf(g, "", "-")+whole+"."+fraction, ".")
}
