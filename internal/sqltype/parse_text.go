package sqltype

import (
	"encoding/hex"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype/datetime"
	"github.com/headgatedb/headgate/internal/sqltype/jsontext"
	"github.com/headgatedb/headgate/internal/sqltype/numeric"
)

const (
	spaces   = " \t\n\r\v\f"
	uuidSize = 16
)

// ParseText is a type's input function. Modifiers apply as on assignment. A nil zone is UTC.
func ParseText(t Type, text string, zone *time.Location) (Value, error) {
	if err := CheckEncoding(text); err != nil {
		return nil, err
	}
	return parseText(t, text, true, zone)
}

func parseText(t Type, text string, assignment bool, zone *time.Location) (Value, error) {
	value, err := parseUnmodified(t, text, assignment, zone)
	if err != nil {
		return nil, err
	}
	return applyModifiers(t, value, assignment)
}

// parseUnmodified leaves t's own modifiers to applyModifiers, and so returns a numeric as a numeric.Number.
func parseUnmodified(t Type, text string, assignment bool, zone *time.Location) (Value, error) {
	switch t.Kind {
	case Bool:
		return parseBool(text)
	case Int2, Int4, Int8:
		return parseInteger(t.Kind, text)
	case OID:
		return parseOID(text)
	case Float4, Float8:
		return parseFloat(t.Kind, text)
	case Numeric:
		return numeric.Parse(text)
	case Bytea:
		return parseBytea(text)
	case Date:
		return datetime.ParseDate(text, zone)
	case Time:
		return datetime.ParseTime(text, zone)
	case Timestamp:
		return datetime.ParseTimestamp(text, zone)
	case TimestampTZ:
		return datetime.ParseTimestampTZ(text, zone)
	case Interval:
		interval, err := datetime.ParseInterval(text)
		return interval.String(), err
	case UUID:
		return parseUUID(text)
	case JSON:
		return text, jsontext.Validate(text)
	case JSONB:
		return jsontext.Normalize(text)
	case Array:
		return parseArray(*t.Elem, text, assignment, zone)
	case Struct:
		return parseRecord(t.Fields, text, zone)
	}
	return text, nil
}

// CheckEncoding returns 22021 unless text is UTF-8 without NUL.
func CheckEncoding(text string) error {
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return nil
	}
	for {
		r, size := utf8.DecodeRuneInString(text)
		if r == 0 || r == utf8.RuneError && size == 1 {
			break
		}
		text = text[size:]
	}
	// PostgreSQL shows as many bytes as the first one announces.
	length := 1
	for i, lead := range [...]byte{0xC0, 0xE0, 0xF0} {
		if text[0] >= lead && text[0] < 0xF8 {
			length = i + 2
		}
	}
	return sqlerr.New(pgerrcode.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8": % #x`, text[:min(length, len(text))]).
		WithHint("Send text as UTF-8 without NUL characters, or use bytea.")
}

func errSyntax(kind Kind, text, example string) error {
	return sqlerr.New(pgerrcode.InvalidTextRepresentation, `invalid input syntax for type %s: "%s"`, Of(kind), text).
		WithHint("Write it like '%s'.", example)
}

func errValueRange(kind Kind, text string) error {
	return sqlerr.New(pgerrcode.NumericValueOutOfRange, `value "%s" is out of range for type %s`, text, Of(kind))
}

func parseBool(text string) (bool, error) {
	word := strings.ToLower(strings.Trim(text, spaces))
	switch {
	case word == "":
	case word == "1", word == "on", strings.HasPrefix("true", word), strings.HasPrefix("yes", word):
		return true, nil
	case word == "0", word == "of", word == "off", strings.HasPrefix("false", word), strings.HasPrefix("no", word):
		return false, nil
	}
	return false, errSyntax(Bool, text, "true")
}

func parseInteger(kind Kind, text string) (int64, error) {
	trimmed := strings.Trim(text, spaces)
	digits, base := strings.TrimLeft(trimmed, "+-"), 10
	switch {
	case len(digits) > 2 && digits[0] == '0' && strings.IndexByte("xXoObB", digits[1]) >= 0:
		base = 0
	case !strings.HasPrefix(digits, "_") && !strings.HasSuffix(digits, "_") && !strings.Contains(digits, "__"):
		trimmed = trimmed[:len(trimmed)-len(digits)] + strings.ReplaceAll(digits, "_", "")
	}
	value, err := strconv.ParseInt(trimmed, base, 8*int(kinds[kind].size))
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, errValueRange(kind, text)
	case err != nil:
		return 0, errSyntax(kind, text, "42")
	}
	return value, nil
}

// parseOID follows C's strtoul, as PostgreSQL does: a leading zero means octal, and negative numbers wrap.
func parseOID(text string) (int64, error) {
	value, err := strconv.ParseInt(strings.Trim(text, spaces), 0, 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax) || strings.ContainsAny(text, "_oO"):
		return 0, errSyntax(OID, text, "42")
	case err != nil || value < math.MinInt32 || value > math.MaxUint32:
		return 0, errValueRange(OID, text)
	}
	return int64(uint32(value)), nil
}

func parseUUID(text string) (string, error) {
	rest := text
	if len(rest) > 2 && rest[0] == '{' && rest[len(rest)-1] == '}' {
		rest = rest[1 : len(rest)-1]
	}
	// A hyphen may follow any group of four digits.
	raw := make([]byte, 0, uuidSize)
	for len(rest) >= 4 && len(raw) < uuidSize {
		var err error
		if raw, err = hex.AppendDecode(raw, []byte(rest[:4])); err != nil {
			break
		}
		if rest = rest[4:]; len(raw) < uuidSize {
			rest = strings.TrimPrefix(rest, "-")
		}
	}
	if rest != "" || len(raw) != uuidSize {
		return "", errSyntax(UUID, text, "123e4567-e89b-42d3-a456-426614174000")
	}
	return string(raw), nil
}

func parseBytea(text string) (string, error) {
	if digits, ok := strings.CutPrefix(text, `\x`); ok {
		return parseHex(digits)
	}
	raw := make([]byte, 0, len(text))
	for {
		plain, escape, found := strings.Cut(text, `\`)
		if raw = append(raw, plain...); !found {
			return string(raw), nil
		}
		if strings.HasPrefix(escape, `\`) {
			raw, text = append(raw, '\\'), escape[1:]
			continue
		}
		octet, err := strconv.ParseUint(escape[:min(3, len(escape))], 8, 8)
		if err != nil || len(escape) < 3 {
			return "", sqlerr.New(pgerrcode.InvalidTextRepresentation, "invalid input syntax for type bytea").
				WithHint(`Write it in hexadecimal, like '\x00ff'.`)
		}
		raw, text = append(raw, byte(octet)), escape[3:]
	}
}

func parseHex(digits string) (string, error) {
	raw := make([]byte, 0, len(digits)/2)
	half := false
	for _, r := range digits {
		if !half && strings.ContainsRune(" \t\n\r", r) {
			continue
		}
		nibble := strings.IndexRune("0123456789abcdefABCDEF", r)
		switch {
		case nibble < 0:
			return "", sqlerr.New(pgerrcode.InvalidParameterValue, `invalid hexadecimal digit: "%c"`, r)
		case nibble > 0xF:
			nibble -= 6
		}
		if half = !half; half {
			raw = append(raw, byte(nibble<<4))
		} else {
			raw[len(raw)-1] |= byte(nibble)
		}
	}
	if half {
		return "", sqlerr.New(pgerrcode.InvalidParameterValue, "invalid hexadecimal data: odd number of digits")
	}
	return string(raw), nil
}
