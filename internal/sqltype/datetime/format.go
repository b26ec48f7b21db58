package datetime

import (
	"strconv"
	"time"
)

// AppendDate prints a date.
func AppendDate(dst []byte, days int64) []byte {
	if days == dateInfinity || days == -dateInfinity {
		return appendInfinity(dst, days)
	}
	return appendEra(appendDay(dst, days))
}

// AppendTimestamp prints a timestamp without time zone.
func AppendTimestamp(dst []byte, micros int64) []byte {
	if isInfinite(micros) {
		return appendInfinity(dst, micros)
	}
	return appendEra(appendLocal(dst, micros, 0))
}

// AppendTimestampTZ prints an instant as a zone's clocks show it, with the offset.
func AppendTimestampTZ(dst []byte, micros int64, zone *time.Location) []byte {
	if isInfinite(micros) {
		return appendInfinity(dst, micros)
	}
	offset := offsetAtMicros(micros, zone)
	dst, bc := appendLocal(dst, micros, offset)
	return appendEra(appendOffset(dst, offset), bc)
}

// AppendTime prints a time of day.
func AppendTime(dst []byte, micros int64) []byte { return appendClock(dst, uint64(micros)) }

func appendInfinity(dst []byte, sign int64) []byte {
	if sign < 0 {
		dst = append(dst, '-')
	}
	return append(dst, "infinity"...)
}

func appendEra(dst []byte, bc bool) []byte {
	if bc {
		return append(dst, " BC"...)
	}
	return dst
}

func appendLocal(dst []byte, micros int64, offset int) (_ []byte, bc bool) {
	days, clock := split(micros, offset)
	dst, bc = appendDay(dst, days)
	return AppendTime(append(dst, ' '), clock), bc
}

func appendDay(dst []byte, days int64) (_ []byte, bc bool) {
	year, month, day := time.Unix(days*secondsPerDay, 0).UTC().Date()
	if bc = year <= 0; bc {
		year = 1 - year
	}
	dst = appendTwoDigits(appendTwoDigits(dst, uint64(year/100)), uint64(year%100))
	dst = appendTwoDigits(append(dst, '-'), uint64(month))
	return appendTwoDigits(append(dst, '-'), uint64(day)), bc
}

func appendClock(dst []byte, micros uint64) []byte {
	dst = appendTwoDigits(dst, micros/Hour)
	dst = appendTwoDigits(append(dst, ':'), micros/Minute%60)
	dst = appendTwoDigits(append(dst, ':'), micros/Second%60)
	fraction := micros % Second
	if fraction != 0 {
		dst = append(dst, '.')
	}
	for ; fraction != 0; fraction = fraction * 10 % Second {
		dst = append(dst, byte('0'+fraction*10/Second))
	}
	return dst
}

func appendOffset(dst []byte, offset int) []byte {
	sign := byte('+')
	if offset < 0 {
		sign, offset = '-', -offset
	}
	dst = appendTwoDigits(append(dst, sign), uint64(offset/3600))
	if offset%3600 != 0 {
		dst = appendTwoDigits(append(dst, ':'), uint64(offset/60%60))
	}
	if offset%60 != 0 {
		dst = appendTwoDigits(append(dst, ':'), uint64(offset%60))
	}
	return dst
}

// appendTwoDigits prints at least two digits.
func appendTwoDigits(dst []byte, value uint64) []byte {
	if value >= 100 {
		return strconv.AppendUint(dst, value, 10)
	}
	return append(dst, byte('0'+value/10), byte('0'+value%10))
}
