package lake

import (
	"bytes"
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/apache/iceberg-go"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// fileStatistics decides from a manifest's metrics whether a file can be skipped. In doubt it cannot.
type fileStatistics struct {
	// fieldIDs maps the ids of a scan's columns to field ids.
	fieldIDs            map[int]int
	values, nulls, nans map[int]int64
	lowers, uppers      map[int][]byte
}

func newFileStatistics(file iceberg.DataFile, fieldIDs map[int]int) fileStatistics {
	return fileStatistics{fieldIDs, file.ValueCounts(), file.NullValueCounts(), file.NaNValueCounts(), file.LowerBoundValues(), file.UpperBoundValues()}
}

// mirrored gives each comparison with its operands swapped.
var mirrored = map[string]string{
	plan.Equal: plan.Equal, plan.Less: plan.Greater, plan.LessEq: plan.GreaterEq, plan.Greater: plan.Less, plan.GreaterEq: plan.LessEq,
}

// mayMatch is false only if the condition is true for no row of the file.
func (s fileStatistics) mayMatch(condition plan.Expr) bool {
	call, ok := condition.(*plan.Call)
	if !ok {
		return true
	}
	switch call.Func {
	case plan.And:
		return !slices.ContainsFunc(call.Args, func(arg plan.Expr) bool { return !s.mayMatch(arg) })
	case plan.Or:
		return slices.ContainsFunc(call.Args, s.mayMatch)
	case plan.In:
		return slices.ContainsFunc(call.Args[1:], func(item plan.Expr) bool { return s.mayCompare(call.Args[0], plan.Equal, item) })
	case plan.IsNull:
		id, _ := s.field(call.Args[0])
		nulls, known := s.nulls[id]
		return !known || nulls > 0
	case plan.IsNotNull:
		id, _ := s.field(call.Args[0])
		return !s.allNull(id)
	}
	if mirror, ok := mirrored[call.Func]; ok {
		return s.mayCompare(call.Args[0], call.Func, call.Args[1]) && s.mayCompare(call.Args[1], mirror, call.Args[0])
	}
	return true
}

// field returns the id and type of the field that an expression reads unchanged, or the id 0.
func (s fileStatistics) field(e plan.Expr) (int, sqltype.Type) {
	if column, ok := withoutExactCasts(e).(*plan.Column); ok {
		return s.fieldIDs[column.ID], column.Of
	}
	return 0, sqltype.Type{}
}

func (s fileStatistics) allNull(id int) bool {
	values, known := s.values[id]
	return known && values > 0 && values == s.nulls[id]
}

func (s fileStatistics) mayCompare(left plan.Expr, op string, right plan.Expr) bool {
	id, t := s.field(left)
	constant, ok := withoutExactCasts(right).(*plan.Const)
	if id == 0 || !ok {
		return true
	}
	if constant.Value == nil || s.allNull(id) {
		return false
	}
	lower, hasLower := compareBound(s.lowers[id], t, constant)
	upper, hasUpper := compareBound(s.uppers[id], t, constant)
	if nans, known := s.nans[id]; t.IsFloat() && (!known || nans > 0) {
		hasUpper = false // NaN is greater than every number, and is in no bound
	}
	switch op {
	case plan.Less:
		return !hasLower || lower < 0
	case plan.LessEq:
		return !hasLower || lower <= 0
	case plan.Greater:
		return !hasUpper || upper > 0
	case plan.GreaterEq:
		return !hasUpper || upper >= 0
	default:
		return (!hasLower || lower <= 0) && (!hasUpper || upper >= 0)
	}
}

// withoutExactCasts strips the casts that change neither a value nor its order.
func withoutExactCasts(e plan.Expr) plan.Expr {
	for {
		cast, ok := e.(*plan.Cast)
		if !ok || !isExactCast(cast.Arg.Type(), cast.To) {
			return e
		}
		e = cast.Arg
	}
}

func isExactCast(from, to sqltype.Type) bool {
	switch {
	case from.IsInteger() && to.IsInteger():
		return from.Kind <= to.Kind
	case (from.IsInteger() || from.Kind == sqltype.Numeric) && to.Kind == sqltype.Numeric:
		return to.Precision == 0 || from.IsInteger() || from.Precision > 0 && to.Scale >= from.Scale
	case isText(from) && isText(to):
		return to.Length == 0
	default:
		return from.Kind == sqltype.Float4 && to.Kind == sqltype.Float8
	}
}

// isText leaves out char(n), whose padding is stored but does not compare.
func isText(t sqltype.Type) bool { return t.Kind == sqltype.Text || t.Kind == sqltype.Varchar }

// compareBound orders a bound of a field of type t against a constant, where the stored bytes sort
// as the values do. Those of intervals, JSON and numerics held as text do not.
func compareBound(bound []byte, t sqltype.Type, constant *plan.Const) (order int, ok bool) {
	word := len(bound) == 4 || len(bound) == 8
	switch {
	case bound == nil:
		return 0, false
	case t.IsInteger() && word:
		return compareExact(new(big.Rat).SetInt64(littleEndian(bound)), constant)
	case t.IsDecimal() && len(bound) > 0:
		return compareExact(decimalValue(bound, t.Scale), constant)
	case t.IsFloat() && constant.Of.IsFloat() && word:
		return compareFloat(bound, constant)
	case t.Kind != constant.Of.Kind && (!isText(t) || !isText(constant.Of)):
		return 0, false
	}
	switch t.Kind {
	case sqltype.OID, sqltype.Date, sqltype.Time, sqltype.Timestamp, sqltype.TimestampTZ:
		if value, ok := constant.Value.(int64); ok && word {
			return cmp.Compare(littleEndian(bound), value), true
		}
	case sqltype.Text, sqltype.Varchar, sqltype.Bytea, sqltype.UUID:
		if value, ok := constant.Value.(string); ok {
			return bytes.Compare(bound, []byte(value)), true
		}
	}
	return 0, false
}

func compareExact(bound *big.Rat, constant *plan.Const) (order int, ok bool) {
	switch value := constant.Value.(type) {
	case int64:
		return bound.Cmp(new(big.Rat).SetInt64(value)), constant.Of.IsInteger()
	case string:
		if number, ok := new(big.Rat).SetString(value); ok && constant.Of.Kind == sqltype.Numeric {
			return bound.Cmp(number), true
		}
	}
	return 0, false
}

func decimalValue(bound []byte, scale int) *big.Rat {
	unscaled := new(big.Int).SetBytes(bound)
	if int8(bound[0]) < 0 {
		unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bound))))
	}
	return new(big.Rat).SetFrac(unscaled, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil))
}

func compareFloat(bound []byte, constant *plan.Const) (order int, ok bool) {
	number := math.Float64frombits(uint64(littleEndian(bound)))
	if len(bound) == 4 {
		number = float64(math.Float32frombits(uint32(littleEndian(bound))))
	}
	value, ok := constant.Value.(float64)
	if constant.Of.Kind == sqltype.Float4 {
		value = float64(float32(value))
	}
	return cmp.Compare(number, value), ok && !math.IsNaN(value) && !math.IsNaN(number)
}
