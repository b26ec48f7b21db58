package sqltype

import (
	"math"
	"strconv"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype/numeric"
)

func (k Kind) isInteger() bool { return k == Int2 || k == Int4 || k == Int8 || k == OID }

func (k Kind) isFloat() bool { return k == Float4 || k == Float8 }

func (k Kind) isNumber() bool { return k.isInteger() || k.isFloat() || k == Numeric }

func errRange(kind Kind) error {
	name := kinds[kind].display
	if kind == OID {
		name = "OID"
	}
	return sqlerr.New(pgerrcode.NumericValueOutOfRange, "%s out of range", name)
}

// convertNumber casts between two different kinds of number.
func convertNumber(v Value, from, to Kind) (Value, error) {
	switch {
	case from.isInteger():
		return convertInteger(v.(int64), from, to)
	case from.isFloat():
		return convertFloat(v.(float64), from, to)
	case to.isFloat():
		return parseFloat(to, v.(string))
	}
	number, err := numeric.Parse(v.(string))
	switch {
	case err != nil:
		return nil, err
	case number.IsNaN():
		return nil, sqlerr.New(pgerrcode.FeatureNotSupported, "cannot convert NaN to %s", Of(to))
	case !number.IsFinite():
		return nil, sqlerr.New(pgerrcode.FeatureNotSupported, "cannot convert infinity to %s", Of(to))
	}
	value, fits := number.Int64()
	if !fits {
		return nil, errRange(to)
	}
	return convertInteger(value, Int8, to)
}

func convertInteger(value int64, from, to Kind) (Value, error) {
	switch {
	case to == Numeric:
		return numeric.FromInt(value), nil
	case to == Float4:
		return float64(float32(value)), nil
	case to == Float8:
		return float64(value), nil
	case to == OID && from != Int8:
		return int64(uint32(value)), nil
	case from == OID && to == Int4:
		return int64(int32(value)), nil
	case !to.holds(value):
		return nil, errRange(to)
	}
	return value, nil
}

func convertFloat(value float64, from, to Kind) (Value, error) {
	switch to {
	case Float8:
		return value, nil
	case Float4:
		narrow := float64(float32(value))
		if math.IsInf(narrow, 0) && !math.IsInf(value, 0) {
			return nil, sqlerr.New(pgerrcode.NumericValueOutOfRange, "value out of range: overflow")
		}
		if narrow == 0 && value != 0 {
			return nil, sqlerr.New(pgerrcode.NumericValueOutOfRange, "value out of range: underflow")
		}
		return narrow, nil
	case Numeric:
		return numeric.Parse(strconv.FormatFloat(value, 'g', floatFormatOf(from).digits, 64))
	}
	rounded := math.RoundToEven(value)
	if math.IsNaN(rounded) || rounded < math.MinInt64 || rounded >= -math.MinInt64 {
		return nil, errRange(to)
	}
	return convertInteger(int64(rounded), Int8, to)
}
