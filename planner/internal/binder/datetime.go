package binder

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// unitSpellings gives each unit of extract and date_trunc its name, then its other spellings.
var unitSpellings = []string{
	"microseconds microsecond us usec usecs useconds", "milliseconds millisecond ms msec msecs mseconds",
	"second seconds s sec secs", "minute minutes m min mins", "hour hours h hr hrs", "day days d", "week weeks w",
	"month months mon mons", "quarter qtr", "year years y yr yrs", "decade decades dec decs",
	"century centuries c cent", "millennium millennia mil mils",
	"dow", "isodow", "doy", "isoyear", "epoch", "julian j", "timezone", "timezone_hour", "timezone_minute",
}

const (
	clockUnits    = "microseconds milliseconds second minute hour "
	periodUnits   = "day month quarter year decade century millennium "
	calendarUnits = periodUnits + "week dow isodow doy isoyear "
)

var extractable = map[sqltype.Kind]string{
	sqltype.Date:        calendarUnits + "epoch",
	sqltype.Time:        clockUnits + "epoch",
	sqltype.Timestamp:   clockUnits + calendarUnits + "epoch",
	sqltype.TimestampTZ: clockUnits + calendarUnits + "epoch",
	sqltype.Interval:    clockUnits + "day month year epoch",
}

// takeUnit moves the unit of a call from its first argument into its name.
func takeUnit(call *plan.Call, allowed string) (unit string, ok bool, err error) {
	written, ok, err := keywordArgument(call, 0)
	if !ok {
		return "", false, err
	}
	label := typeLabel(call.Args[0].Type())
	for _, spellings := range unitSpellings {
		if names := strings.Fields(spellings); slices.Contains(names, written) {
			if !slices.Contains(strings.Fields(allowed), names[0]) {
				return "", false, sqlerr.New(pgerrcode.FeatureNotSupported, `unit "%s" not supported for type %s`, written, label).
					WithHint("Use one of: %s.", strings.Join(strings.Fields(allowed), ", "))
			}
			call.Func += " " + names[0]
			return names[0], true, nil
		}
	}
	return "", false, sqlerr.New(pgerrcode.InvalidParameterValue, `unit "%s" not recognized for type %s`, written, label).
		Suggest(written, strings.Fields(allowed))
}

func extraction(b *Binder, call *plan.Call) (plan.Expr, error) {
	kind := call.Args[1].Type().Kind
	unit, ok, err := takeUnit(call, extractable[kind])
	if !ok {
		return &plan.Const{Of: call.Returns}, err
	}
	whole, scale := 10, 0
	switch {
	case unit == "epoch" && kind == sqltype.Date:
		whole = 18
	case unit == "epoch":
		whole, scale = 18, 6
	case unit == "second":
		scale = 6
	case unit == "milliseconds":
		scale = 3
	}
	call.Returns = decimalType(whole, scale, sqltype.Computed)
	if kind == sqltype.TimestampTZ && unit != "epoch" {
		call.Args[0], err = b.convert(call.Args[0], sqltype.Of(sqltype.Timestamp), false)
	}
	return call, err
}

func datePart(b *Binder, call *plan.Call) (_ plan.Expr, err error) {
	if call.Args[1].Type().Kind == sqltype.Date {
		if call.Args[1], err = b.convert(call.Args[1], sqltype.Of(sqltype.Timestamp), false); err != nil {
			return nil, err
		}
	}
	call.Func = "extract"
	part, err := extraction(b, call)
	if err != nil {
		return nil, err
	}
	return b.convert(part, sqltype.Of(sqltype.Float8), false)
}

// truncation binds date_trunc, which cuts a timestamptz by the session's clock.
func truncation(b *Binder, call *plan.Call) (plan.Expr, error) {
	unit, ok, err := takeUnit(call, clockUnits+"day week month quarter year")
	if !ok {
		return &plan.Const{Of: call.Returns}, err
	}
	if call.Returns.Kind == sqltype.Timestamp {
		return call, nil
	}
	timestamp := sqltype.Of(sqltype.Timestamp)
	cut := func(instant plan.Expr) (local, truncated plan.Expr) {
		local = &plan.Cast{Arg: instant, To: timestamp}
		return local, &plan.Call{Func: call.Func, Args: []plan.Expr{local}, Returns: timestamp}
	}
	if !slices.Contains(strings.Fields(clockUnits), unit) {
		_, truncated := cut(call.Args[0])
		return b.convert(truncated, call.Returns, false)
	}
	// Within a day the offset is kept, even in an hour that the clock shows twice.
	return b.share(call.Args[0], func(instant plan.Expr) (plan.Expr, error) {
		local, truncated := cut(instant)
		return &plan.Call{Func: "rewind", Args: []plan.Expr{instant, local, truncated}, Returns: call.Returns}, nil
	})
}

// intervalFields names the masks by which the parser reports the unit of INTERVAL '3' DAY.
var intervalFields = map[int32]string{1 << 1: "months", 1 << 2: "years", 1 << 3: "days", 1 << 10: "hours", 1 << 11: "minutes", 1 << 12: "seconds"}

// intervalWithUnit respells a whole number followed by one unit as a plain interval literal.
func intervalWithUnit(cast *pg.TypeCast) (*plan.Const, bool) {
	if len(cast.TypeName.Typmods) != 1 || len(cast.TypeName.ArrayBounds) > 0 || builtinName(cast.TypeName.Names) != "interval" {
		return nil, false
	}
	unit := intervalFields[cast.TypeName.Typmods[0].GetAConst().GetIval().GetIval()]
	count := strings.TrimSpace(cast.Arg.GetAConst().GetSval().GetSval())
	if _, err := strconv.Atoi(count); err != nil || unit == "" {
		return nil, false
	}
	return &plan.Const{Value: count + " " + unit}, true
}
