package datetime

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// unitNameLength is how much of a unit's name PostgreSQL compares.
const unitNameLength = 10

var unitNames = func() map[string]unit {
	names := map[string]unit{}
	for spellings, u := range map[string]unit{
		"us usec usecs usecond useconds microsecon": unitMicrosecond,
		"ms msec msecs msecond mseconds millisecon": unitMillisecond,
		"s sec secs second seconds":                 unitSecond,
		"m min mins minute minutes":                 unitMinute,
		"h hr hrs hour hours":                       unitHour,
		"d day days":                                unitDay,
		"w week weeks":                              unitWeek,
		"mon mons month months":                     unitMonth,
		"y yr yrs year years":                       unitYear,
		"dec decs decade decades":                   {months: 120},
		"c cent century centuries":                  {months: 1200},
		"mil mils millennia millennium":             {months: 12000},
	} {
		for name := range strings.FieldsSeq(spellings) {
			names[name] = u
		}
	}
	return names
}()

// isIntervalKeyword names the units that a number may follow without a space, as in 1h30m.
func isIntervalKeyword(word string) bool {
	return slices.Contains([]string{"y", "mon", "d", "h", "m", "s", "dec"}, word)
}

// ParseInterval is interval's input function. It reads PostgreSQL's styles, the SQL standard's and ISO 8601.
func ParseInterval(text string) (Interval, error) {
	switch strings.ToLower(strings.Trim(text, spaces)) {
	case "infinity", "+infinity":
		return intervalInfinity, nil
	case "-infinity":
		return intervalNegInfinity, nil
	}
	var sum intervalSum
	var err error
	if designators, iso := strings.CutPrefix(text, "P"); iso {
		err = sum.readISO(designators)
	} else {
		err = sum.readWords(text)
	}
	months := sum.years*12 + sum.months
	switch {
	case sum.overflow || errors.Is(err, errField):
		return Interval{}, sqlerr.New(pgerrcode.IntervalFieldOverflow, `interval field value out of range: "%s"`, text)
	case err != nil:
		return Interval{}, describe(err, "interval", text, "1 day 02:30:00")
	case months != int64(int32(months)):
		return Interval{}, sqlerr.New(pgerrcode.DatetimeFieldOverflow, "interval out of range")
	}
	return Interval{Months: int32(months), Days: int32(sum.days), Micros: sum.micros}, nil
}

// wordReader takes the tokens from the right, so that it meets each unit before its number.
type wordReader struct {
	*intervalSum
	// unit is that of the next number. It is zero right before "ago", where a number needs its own.
	unit unit
	// awaitsNumber says that the last token was a unit's name.
	awaitsNumber bool
	used         []unit
}

func (s *intervalSum) readWords(text string) error {
	tokens, err := tokenize(text, isIntervalKeyword)
	if err != nil {
		return err
	}
	r := wordReader{intervalSum: s, unit: unitSecond}
	if last := len(tokens) - 1; last >= 0 && tokens[last] == "ago" {
		tokens, r.unit = tokens[:last], unit{}
		defer s.negate()
	}
	for _, token := range slices.Backward(tokens) {
		if err := r.readToken(token); err != nil {
			return err
		}
	}
	if r.awaitsNumber || len(r.used) == 0 {
		return errFormat
	}
	return nil
}

func (r *wordReader) use(units ...unit) error {
	for _, u := range units {
		if slices.Contains(r.used, u) {
			return errFormat
		}
	}
	r.used = append(r.used, units...)
	return nil
}

func (r *wordReader) readToken(token string) error {
	if isLetter(token[0]) {
		u, known := unitNames[token[:min(len(token), unitNameLength)]]
		if !known || r.awaitsNumber {
			return errFormat
		}
		r.unit, r.awaitsNumber = u, true
		return nil
	}
	r.awaitsNumber = false
	body, sign := strings.TrimLeft(token, "+-"), int64(1)
	if token[0] == '-' {
		sign = -1
	}
	if strings.Contains(body, ":") {
		return r.readClock(body, sign)
	}
	if years, months, ok := strings.Cut(body, "-"); ok {
		return r.readYearMonth(years, months, sign)
	}
	return r.readQuantity(body, sign)
}

