package sqlite

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/headgatedb/headgate/internal/sqltype"
)

// These are the ISO 8601 forms that SQLite's date functions read. Digits past the microsecond must be zeros.
const clockPattern = `(\d\d):(\d\d)(?::(\d\d)(?:\.(\d{1,6})0*)?)?`

var (
	timePattern      = regexp.MustCompile(`^` + clockPattern + `$`)
	timestampPattern = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[ T]` + clockPattern + ` ?(?:Z|([+-])([01]\d)(?::?([0-5]\d))?)?)?$`)
)

// parseTemporal reads text as a date or a time, if that loses nothing. Without an offset it is in UTC.
func parseTemporal(text string, kind sqltype.Kind) (int64, bool) {
	if kind == sqltype.Time {
		match := timePattern.FindStringSubmatch(text)
		if match == nil {
			return 0, false
		}
		return clockMicros(match[1:])
	}
	match := timestampPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	day, err := time.Parse(time.DateOnly, match[1])
	clock, valid := clockMicros(match[2:6])
	if err != nil || !valid {
		return 0, false
	}
	offset := int64(number(match[6]+match[7])*60+number(match[6]+cmp.Or(match[8], "0"))) * time.Minute.Microseconds()
	switch kind {
	case sqltype.Date:
		return day.UnixMicro() / sqltype.EndOfDay, clock == 0 && offset == 0
	case sqltype.Timestamp:
		return day.UnixMicro() + clock, offset == 0
	}
	return day.UnixMicro() + clock - offset, kind == sqltype.TimestampTZ
}

// clockMicros takes hours, minutes, seconds and decimals, of which any may be empty.
func clockMicros(parts []string) (int64, bool) {
	hours, minutes, seconds := number(parts[0]), number(parts[1]), number(parts[2])
	micros := number(parts[3] + strings.Repeat("0", 6-len(parts[3])))
	return int64((hours*60+minutes)*60+seconds)*1e6 + int64(micros), hours < 24 && minutes < 60 && seconds < 60
}

// number reads digits that are known to be a small integer, or nothing as 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
