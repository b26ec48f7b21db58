package postgres

import (
	"math"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// The server counts from 2000 and the gateway from 1970.
const (
	epochDays   = 10957
	epochMicros = epochDays * sqltype.EndOfDay
	// lastTimestamp is the latest of the server's timestamps that can be counted from 1970.
	lastTimestamp = sqltype.TimestampInfinity - 1 - epochMicros

	firstDayOfYear1   = -719162
	lastDayOfYear9999 = 2932896
)

// bounds says which values of a date or time type can be stored, and what 'clamp' makes of the rest.
type bounds struct {
	// first and last are constants for the server.
	first, last         string
	clampLow, clampHigh int64
	icebergType         string
}

var temporalBounds = map[sqltype.Kind]bounds{
	sqltype.Date:        {"'4714-11-24 BC'", "'5874897-12-31'", firstDayOfYear1, lastDayOfYear9999, "date"},
	sqltype.Time:        {"'00:00'", "'23:59:59.999999'", 0, sqltype.EndOfDay - 1, "time"},
	sqltype.Timestamp:   timestampBounds("timestamp"),
	sqltype.TimestampTZ: timestampBounds("timestamptz"),
}

func timestampBounds(icebergType string) bounds {
	return bounds{
		first: "'4714-11-24 00:00+00 BC'", last: "'294247-01-10 04:00:54.775806+00'", icebergType: icebergType,
		clampLow: firstDayOfYear1 * sqltype.EndOfDay, clampHigh: (lastDayOfYear9999+1)*sqltype.EndOfDay - 1,
	}
}

// appendUnstorable handles an infinity or time '24:00', given as the gateway's value for it.
func (d *decoder) appendUnstorable(value int64) error {
	if d.passUnstorable {
		return d.vector.Append(value)
	}
	text := fill.Quote(sqltype.FormatText(d.vector.Type, value, time.UTC))
	misfit := d.temporalMisfit(text, value > 0)
	if !d.nested && d.kind != sqltype.Time {
		misfit.Remedy = func(column string) string { return "NULLIF(" + column + ", " + text + ")" }
	}
	return d.column.Settle(d.vector, misfit)
}

// appendFarTimestamp handles a timestamp, as the server counts it, that is infinite or past lastTimestamp.
func (d *decoder) appendFarTimestamp(micros int64) error {
	switch micros {
	case math.MaxInt64:
		return d.appendUnstorable(sqltype.TimestampInfinity)
	case math.MinInt64:
		return d.appendUnstorable(-sqltype.TimestampInfinity)
	}
	text := time.Unix(micros/1e6+epochMicros/1e6, micros%1e6*1e3).UTC().Format("2006-01-02 15:04:05.999999")
	if d.kind == sqltype.TimestampTZ {
		text += "+00"
	}
	return d.column.Settle(d.vector, d.temporalMisfit(fill.Quote(text), true))
}

// settleInterval handles an infinite interval, which could be stored as text but never read again.
func (d *decoder) settleInterval(text []byte) error {
	return d.column.Settle(d.vector, &fill.Misfit{Code: pgerrcode.DatetimeFieldOverflow, Value: fill.Quote(string(text)), As: "a finite interval"})
}

func (d *decoder) temporalMisfit(value string, high bool) *fill.Misfit {
	b := temporalBounds[d.kind]
	misfit := &fill.Misfit{Code: pgerrcode.DatetimeFieldOverflow, Value: value, As: "an Iceberg " + b.icebergType, Nearest: b.clampLow}
	if high {
		misfit.Nearest = b.clampHigh
	}
	return misfit
}
