package numeric

import (
	"math/bits"
	"strconv"
	"strings"
)

// Fixed is the unscaled value of a decimal of up to 38 digits, in two's complement.
type Fixed struct {
	Lo uint64
	Hi int64
}

// wordDigits is how many decimal digits always fit a uint64.
const wordDigits = 19

var wordPowers = func() (powers [wordDigits + 1]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 10 * powers[i-1]
	}
	return powers
}()

func (f Fixed) mulAdd(factor, addend uint64) Fixed {
	hi, lo := bits.Mul64(f.Lo, factor)
	lo, carry := bits.Add64(lo, addend, 0)
	return Fixed{Lo: lo, Hi: int64(uint64(f.Hi)*factor + hi + carry)}
}

func (f Fixed) shift(digits int) Fixed {
	for ; digits > wordDigits; digits -= wordDigits {
		f = f.mulAdd(wordPowers[wordDigits], 0)
	}
	return f.mulAdd(wordPowers[digits], 0)
}

func (f Fixed) neg() Fixed {
	lo, borrow := bits.Sub64(0, f.Lo, 0)
	return Fixed{Lo: lo, Hi: -f.Hi - int64(borrow)}
}

// ParseFixed reads a numeric, given as Number.String prints it, if decimal(precision, scale) holds it exactly.
func ParseFixed(text string, precision, scale int) (value Fixed, ok bool) {
	text, negative := strings.CutPrefix(text, "-")
	whole, fraction, _ := strings.Cut(text, ".")
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	if text == "" || len(whole) > precision-scale || len(fraction) > scale {
		return value, false
	}
	for _, digits := range [...]string{whole, fraction} {
		for i := range len(digits) {
			digit := digits[i] - '0'
			if digit > 9 {
				return value, false
			}
			value = value.mulAdd(10, uint64(digit))
		}
	}
	if value = value.shift(scale - len(fraction)); negative {
		value = value.neg()
	}
	return value, true
}

// AppendText prints f with scale decimals.
func (f Fixed) AppendText(dst []byte, scale int) []byte {
	negative := f.Hi < 0
	if negative {
		f = f.neg()
	}
	var buffer [2*wordDigits + 1]byte
	if f.Hi == 0 {
		return AppendScaled(dst, negative, strconv.AppendUint(buffer[:0], f.Lo, 10), scale)
	}
	high, low := bits.Div64(uint64(f.Hi), f.Lo, wordPowers[wordDigits])
	digits := strconv.AppendUint(buffer[:0], high, 10)
	digits = digits[:len(digits)+wordDigits]
	for i := range wordDigits {
		digits[len(digits)-1-i] = byte('0' + low%10)
		low /= 10
	}
	return AppendScaled(dst, negative, digits, scale)
}
