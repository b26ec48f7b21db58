package datetime

import (
	"errors"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// What can be wrong with a text. describe words it for the client.
var (
	errFormat = errors.New("bad format")
	errField  = errors.New("field out of range")
	errOffset = errors.New("offset out of range")
)

func describe(err error, typeName, text, example string) error {
	var described *sqlerr.Error
	switch {
	case errors.Is(err, errFormat):
		described = sqlerr.New(pgerrcode.InvalidDatetimeFormat, `invalid input syntax for type %s: "%s"`, typeName, text)
	case errors.Is(err, errField):
		described = sqlerr.New(pgerrcode.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, text)
	case errors.Is(err, errOffset):
		described = sqlerr.New(pgerrcode.InvalidTimeZoneDisplacementValue, `time zone displacement out of range: "%s"`, text)
	default:
		return err
	}
	return described.WithHint("Write it like '%s'.", example)
}

// ParseDate is date's input function. The zone decides what day 'today' is.
func ParseDate(text string, zone *time.Location) (days int64, err error) {
	m := moment{sessionZone: zone}
	if err = m.read(text); err == nil {
		days, err = m.date()
	}
	switch {
	case err != nil:
		return 0, describe(err, "date", text, "2024-12-31")
	case m.infinity == 0 && !IsFiniteDate(days):
		return 0, sqlerr.New(pgerrcode.DatetimeFieldOverflow, `date out of range: "%s"`, text)
	}
	return days, nil
}

// ParseTime is time's input function. A date or a zone in the text is checked and ignored.
func ParseTime(text string, zone *time.Location) (micros int64, err error) {
	m := moment{sessionZone: zone, timeOnly: true}
	if err = m.read(text); err == nil && m.seen&partDate != 0 {
		_, err = m.date()
	}
	if err == nil && m.seen&partClock == 0 {
		err = errFormat
	}
	return m.clock, describe(err, "time", text, "23:59:59.5")
}

// ParseTimestamp is the input function of timestamp without time zone. A zone in the text is ignored.
func ParseTimestamp(text string, zone *time.Location) (micros int64, err error) {
	micros, err = parseTimestamp(text, zone, false)
	return micros, describe(err, "timestamp", text, "2024-12-31 23:59:59")
}

// ParseTimestampTZ is the input function of timestamptz. A text that names no zone is read in the one given.
func ParseTimestampTZ(text string, zone *time.Location) (micros int64, err error) {
	micros, err = parseTimestamp(text, zone, true)
	return micros, describe(err, "timestamp with time zone", text, "2024-12-31 23:59:59+01")
}

func parseTimestamp(text string, zone *time.Location, zoned bool) (int64, error) {
	m := moment{sessionZone: zone}
	if err := m.read(text); err != nil {
		return 0, err
	}
	days, err := m.date()
	if err != nil || m.infinity != 0 {
		return m.infinity * timestampInfinity, err
	}
	offset := m.offset
	switch {
	case !zoned:
		offset = 0
	case m.zone != nil:
		offset = offsetOfLocal(days, m.clock, m.zone)
	case m.seen&partZone == 0:
		offset = offsetOfLocal(days, m.clock, zone)
	}
	micros, ok := join(days, m.clock, offset)
	if !ok {
		return 0, sqlerr.New(ErrTimestampRange.Code, `timestamp out of range: "%s"`, text).WithHint("%s", ErrTimestampRange.Hint)
	}
	return micros, nil
}
