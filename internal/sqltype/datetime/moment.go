package datetime

import (
	"strings"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// part is a set of the things that a text may say once each.
type part uint16

const (
	partYear part = 1 << iota
	partMonth
	partDay
	partClock
	partZone
	partEra
	partMeridiem
	partWeekday

	partDate = partYear | partMonth | partDay
)

// moment gathers the fields of a date, a time or a timestamp.
type moment struct {
	sessionZone *time.Location
	timeOnly    bool

	seen             part
	year, month, day int64
	dayOfYear        int64
	// shortYear is a year of one or two digits; exactYear one that counts 1 BC as 0.
	shortYear, exactYear bool
	namedMonth, bc, pm   bool
	hours, clock         int64
	infinity             int64
	// A zone is given either by name or by offset.
	zone   *time.Location
	offset int
}

func (m *moment) mark(parts part) error {
	if m.seen&parts != 0 {
		return errFormat
	}
	m.seen |= parts
	return nil
}

func (m *moment) read(text string) error {
	tokens, err := tokenize(text, isDateKeyword)
	for i := 0; i < len(tokens) && err == nil; i++ {
		switch token := tokens[i]; {
		case token == "t" && i+1 < len(tokens) && isDigit(tokens[i+1][0]) && (m.timeOnly || m.seen&partDate == partDate):
			i++
			err = m.readTime(tokens[i])
		case token == "j" && i+1 < len(tokens):
			i++
			err = m.readJulian(tokens[i])
		default:
			err = m.readToken(token)
		}
	}
	if err != nil {
		return err
	}
	return m.settleClock()
}

func (m *moment) readToken(token string) error {
	signed := token[0] == '+' || token[0] == '-'
	switch {
	case signed && isDigit(token[1]):
		return m.readOffset(token)
	case signed || span(token, 0, letters) == len(token):
		return m.readWord(token)
	case isLetter(token[0]) && (m.timeOnly || m.seen&(partMonth|partDay) == partMonth|partDay):
		return m.readZone(token)
	case isLetter(token[0]):
		return m.readDate(token)
	case strings.Contains(token, ":"), m.seen&partDate == partDate, m.timeOnly && strings.Count(token, "-")+strings.Count(token, "/") < 2:
		return m.readTime(token)
	case allDigits(token):
		return m.readNumber(token)
	}
	return m.readDate(token)
}

// readTime reads a time with colons, or one run together as hhmm[ss[.f]] that may end in a negative offset.
func (m *moment) readTime(token string) (err error) {
	if !strings.Contains(token, ":") {
		if i := strings.IndexByte(token, '-'); i >= 0 {
			if err := m.readOffset(token[i:]); err != nil {
				return err
			}
			token = token[:i]
		}
		length := span(token, 0, digits)
		if length != 4 && length != 6 {
			return errFormat
		}
		token = token[:2] + ":" + token[2:4] + ":" + token[4:]
	}
	if m.hours, m.clock, err = readClock(token); err != nil {
		return err
	}
	if m.hours > 24 || m.hours*Hour+m.clock > Day {
		return errField
	}
	return m.mark(partClock)
}

func (m *moment) settleClock() error {
	if m.seen&partMeridiem != 0 {
		if m.hours > 12 {
			return errField
		}
		if m.hours %= 12; m.pm {
			m.hours += 12
		}
	}
	m.clock += m.hours * Hour
	return nil
}

func (m *moment) readOffset(token string) error {
	parts := strings.Split(token[1:], ":")
	if length := len(parts[0]); len(parts) == 1 && length > 2 && allDigits(parts[0]) {
		parts = []string{parts[0][:length-2], parts[0][length-2:]}
	}
	if len(parts) > 3 {
		return errFormat
	}
	m.offset = 0
	for i, limit := range [...]int64{15, 59, 59} {
		m.offset *= 60
		if i >= len(parts) {
			continue
		}
		if parts[i] != "" && !allDigits(parts[i]) {
			return errFormat
		}
		value, err := count(parts[i])
		if err != nil || value > limit {
			return errOffset
		}
		m.offset += int(value)
	}
	if token[0] == '-' {
		m.offset = -m.offset
	}
	return m.mark(partZone)
}

func (m *moment) readZone(name string) error {
	zone, ok := zoneByName(name)
	if !ok {
		return sqlerr.New(pgerrcode.InvalidParameterValue, `time zone "%s" not recognized`, name).
			WithHint("Use a name such as Europe/Madrid, or an offset such as +01:00.")
	}
	m.zone = zone
	return m.mark(partZone)
}

func (m *moment) readWord(word string) error {
	if month := monthNames[word]; month != 0 {
		return m.readMonthName(month)
	}
	if minutes, ok := abbreviations[word]; ok {
		m.offset = minutes * 60
		return m.mark(partZone)
	}
	switch word {
	case "at", "on":
		return nil
	case "am", "pm":
		m.pm = word == "pm"
		return m.mark(partMeridiem)
	case "ad", "bc":
		m.bc = word == "bc"
		return m.mark(partEra)
	case "allballs":
		return m.mark(partClock | partZone)
	case "now":
		now := time.Now().UnixMicro()
		m.offset = offsetAtMicros(now, m.sessionZone)
		days, clock := split(now, m.offset)
		m.clock = clock
		return m.setDays(days, partClock|partZone)
	}
	if weekdayNames[word] {
		return m.mark(partWeekday)
	}
	if _, known := namedZones()[word]; known {
		return m.readZone(word)
	}
	return m.readSpecialDay(word)
}

func (m *moment) readSpecialDay(word string) error {
	if m.timeOnly {
		return errFormat
	}
	switch word {
	case "infinity", "+infinity":
		m.infinity = 1
	case "-infinity":
		m.infinity = -1
	case "epoch":
	default:
		distance, ok := relativeDays[word]
		if !ok {
			return errFormat
		}
		today, _ := Split(time.Now().UnixMicro(), m.sessionZone)
		return m.setDays(today+distance, 0)
	}
	return m.setDays(0, partClock|partZone|partEra)
}
