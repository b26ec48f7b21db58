package datetime

import (
	"strings"
	"time"
)

var monthNames, weekdayNames = func() (map[string]int64, map[string]bool) {
	months := map[string]int64{"sept": 9}
	for month := time.January; month <= time.December; month++ {
		name := strings.ToLower(month.String())
		months[name], months[name[:3]] = int64(month), int64(month)
	}
	weekdays := map[string]bool{"tues": true, "weds": true, "thur": true, "thurs": true}
	for day := time.Sunday; day <= time.Saturday; day++ {
		name := strings.ToLower(day.String())
		weekdays[name], weekdays[name[:3]] = true, true
	}
	return months, weekdays
}()

var relativeDays = map[string]int64{"yesterday": -1, "today": 0, "tomorrow": 1}

func isDateKeyword(word string) bool {
	switch word {
	case "t", "j", "am", "pm", "ad", "bc":
		return true
	}
	return monthNames[word] != 0 || weekdayNames[word]
}

// setDays sets the whole date, from a word that also settles the other parts given.
func (m *moment) setDays(days int64, others part) error {
	year, month, day := time.Unix(days*secondsPerDay, 0).UTC().Date()
	m.year, m.month, m.day, m.exactYear = int64(year), int64(month), int64(day), true
	return m.mark(partDate | others)
}

func (m *moment) readJulian(token string) error {
	day, err := count(token)
	if err != nil {
		return err
	}
	return m.setDays(day+minDate, 0)
}

func (m *moment) readMonthName(month int64) error {
	// In "8 January", the number was first taken for the month.
	if m.seen&(partMonth|partDay) == partMonth && !m.namedMonth && m.month >= 1 && m.month <= 31 {
		m.day, m.seen = m.month, m.seen&^partMonth|partDay
	}
	m.month, m.namedMonth = month, true
	return m.mark(partMonth)
}

// readDate reads a whole date whose fields are joined by punctuation.
func (m *moment) readDate(token string) error {
	fields := strings.FieldsFunc(token, func(r rune) bool { return !isDigit(byte(r)) && !isLetter(byte(r)) })
	for _, field := range fields {
		if month := monthNames[field]; month != 0 {
			if err := m.readMonthName(month); err != nil {
				return err
			}
		}
	}
	for _, field := range fields {
		if monthNames[field] == 0 {
			if err := m.readDateField(field); err != nil {
				return err
			}
		}
	}
	if len(fields) < 2 || m.seen&^(partZone|partWeekday) != partDate {
		return errFormat
	}
	return nil
}

// readNumber reads a number that stands alone before the date is complete.
func (m *moment) readNumber(token string) error {
	if len(token) < 6 || m.seen&partDate != 0 {
		return m.readDateField(token)
	}
	dayStart := len(token) - 2
	year, err := count(token[:dayStart-2])
	m.year, m.shortYear = year, len(token) == 6
	m.month, _ = count(token[dayStart-2 : dayStart])
	m.day, _ = count(token[dayStart:])
	m.seen |= partDate
	return err
}

// readDateField decides what a number is from the fields before it. A long one is a year, and
// otherwise the order is month, day, year.
func (m *moment) readDateField(field string) error {
	value, err := count(field)
	if err != nil {
		return err
	}
	long := len(field) > 2
	switch known := m.seen & partDate; {
	case known == partYear && len(field) == 3 && value >= 1 && value <= 366:
		m.dayOfYear, m.month, m.day = value, 1, 1
		return m.mark(partMonth | partDay)
	case known == partMonth|partDay, long && (known == 0 || known == partMonth && m.namedMonth):
		m.year, m.shortYear = value, !long
		return m.mark(partYear)
	case known&partMonth == 0:
		m.month = value
		return m.mark(partMonth)
	}
	m.day = value
	return m.mark(partDay)
}

// date checks the date's fields and returns its day.
func (m *moment) date() (days int64, err error) {
	if m.infinity != 0 {
		return m.infinity * dateInfinity, nil
	}
	year := m.year
	switch {
	case m.exactYear || m.seen&partYear == 0:
	case m.shortYear && !m.bc:
		year = 1970 + (year+30)%100
	case year == 0:
		return 0, errField
	case m.bc:
		year = 1 - year
	}
	if m.seen&partMonth != 0 && (m.month < 1 || m.month > 12) || m.seen&partDay != 0 && (m.day < 1 || m.day > 31) {
		return 0, errField
	}
	if m.seen&partDate != partDate {
		return 0, errFormat
	}
	midnight := time.Date(int(year), time.Month(m.month), int(m.day), 0, 0, 0, 0, time.UTC)
	if int64(midnight.Day()) != m.day {
		return 0, errField
	}
	return midnight.Unix()/secondsPerDay + max(m.dayOfYear-1, 0), nil
}
