package datetime

import (
	"math"
	"strconv"
)

// Interval is a length of time in three independent parts, laid out as the engine's.
type Interval struct {
	Months, Days int32
	Micros       int64
}

// PostgreSQL's infinite intervals have every part at its extreme.
var (
	intervalInfinity    = Interval{math.MaxInt32, math.MaxInt32, math.MaxInt64}
	intervalNegInfinity = Interval{math.MinInt32, math.MinInt32, math.MinInt64}
)

// IsFinite reports whether i is neither infinity nor -infinity.
func (i Interval) IsFinite() bool { return i != intervalInfinity && i != intervalNegInfinity }

func (i Interval) String() string { return string(i.Append(nil)) }

// Append prints i.
func (i Interval) Append(dst []byte) []byte {
	if !i.IsFinite() {
		return appendInfinity(dst, i.Micros)
	}
	// previous is the last part printed. After a negative one, a positive one shows its sign.
	var previous int32
	for _, part := range [...]struct {
		count int32
		unit  string
	}{{i.Months / 12, " year"}, {i.Months % 12, " mon"}, {i.Days, " day"}} {
		if part.count == 0 {
			continue
		}
		dst = appendSeparator(dst, previous, part.count > 0)
		if dst = append(strconv.AppendInt(dst, int64(part.count), 10), part.unit...); part.count != 1 {
			dst = append(dst, 's')
		}
		previous = part.count
	}
	if i.Micros == 0 && previous != 0 {
		return dst
	}
	if dst = appendSeparator(dst, previous, i.Micros > 0); i.Micros < 0 {
		return appendClock(append(dst, '-'), -uint64(i.Micros))
	}
	return appendClock(dst, uint64(i.Micros))
}

func appendSeparator(dst []byte, previous int32, positive bool) []byte {
	if previous != 0 {
		dst = append(dst, ' ')
	}
	if previous < 0 && positive {
		dst = append(dst, '+')
	}
	return dst
}

// unit is a unit of an interval's text. One of months, days and micros gives its length.
type unit struct {
	months, days, micros int64
}

var (
	unitMicrosecond = unit{micros: 1}
	unitMillisecond = unit{micros: 1000}
	unitSecond      = unit{micros: Second}
	unitMinute      = unit{micros: Minute}
	unitHour        = unit{micros: Hour}
	unitDay         = unit{days: 1}
	unitWeek        = unit{days: 7}
	unitMonth       = unit{months: 1}
	unitYear        = unit{months: 12}
)

// intervalSum adds up the quantities of a text.
type intervalSum struct {
	// Years stand apart until the end, because PostgreSQL bounds them separately.
	years, months, days, micros int64
	overflow                    bool
}

// add adds whole + fraction units. A fraction spills into the smaller parts, a month counting 30 days.
func (s *intervalSum) add(whole int64, fraction float64, u unit) {
	switch {
	case u.months >= 12:
		s.accumulate(&s.years, whole, u.months/12, math.MaxInt32)
		s.accumulate(&s.months, int64(math.RoundToEven(fraction*float64(u.months/12)*12)), 1, math.MaxInt32)
	case u.months > 0:
		s.accumulate(&s.months, whole, 1, math.MaxInt32)
		s.addDays(fraction * 30)
	case u.days > 0:
		s.accumulate(&s.days, whole, u.days, math.MaxInt32)
		s.addDays(fraction * float64(u.days))
	default:
		s.accumulate(&s.micros, whole, u.micros, math.MaxInt64)
		s.addMicros(fraction * float64(u.micros))
	}
}

func (s *intervalSum) addDays(days float64) {
	whole, fraction := math.Modf(days)
	s.accumulate(&s.days, int64(whole), 1, math.MaxInt32)
	s.addMicros(fraction * Day)
}

// addMicros rounds halves toward zero, as PostgreSQL does here.
func (s *intervalSum) addMicros(micros float64) {
	whole, fraction := math.Modf(micros)
	if math.Abs(fraction) > 0.5 {
		whole += math.Copysign(1, fraction)
	}
	s.accumulate(&s.micros, int64(whole), 1, math.MaxInt64)
}

// accumulate adds count * size to a total. Both must stay within -limit-1 and limit.
func (s *intervalSum) accumulate(total *int64, count, size, limit int64) {
	floor := -limit - 1
	product := count * size
	if count > limit/size || count < floor/size || product > 0 && *total > limit-product || product < 0 && *total < floor-product {
		s.overflow = true
		return
	}
	*total += product
}

func (s *intervalSum) negate() {
	var negated intervalSum
	negated.overflow = s.overflow || s.micros == math.MinInt64
	negated.accumulate(&negated.years, -s.years, 1, math.MaxInt32)
	negated.accumulate(&negated.months, -s.months, 1, math.MaxInt32)
	negated.accumulate(&negated.days, -s.days, 1, math.MaxInt32)
	negated.micros = -s.micros
	*s = negated
}
