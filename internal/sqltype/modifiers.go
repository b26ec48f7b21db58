package sqltype

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype/datetime"
	"github.com/headgatedb/headgate/internal/sqltype/numeric"
)

// MaxNameBytes is the longest identifier, and the longest value of the type name.
const MaxNameBytes = 63

// applyModifiers fits a value of t's kind to t's length, scale or fraction. It takes a numeric as a numeric.Number.
func applyModifiers(t Type, value Value, assignment bool) (Value, error) {
	switch {
	case t.Kind == Numeric:
		return boxed(fitNumeric(t, value.(numeric.Number)))
	case t.Kind == Name:
		return clipName(value.(string)), nil
	case t.Length > 0 && t.IsString():
		return boxed(fitLength(t, value.(string), assignment))
	case t.Fraction != nil && t.Kind == Time:
		return datetime.RoundTime(value.(int64), *t.Fraction), nil
	case t.Fraction != nil && t.Kind.hasFraction():
		return boxed(datetime.RoundTimestamp(value.(int64), *t.Fraction))
	}
	return value, nil
}

// boxed makes sure that an error comes with no value.
func boxed[T any](value T, err error) (Value, error) {
	if err != nil {
		return nil, err
	}
	return value, nil
}

func clipName(name string) string {
	if len(name) <= MaxNameBytes {
		return name
	}
	end := MaxNameBytes
	for end > 0 && !utf8.RuneStart(name[end]) {
		end--
	}
	return name[:end]
}

// fitLength cuts text to t's length. An assignment may cut only spaces.
func fitLength(t Type, text string, assignment bool) (string, error) {
	characters := 0
	for i := range text {
		if characters == t.Length {
			if assignment && strings.TrimRight(text[i:], " ") != "" {
				return "", sqlerr.New(pgerrcode.StringDataRightTruncationDataException, "value too long for type %s", t).
					WithHint("Shorten the value, or use a longer type.")
			}
			return text[:i], nil
		}
		characters++
	}
	if t.Kind == Char {
		text += strings.Repeat(" ", t.Length-characters)
	}
	return text, nil
}

func fitNumeric(t Type, number numeric.Number) (string, error) {
	switch {
	case t.Precision == 0, t.Form == Declared && number.IsNaN():
		return number.String(), nil
	case t.Form != Declared && (!number.IsFinite() || number.TrimScale().Scale() > t.Scale):
		return "", errInexact(t, number.String())
	case !number.IsFinite():
		return "", errFieldOverflow(t, "cannot hold an infinite value")
	}
	rounded, err := number.Round(t.Scale)
	if err != nil {
		return "", err
	}
	if room := t.Precision - t.Scale; !rounded.IsZero() && rounded.Magnitude() > room {
		if t.Form != Declared {
			return "", errInexact(t, number.String())
		}
		limit := "1"
		if room > 0 {
			limit = "10^" + strconv.Itoa(room)
		}
		return "", errFieldOverflow(t, "must round to an absolute value less than "+limit)
	}
	if t.Form == Padded {
		rounded = rounded.TrimScale()
	}
	return rounded.String(), nil
}

func errFieldOverflow(t Type, rule string) *sqlerr.Error {
	return sqlerr.New(pgerrcode.NumericValueOutOfRange, "numeric field overflow").
		WithDetail("A field with precision %d, scale %d %s.", t.Precision, t.Scale, rule)
}

// errInexact is for a numeric that a decimal could hold only by changing it.
func errInexact(t Type, text string) error {
	const shown = 80
	if len(text) > shown {
		text = text[:shown] + "..."
	}
	return errFieldOverflow(t, "cannot hold "+text+" exactly").WithHint("Round the value, or use a wider type.")
}
