package sqltype

import (
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype/datetime"
)

// Convert casts one value. An assignment refuses a string that is too long, where an explicit cast cuts it.
// Which casts a statement may use is not its concern. A nil zone is UTC.
func Convert(v Value, from, to Type, assignment bool, zone *time.Location) (Value, error) {
	switch {
	case v == nil:
		return nil, nil
	case to.IsString():
		return applyModifiers(to, castToString(v, from, to.Kind, zone), assignment)
	case from.Kind == Unknown, from.IsString(), from.Kind == to.Kind && to.Kind == Numeric, from.Kind == JSON && to.Kind == JSONB:
		return parseText(to, v.(string), assignment, zone)
	case from.Kind == Array && to.Kind == Array:
		return convertArray(v.([]Value), *from.Elem, *to.Elem, assignment, zone)
	case from.Kind == Struct && to.Kind == Struct && len(from.Fields) == len(to.Fields):
		return convertRecord(v.([]Value), from.Fields, to.Fields, assignment, zone)
	case from.Kind == JSONB && (to.Kind == Bool || to.Kind.isNumber()):
		return convertJSONScalar(v.(string), to)
	}
	converted, err := convertKind(v, from.Kind, to.Kind, zone)
	switch {
	case err != nil:
		return nil, err
	case converted == nil && from.Kind.isTemporal() && to.Kind == Time && from.Kind != Date:
		return nil, nil
	case converted == nil:
		return nil, sqlerr.New(pgerrcode.CannotCoerce, "cannot cast type %s to %s", from, to)
	}
	return applyModifiers(to, converted, assignment)
}

// convertKind returns what applyModifiers takes. It returns nil where there is no such cast, and for the time
// of an infinite timestamp.
func convertKind(v Value, from, to Kind, zone *time.Location) (Value, error) {
	switch {
	case from == to && from != Struct, from == JSONB && to == JSON:
		return v, nil
	case from.isNumber() && to.isNumber():
		return convertNumber(v, from, to)
	case from == Bool && to.isInteger():
		if v.(bool) {
			return int64(1), nil
		}
		return int64(0), nil
	case from.isInteger() && to == Bool:
		return v.(int64) != 0, nil
	case from.isTemporal() && (to.isTemporal() || to == Time && from != Date):
		return convertTemporal(v.(int64), from, to, zone)
	case from == Time && to == Interval:
		return datetime.Interval{Micros: v.(int64)}.String(), nil
	case from == Interval && to == Time:
		return intervalToTime(v.(string))
	}
	return nil, nil
}

func castToString(v Value, from Type, to Kind, zone *time.Location) string {
	switch {
	case from.Kind == Bool && to != Name:
		return strconv.FormatBool(v.(bool))
	case from.Kind == Char && to != Char:
		return strings.TrimRight(v.(string), " ")
	}
	return FormatText(from, v, zone)
}

func convertArray(elements []Value, from, to Type, assignment bool, zone *time.Location) (Value, error) {
	var array arrayBuilder
	for _, element := range elements {
		if err := array.add(Convert(element, from, to, assignment, zone)); err != nil {
			return nil, err
		}
	}
	return array.value(), nil
}

func convertRecord(values []Value, from, to []Field, assignment bool, zone *time.Location) (Value, error) {
	converted := make([]Value, len(values))
	for i, value := range values {
		var err error
		if converted[i], err = Convert(value, from[i].Type, to[i].Type, assignment, zone); err != nil {
			return nil, err
		}
	}
	return converted, nil
}

func convertJSONScalar(text string, to Type) (Value, error) {
	found := "numeric"
	for prefix, name := range jsonKinds {
		if strings.HasPrefix(text, prefix) {
			found = name
		}
	}
	switch {
	case found == "boolean" && to.Kind == Bool:
		return text == "true", nil
	case found == "numeric" && to.Kind != Bool:
		return Convert(text, Of(Numeric), to, false, nil)
	}
	return nil, sqlerr.New(pgerrcode.InvalidParameterValue, "cannot cast jsonb %s to type %s", found, Of(to.Kind))
}

var jsonKinds = map[string]string{"{": "object", "[": "array", `"`: "string", "n": "null", "t": "boolean", "f": "boolean"}

func (k Kind) isTemporal() bool { return k == Date || k == Timestamp || k == TimestampTZ }

// convertTemporal goes through the date and time of day that the value shows in the zone.
func convertTemporal(value int64, from, to Kind, zone *time.Location) (Value, error) {
	days, clock := value, int64(0)
	switch from {
	case Timestamp:
		days, clock = datetime.Split(value, time.UTC)
	case TimestampTZ:
		days, clock = datetime.Split(value, zone)
	}
	switch to {
	case Date:
		return days, nil
	case Timestamp:
		return datetime.Join(days, clock, time.UTC)
	case TimestampTZ:
		return datetime.Join(days, clock, zone)
	}
	if days == DateInfinity || days == -DateInfinity {
		return nil, nil
	}
	return clock, nil
}

func intervalToTime(text string) (int64, error) {
	interval, err := datetime.ParseInterval(text)
	if err == nil && !interval.IsFinite() {
		err = sqlerr.New(pgerrcode.DatetimeFieldOverflow, "cannot convert infinite interval to time")
	}
	return (interval.Micros%EndOfDay + EndOfDay) % EndOfDay, err
}
