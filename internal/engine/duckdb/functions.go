package duckdb

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/sqltype/numeric"
)

type kinds = []sqltype.Kind

// functions are what printed SQL calls where the engine's own answer would differ from PostgreSQL's.
var functions = []function{
	// hg_convert(text, from, to, assignment, zone) casts between canonical texts. The types are in JSON.
	{name: "hg_convert", params: kinds{sqltype.Text, sqltype.Text, sqltype.Text, sqltype.Bool, sqltype.Text}, result: sqltype.Text, perChunk: newConverter},
	// hg_numeric(operation, a [, b]) is exact arithmetic. For round and trunc, b is the number of decimals.
	{name: "hg_numeric", params: kinds{sqltype.Text, sqltype.Numeric}, result: sqltype.Numeric, call: unaryNumeric},
	{name: "hg_numeric", params: kinds{sqltype.Text, sqltype.Numeric, sqltype.Numeric}, result: sqltype.Numeric, call: binaryNumeric},
	{name: "hg_numeric", params: kinds{sqltype.Text, sqltype.Numeric, sqltype.Int8}, result: sqltype.Numeric, call: binaryNumeric},
	// hg_numeric_key(a) sorts and groups as the numbers do.
	{name: "hg_numeric_key", params: kinds{sqltype.Numeric}, result: sqltype.Bytea, call: numericKey},
	// An interval is text as a Value, so crossing into Go and back is the whole conversion.
	{name: "hg_interval", params: kinds{sqltype.Text}, result: sqltype.Interval, call: firstArgument},
	{name: "hg_interval_text", params: kinds{sqltype.Interval}, result: sqltype.Text, call: firstArgument},
	{name: "hg_float_text", params: kinds{sqltype.Float4}, result: sqltype.Text, call: formatAs(sqltype.Float4)},
	{name: "hg_float_text", params: kinds{sqltype.Float8}, result: sqltype.Text, call: formatAs(sqltype.Float8)},
}

func firstArgument(args []sqltype.Value) (sqltype.Value, error) { return args[0], nil }

func formatAs(kind sqltype.Kind) rowFunc {
	return func(args []sqltype.Value) (sqltype.Value, error) {
		return sqltype.FormatText(sqltype.Of(kind), args[0], nil), nil
	}
}

// converter remembers the types and the zone of the last row, which are nearly always constants.
type converter struct {
	spelled  [3]sqltype.Value
	from, to sqltype.Type
	zone     *time.Location
}

func newConverter() rowFunc { return new(converter).convert }

func (c *converter) load(from, to, zone string) (err error) {
	if err := json.Unmarshal([]byte(from), &c.from); err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(to), &c.to); err != nil {
		return err
	}
	c.zone, err = sqltype.LoadZone(zone)
	return err
}

func (c *converter) convert(args []sqltype.Value) (sqltype.Value, error) {
	if spelled := [...]sqltype.Value{args[1], args[2], args[4]}; spelled != c.spelled {
		if err := c.load(args[1].(string), args[2].(string), args[4].(string)); err != nil {
			return nil, err
		}
		c.spelled = spelled
	}
	value, err := sqltype.ParseText(c.from, args[0].(string), time.UTC)
	if err == nil {
		value, err = sqltype.Convert(value, c.from, c.to, args[3].(bool), c.zone)
	}
	if err != nil || value == nil {
		return nil, err
	}
	return sqltype.FormatText(c.to, value, time.UTC), nil
}

type unaryOperation = func(numeric.Number) (numeric.Number, error)

func infallible(operation func(numeric.Number) numeric.Number) unaryOperation {
	return func(n numeric.Number) (numeric.Number, error) { return operation(n), nil }
}

var unaryOperations = map[string]unaryOperation{
	"neg":        infallible(numeric.Number.Neg),
	"abs":        infallible(numeric.Number.Abs),
	"sign":       infallible(numeric.Number.Sign),
	"trim_scale": infallible(numeric.Number.TrimScale),
	"ceil":       numeric.Number.Ceil,
	"floor":      numeric.Number.Floor,
	"sqrt":       numeric.Number.Sqrt,
	"round":      func(n numeric.Number) (numeric.Number, error) { return n.Round(0) },
	"trunc":      func(n numeric.Number) (numeric.Number, error) { return n.Trunc(0), nil },
	"scale":      func(n numeric.Number) (numeric.Number, error) { return numeric.FromInt(int64(n.Scale())), nil },
}

var binaryOperations = map[string]func(a, b numeric.Number) (numeric.Number, error){
	"add":       numeric.Number.Add,
	"sub":       numeric.Number.Sub,
	"mul":       numeric.Number.Mul,
	"div":       numeric.Number.Div,
	"mod":       numeric.Number.Mod,
	"div_trunc": numeric.Number.DivTrunc,
	"power":     numeric.Number.Power,
	"round":     func(n, decimals numeric.Number) (numeric.Number, error) { return n.Round(asInt(decimals)) },
	"trunc":     func(n, decimals numeric.Number) (numeric.Number, error) { return n.Trunc(asInt(decimals)), nil },
}

func asInt(n numeric.Number) int {
	value, _ := n.Int64()
	return int(value)
}

func unaryNumeric(args []sqltype.Value) (sqltype.Value, error) {
	operation, known := unaryOperations[args[0].(string)]
	if !known {
		return nil, fmt.Errorf("no numeric operation %q takes one operand", args[0])
	}
	n, err := numeric.Parse(args[1].(string))
	if err != nil || args[0] == "scale" && !n.IsFinite() {
		return nil, err
	}
	result, err := operation(n)
	return result.String(), err
}

func binaryNumeric(args []sqltype.Value) (sqltype.Value, error) {
	operation, known := binaryOperations[args[0].(string)]
	if !known {
		return nil, fmt.Errorf("no numeric operation %q takes two operands", args[0])
	}
	a, err := numeric.Parse(args[1].(string))
	if err != nil {
		return nil, err
	}
	second, isText := args[2].(string)
	if !isText {
		second = strconv.FormatInt(args[2].(int64), 10)
	}
	b, err := numeric.Parse(second)
	if err != nil {
		return nil, err
	}
	result, err := operation(a, b)
	return result.String(), err
}

func numericKey(args []sqltype.Value) (sqltype.Value, error) {
	n, err := numeric.Parse(args[0].(string))
	return string(n.Key()), err
}