func (r *wordReader) readClock(body string, sign int64) error {
	hours, micros, err := readClock(body)
	if err != nil {
		return err
	}
	// As in PostgreSQL, a time replaces what a fraction to its right has spilled.
	r.micros, r.unit = 0, unitDay
	r.add(sign*hours, 0, unitHour)
	r.add(sign*micros, 0, unitMicrosecond)
	return r.use(unitHour, unitMinute, unitSecond, unitMillisecond, unitMicrosecond)
}

func (r *wordReader) readYearMonth(yearText, monthText string, sign int64) error {
	years, err := count(yearText)
	if err != nil {
		return err
	}
	months, err := count(monthText)
	if err != nil {
		return err
	}
	if months >= 12 {
		return errField
	}
	r.unit = unitMonth
	r.add(sign*(years*12+months), 0, unitMonth)
	return r.use(unitMonth)
}

func (r *wordReader) readQuantity(body string, sign int64) error {
	wholeText, decimals, _ := strings.Cut(body, ".")
	fraction, err := fractionOf(decimals)
	if err != nil || wholeText != "" && !allDigits(wholeText) || r.unit == (unit{}) {
		return errFormat
	}
	signed := "0" + wholeText
	if sign < 0 {
		signed = "-" + signed
	}
	whole, err := strconv.ParseInt(signed, 10, 64)
	if err != nil {
		return errField
	}
	u := r.unit
	r.add(whole, float64(sign)*fraction, u)
	switch {
	case u == unitHour:
		r.unit = unitDay
	case u == unitSecond && fraction != 0:
		return r.use(unitSecond, unitMillisecond, unitMicrosecond)
	}
	return r.use(u)
}

// isoHalf describes what stands before or after the T of an ISO 8601 duration.
type isoHalf struct {
	designators map[byte]unit
	// The alternative format gives these units by position, either separated or run together in so many digits.
	positions     [3]unit
	separator     string
	compactLength int
}

var (
	isoDate = isoHalf{map[byte]unit{'Y': unitYear, 'M': unitMonth, 'W': unitWeek, 'D': unitDay}, [3]unit{unitYear, unitMonth, unitDay}, "-", 8}
	isoTime = isoHalf{map[byte]unit{'H': unitHour, 'M': unitMinute, 'S': unitSecond}, [3]unit{unitHour, unitMinute, unitSecond}, ":", 6}
)

func (s *intervalSum) readISO(text string) error {
	if text == "" {
		return errFormat
	}
	date, clock, _ := strings.Cut(text, "T")
	if err := s.readISOHalf(date, isoDate); err != nil {
		return err
	}
	return s.readISOHalf(clock, isoTime)
}

func (s *intervalSum) readISOHalf(text string, half isoHalf) error {
	const numberCharacters = digits + ".-+eE"
	if text != "" && span(text, 0, numberCharacters+":") == len(text) {
		return s.readISOPositions(text, half)
	}
	for text != "" {
		end := span(text, 0, numberCharacters)
		u, known := half.designators[at(text, end)]
		if !known {
			return errFormat
		}
		if err := s.addISONumber(text[:end], u); err != nil {
			return err
		}
		text = text[end+1:]
	}
	return nil
}

func (s *intervalSum) readISOPositions(text string, half isoHalf) error {
	numbers := strings.Split(text, half.separator)
	if length := half.compactLength; len(text) == length && allDigits(text) {
		numbers = []string{text[:length-4], text[length-4 : length-2], text[length-2:]}
	}
	if len(numbers) > len(half.positions) {
		return errFormat
	}
	for i, number := range numbers {
		if err := s.addISONumber(number, half.positions[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *intervalSum) addISONumber(text string, u unit) error {
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || text[0] == '+':
		return errFormat
	case math.Abs(value) > 1e15:
		return errField
	}
	whole, fraction := math.Modf(value)
	s.add(int64(whole), fraction, u)
	return nil
}
