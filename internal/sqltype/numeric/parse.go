package numeric

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// Parse is numeric's input function.
func Parse(text string) (Number, error) {
	trimmed := strings.ToLower(strings.Trim(text, " \t\n\r\v\f"))
	body, sign := cutSign(trimmed)
	var n Number
	var err error
	switch {
	case trimmed == "nan":
		return nan, nil
	case body == "inf" || body == "infinity":
		return infinite(sign), nil
	case len(body) > 2 && body[0] == '0' && strings.IndexByte("xob", body[1]) >= 0:
		n, err = parseRadix(body)
	default:
		n, err = parseDecimal(body)
	}
	switch {
	case err != nil:
		return nan, err
	case n.IsNaN():
		return nan, sqlerr.New(pgerrcode.InvalidTextRepresentation, `invalid input syntax for type numeric: "%s"`, text).
			WithHint("Write a number such as 1234.56 or 1.2e3.")
	case sign < 0:
		n.unscaled.Neg(n.unscaled)
	}
	return n, nil
}

func cutSign(text string) (rest string, sign int) {
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		return rest, -1
	}
	return strings.TrimPrefix(text, "+"), 1
}

// parseRadix reads a hexadecimal, octal or binary integer. Bad syntax gives NaN.
func parseRadix(body string) (Number, error) {
	if len(body) > 8*maxIntegerDigits {
		return nan, errOverflow
	}
	value, ok := new(big.Int).SetString(body, 0)
	if !ok {
		return nan, nil
	}
	return Number{unscaled: value}.bounded()
}

// parseDecimal reads digits with an optional point and exponent. Bad syntax gives NaN.
func parseDecimal(body string) (Number, error) {
	mantissa, exponentText, hasExponent := strings.Cut(body, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	exponentText, exponentSign := cutSign(exponentText)
	whole, wholeOK := plainDigits(whole)
	fraction, fractionOK := plainDigits(fraction)
	exponentText, exponentOK := plainDigits(exponentText)
	if !wholeOK || !fractionOK || !exponentOK || whole == "" && fraction == "" || hasExponent && exponentText == "" {
		return nan, nil
	}
	scale := len(fraction)
	if hasExponent {
		exponent, err := strconv.Atoi(exponentText)
		if err != nil || exponent > math.MaxInt32/2 {
			return nan, errOverflow
		}
		scale -= exponentSign * exponent
	}
	digits := strings.TrimLeft(whole+fraction, "0")
	switch {
	case scale > maxScale, digits != "" && len(digits)-scale > maxIntegerDigits:
		return nan, errOverflow
	case digits == "":
		return zeroAt(max(scale, 0)), nil
	}
	return Number{unscaled: shifted(integer(digits), max(-scale, 0)), scale: max(scale, 0)}, nil
}

func integer(digits string) *big.Int {
	if len(digits) < 19 {
		small, _ := strconv.ParseInt(digits, 10, 64)
		return big.NewInt(small)
	}
	value, _ := new(big.Int).SetString(digits, 10)
	return value
}

// plainDigits drops the underscores that may stand between digits.
func plainDigits(text string) (digits string, ok bool) {
	for i := range len(text) {
		separator := text[i] == '_' && i > 0 && i < len(text)-1 && text[i-1] != '_'
		if !separator && (text[i] < '0' || text[i] > '9') {
			return "", false
		}
	}
	return strings.ReplaceAll(text, "_", ""), true
}
