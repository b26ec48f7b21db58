package duckdb

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/sqltype/datetime"
)

var dateTimeFunctions = []function{
	{name: "hg_interval_multiply", params: kinds{sqltype.Interval, sqltype.Float8}, result: sqltype.Interval, call: multiplyInterval},
	{name: "hg_interval_divide", params: kinds{sqltype.Interval, sqltype.Float8}, result: sqltype.Interval, call: divideInterval},
	// hg_shift_timestamp(timestamptz, interval, zone) adds months and days by the zone's calendar.
	{
		name: "hg_shift_timestamp", params: kinds{sqltype.TimestampTZ, sqltype.Interval, sqltype.Text}, result: sqltype.TimestampTZ,
		perChunk: func() rowFunc { return new(lastZone).shift },
	},
	// hg_zone_name returns a name that AT TIME ZONE reads as the TimeZone setting does, and refuses any other.
	{name: "hg_zone_name", params: textParams(1), result: sqltype.Text, perChunk: func() rowFunc { return new(lastZone).check }},
	{name: "hg_to_timestamp", params: kinds{sqltype.Float8}, result: sqltype.TimestampTZ, call: fromEpoch},
	{name: "hg_make_date", params: kinds{sqltype.Int4, sqltype.Int4, sqltype.Int4}, result: sqltype.Date, call: makeDate},
}

func multiplyInterval(args []sqltype.Value) (sqltype.Value, error) {
	return scaleInterval(args[0].(string), func(part float64) float64 { return part * args[1].(float64) })
}

func divideInterval(args []sqltype.Value) (sqltype.Value, error) {
	divisor := args[1].(float64)
	if divisor == 0 {
		return nil, sqlerr.New(pgerrcode.DivisionByZero, "division by zero")
	}
	return scaleInterval(args[0].(string), func(part float64) float64 { return part / divisor })
}

// scaleInterval scales each part, and spills the fraction of a month into days and that of a day into time.
func scaleInterval(text string, scale func(float64) float64) (sqltype.Value, error) {
	const daysPerMonth, secondsPerDay = 30, 86400
	interval, err := datetime.ParseInterval(text)
	toMillionths := func(x float64) float64 { return math.RoundToEven(x*1e6) / 1e6 }
	months, monthFraction := math.Modf(scale(float64(interval.Months)))
	days, dayFraction := math.Modf(scale(float64(interval.Days)))
	spilledDays, spilledFraction := math.Modf(toMillionths(monthFraction * daysPerMonth))
	seconds := toMillionths((dayFraction + spilledFraction) * secondsPerDay)
	carried := math.Trunc(seconds / secondsPerDay)
	days += spilledDays + carried
	micros := math.RoundToEven(scale(float64(interval.Micros)) + (seconds-carried*secondsPerDay)*datetime.Second)
	if inRange := math.Abs(months) <= math.MaxInt32 && math.Abs(days) <= math.MaxInt32 && math.Abs(micros) < math.MaxInt64; !inRange {
		return nil, sqlerr.New(pgerrcode.DatetimeFieldOverflow, "interval out of range")
	}
	return datetime.Interval{Months: int32(months), Days: int32(days), Micros: int64(micros)}.String(), err
}

// lastZone remembers the last zone that it loaded.
type lastZone struct {
	name string
	zone *time.Location
}

func (z *lastZone) load(name string) (err error) {
	if z.zone == nil || name != z.name {
		z.name = name
		z.zone, err = sqltype.LoadZone(name)
	}
	return err
}

func (z *lastZone) check(args []sqltype.Value) (sqltype.Value, error) {
	const hint = "Use a name such as 'Europe/Madrid' or 'UTC'."
	name := args[0].(string)
	upper := strings.ToUpper(name)
	if !strings.Contains(name, "/") && !strings.HasPrefix(upper, "UTC") && upper != "GMT" {
		return nil, sqlerr.Unsupported(`AT TIME ZONE with an abbreviation or offset ("%s")`, name).WithHint(hint)
	}
	if z.load(name) != nil {
		return nil, sqlerr.New(pgerrcode.InvalidParameterValue, `time zone "%s" not recognized`, name).WithHint(hint)
	}
	return name, nil
}

func (z *lastZone) shift(args []sqltype.Value) (sqltype.Value, error) {
	instant := args[0].(int64)
	if err := z.load(args[2].(string)); err != nil || !datetime.IsFiniteTimestamp(instant) {
		return instant, err
	}
	interval, err := datetime.ParseInterval(args[1].(string))
	if err == nil && interval.Months != 0 {
		days, clock := datetime.Split(instant, z.zone)
		instant, err = datetime.Join(addMonths(days, int(interval.Months)), clock, z.zone)
	}
	if err == nil && interval.Days != 0 {
		days, clock := datetime.Split(instant, z.zone)
		instant, err = datetime.Join(days+int64(interval.Days), clock, z.zone)
	}
	shifted := instant + interval.Micros
	if err == nil && ((shifted < instant) != (interval.Micros < 0) || !datetime.IsFiniteTimestamp(shifted)) {
		err = datetime.ErrTimestampRange
	}
	return shifted, err
}

// addMonths keeps the day of the month, or takes the last if the new month is too short.
func addMonths(days int64, months int) int64 {
	const secondsPerDay = 86400
	year, month, day := time.Unix(days*secondsPerDay, 0).UTC().Date()
	last := time.Date(year, month+time.Month(months)+1, 0, 0, 0, 0, 0, time.UTC)
	return last.Unix()/secondsPerDay - int64(max(last.Day()-day, 0))
}

func fromEpoch(args []sqltype.Value) (sqltype.Value, error) {
	const epochSeconds = datetime.PostgresEpoch * 86400
	seconds := args[0].(float64)
	if math.IsInf(seconds, 0) {
		return int64(math.Copysign(1, seconds)) * sqltype.TimestampInfinity, nil
	}
	// PostgreSQL rounds after moving to its own epoch.
	micros := math.RoundToEven((seconds - epochSeconds) * datetime.Second)
	instant := int64(micros) + epochSeconds*datetime.Second
	if inRange := math.Abs(micros) < math.MaxInt64; !inRange || !datetime.IsFiniteTimestamp(instant) {
		return nil, datetime.ErrTimestampRange
	}
	return instant, nil
}

func makeDate(args []sqltype.Value) (sqltype.Value, error) {
	year, month, day, era := args[0].(int64), args[1].(int64), args[2].(int64), ""
	if year < 0 {
		year, era = -year, " BC"
	}
	days, err := datetime.ParseDate(fmt.Sprintf("%04d-%02d-%02d%s", year, month, day, era), time.UTC)
	if err != nil || month < 1 || month > 12 || day < 1 {
		return nil, sqlerr.New(pgerrcode.DatetimeFieldOverflow, "date field value out of range: %d-%02d-%02d", args[0], month, day)
	}
	return days, nil
}
