// Package datetime reads and prints dates, times and intervals as PostgreSQL does with DateStyle ISO, MDY
// and IntervalStyle postgres. Dates are days and timestamps microseconds since 1970.
package datetime

import (
	"math"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// Lengths of time in microseconds.
const (
	Second = 1_000_000
	Minute = 60 * Second
	Hour   = 60 * Minute
	Day    = 24 * Hour
)

// PostgresEpoch is 2000-01-01, from which the binary forms count.
const PostgresEpoch = 10957

const (
	secondsPerDay     = Day / Second
	dateInfinity      = math.MaxInt32
	timestampInfinity = math.MaxInt64
	// Dates run from Julian day 0, 4714-11-24 BC, to 5874897-12-31.
	minDate = -2440588
	maxDate = 2145042905
)

// ErrTimestampRange is for a timestamp before 4714 BC, or beyond 64 bits of microseconds since 1970.
var ErrTimestampRange = sqlerr.New(pgerrcode.DatetimeFieldOverflow, "timestamp out of range").
	WithHint("Timestamps run from 4714-11-24 BC to 294247-01-10.")

// IsFiniteDate reports whether days is in the range of dates.
func IsFiniteDate(days int64) bool { return days >= minDate && days <= maxDate }

// IsFiniteTimestamp reports whether micros is in the range of timestamps.
func IsFiniteTimestamp(micros int64) bool { return micros >= minDate*Day && micros < timestampInfinity }

func isInfinite(micros int64) bool {
	return micros == timestampInfinity || micros == -timestampInfinity
}

// floorDiv returns a quotient rounded down, and its remainder.
func floorDiv(value, unit int64) (quotient, remainder int64) {
	quotient, remainder = value/unit, value%unit
	if remainder < 0 {
		return quotient - 1, remainder + unit
	}
	return quotient, remainder
}

// split returns the date and the time of day that an instant has at an offset in seconds east of UTC.
func split(micros int64, offset int) (days, clock int64) {
	days, clock = floorDiv(micros, Day)
	carry, clock := floorDiv(clock+int64(offset)*Second, Day)
	return days + carry, clock
}

// join is the reverse of split. It reports whether the result is in range.
func join(days, clock int64, offset int) (micros int64, ok bool) {
	carry, clock := floorDiv(clock-int64(offset)*Second, Day)
	days += carry
	if days < minDate || days > (timestampInfinity-1-clock)/Day {
		return 0, false
	}
	return days*Day + clock, true
}

// Split returns the date and the time of day that a timestamp shows in a zone. Infinities give infinite dates.
func Split(micros int64, zone *time.Location) (days, clock int64) {
	if isInfinite(micros) {
		return micros / timestampInfinity * dateInfinity, 0
	}
	return split(micros, offsetAtMicros(micros, zone))
}

// Join returns the timestamp at which a zone's clocks show a date and a time of day.
func Join(days, clock int64, zone *time.Location) (int64, error) {
	if days == dateInfinity || days == -dateInfinity {
		return days / dateInfinity * timestampInfinity, nil
	}
	micros, ok := join(days, clock, offsetOfLocal(days, clock, zone))
	if !ok {
		return 0, ErrTimestampRange
	}
	return micros, nil
}

// RoundTime keeps so many decimals of a second, halves away from zero.
func RoundTime(micros int64, decimals int) int64 {
	unit := int64(math.Pow10(6 - decimals))
	if micros < 0 {
		return (micros - unit/2) / unit * unit
	}
	return (micros + unit/2) / unit * unit
}

// RoundTimestamp keeps so many decimals of a second. As in PostgreSQL, halves go away from the year 2000.
func RoundTimestamp(micros int64, decimals int) (int64, error) {
	if isInfinite(micros) {
		return micros, nil
	}
	rounded := RoundTime(micros-PostgresEpoch*Day, decimals)
	if rounded >= timestampInfinity-PostgresEpoch*Day {
		return 0, ErrTimestampRange
	}
	return rounded + PostgresEpoch*Day, nil
}
