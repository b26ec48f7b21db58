package sqlite

import (
	"database/sql/driver"
	"math"
	"strconv"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// converter appends one place of each row to a vector. The driver gives nil, int64, float64, string or []byte.
type converter struct {
	index  int
	column *fill.Column
	vector *sqltype.Vector
	// uncast, for a cast to text, holds the value in the field's own type on its way.
	uncast *sqltype.Vector
	zone   *time.Location
	// discard says that values are only checked.
	discard bool
}

func (c *converter) append(value driver.Value) error {
	if c.discard {
		c.vector.Reset()
	}
	switch {
	case value == nil:
		c.vector.AppendNull()
	case c.uncast != nil:
		c.appendText(value)
	case !appendExactly(c.vector, value):
		return c.column.Settle(c.vector, misfit(value, c.vector.Type))
	}
	return nil
}

// appendText gives the engine's text of a value that fits its field, and the stored text of one that does not.
func (c *converter) appendText(value driver.Value) {
	c.uncast.Reset()
	switch {
	case !appendExactly(c.uncast, value):
		c.vector.AppendBytes([]byte(storedText(value)))
	case c.uncast.Type.Kind == sqltype.Bool:
		c.vector.AppendBytes([]byte(strconv.FormatBool(c.uncast.Bools[0])))
	default:
		c.vector.AppendBytes(c.uncast.AppendText(nil, 0, c.zone))
	}
}

// appendExactly reports false, and appends nothing, unless the vector's type holds the value unchanged.
func appendExactly(vector *sqltype.Vector, value driver.Value) bool {
	exact, ok := exactValue(value, vector.Type.Kind)
	return ok && vector.Append(exact) == nil
}

func exactValue(value driver.Value, kind sqltype.Kind) (sqltype.Value, bool) {
	switch v := value.(type) {
	case int64:
		return fromInteger(v, kind)
	case float64:
		return fromReal(v, kind)
	case []byte:
		return string(v), kind == sqltype.Bytea
	case string:
		if kind == sqltype.Text || kind == sqltype.Bytea {
			return value, kind == sqltype.Bytea || fill.IsText(v)
		}
		return parseTemporal(v, kind)
	}
	return nil, false
}

// integerLimit is the first float beyond the range of an int64.
const integerLimit = 1 << 63

func fromInteger(n int64, kind sqltype.Kind) (sqltype.Value, bool) {
	switch kind {
	case sqltype.Bool:
		return n == 1, n == 0 || n == 1
	case sqltype.Float8:
		return float64(n), float64(n) < integerLimit && int64(float64(n)) == n
	case sqltype.Numeric, sqltype.Text:
		return strconv.FormatInt(n, 10), true
	}
	return n, kind == sqltype.Int8
}

func fromReal(f float64, kind sqltype.Kind) (sqltype.Value, bool) {
	switch kind {
	case sqltype.Int8:
		return int64(f), f == math.Trunc(f) && math.Abs(f) < integerLimit
	case sqltype.Numeric:
		return decimalText(f), true
	case sqltype.Text:
		return storedText(f), true
	}
	return f, kind == sqltype.Float8
}

// decimalText returns the shortest decimal that reads back as the float, which is what its writer most likely typed.
func decimalText(f float64) string {
	if math.IsInf(f, 0) {
		return storedText(f)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// storedText returns any value as valid text, with bytes that are no text in hexadecimal.
func storedText(value driver.Value) string {
	switch v := value.(type) {
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		return sqltype.FormatText(sqltype.Of(sqltype.Float8), v, time.UTC)
	case []byte:
		return fill.Hex(string(v))
	case string:
		if fill.IsText(v) {
			return v
		}
		return fill.Hex(v)
	}
	return "NULL"
}

// constant shows a value in a message.
func constant(value driver.Value) string {
	switch value.(type) {
	case string, []byte:
		return fill.Quote(storedText(value))
	}
	return storedText(value)
}

func misfit(value driver.Value, t sqltype.Type) *fill.Misfit {
	m := &fill.Misfit{Code: pgerrcode.InvalidTextRepresentation, Value: constant(value), As: t.String()}
	switch t.Kind {
	case sqltype.Numeric:
		if text, isNumber := exactValue(value, sqltype.Numeric); isNumber {
			return fill.NumericMisfit(text.(string), t)
		}
	case sqltype.Date, sqltype.Time, sqltype.Timestamp, sqltype.TimestampTZ:
		m.Code = pgerrcode.InvalidDatetimeFormat
	case sqltype.Text:
		m.Code, m.As = pgerrcode.CharacterNotInRepertoire, "UTF-8 text"
		// A cast from text to text never reaches the source.
		m.Remedy = func(column string) string { return "hex(" + column + ") in a remote_query" }
	}
	return m
}
