package sqltype

import (
	"bytes"
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// floatFormat describes Float4 or Float8.
type floatFormat struct {
	bits, mantissaBits int
	// digits is how many decimal digits always survive a trip through the type.
	digits int
}

func floatFormatOf(kind Kind) floatFormat {
	if kind == Float4 {
		return floatFormat{bits: 32, mantissaBits: 24, digits: 6}
	}
	return floatFormat{bits: 64, mantissaBits: 53, digits: 15}
}

func parseFloat(kind Kind, text string) (float64, error) {
	number := strings.ToLower(strings.Trim(text, spaces))
	exponentMark := "e"
	if number == "+nan" || number == "-nan" {
		number = "nan"
	} else if strings.Contains(number, "0x") {
		if exponentMark = "p"; !strings.Contains(number, exponentMark) {
			number += "p0"
		}
	}
	value, err := strconv.ParseFloat(number, floatFormatOf(kind).bits)
	mantissa, _, _ := strings.Cut(number, exponentMark)
	switch {
	case errors.Is(err, strconv.ErrSyntax) || strings.Contains(number, "_"):
		return 0, errSyntax(kind, text, "1.5e3")
	case err != nil || value == 0 && strings.Trim(mantissa, "+-.0x") != "":
		return 0, sqlerr.New(pgerrcode.NumericValueOutOfRange, `"%s" is out of range for type %s`, strings.Trim(text, spaces), Of(kind))
	}
	return value, nil
}

// appendFloat prints the shortest text that reads back as the same value.
func appendFloat(dst []byte, kind Kind, value float64) []byte {
	format, size := floatFormatOf(kind), math.Abs(value)
	switch {
	case math.IsNaN(value):
		return append(dst, "NaN"...)
	case math.IsInf(value, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(value, -1):
		return append(dst, "-Infinity"...)
	case size == 0, size < math.Pow10(format.digits) && (size >= 1e-4 || kind == Float4 && float32(size) >= 1e-4):
		return strconv.AppendFloat(dst, value, 'f', -1, format.bits)
	}
	start := len(dst)
	dst = strconv.AppendFloat(dst, value, 'e', -1, format.bits)
	for {
		digits, halfway := format.isHalfway(dst[start:], size)
		if !halfway {
			return dst
		}
		dst = strconv.AppendFloat(dst[:start], value, 'e', digits, format.bits)
	}
}

// isHalfway reports whether text, in exponent form, lies exactly between size and a neighbouring float.
// Such a text reads back only by the rule for ties, so PostgreSQL prints a longer one.
func (f floatFormat) isHalfway(text []byte, size float64) (digits int, halfway bool) {
	fraction, twos := math.Frexp(size)
	if twos <= f.mantissaBits {
		return 0, false
	}
	mantissaText, exponentText, _ := bytes.Cut(text, []byte("e"))
	var decimal uint64
	for _, c := range mantissaText {
		if c >= '0' {
			decimal, digits = decimal*10+uint64(c-'0'), digits+1
		}
	}
	exponent, _ := strconv.Atoi(string(exponentText))
	tens, zeros := exponent-digits+1, bits.TrailingZeros64(decimal)
	// A midpoint is an odd neighbour of twice the mantissa, times half the floats' spacing.
	if tens < 0 || zeros+tens != twos-f.mantissaBits-1 {
		return digits, false
	}
	odd, doubled := decimal>>zeros, uint64(math.Ldexp(fraction, f.mantissaBits+1))
	for ; tens > 0 && odd <= doubled; tens-- {
		odd *= 5
	}
	return digits, tens == 0 && (odd == doubled-1 || odd == doubled+1)
}
