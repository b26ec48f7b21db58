package numeric

import (
	"math/big"
	"strings"
)

type rounding uint8

const (
	halfAway rounding = iota
	towardZero
	upward
	downward
)

func divide(dividend, divisor *big.Int, mode rounding) *big.Int {
	quotient, remainder := new(big.Int).QuoRem(dividend, divisor, new(big.Int))
	sign := remainder.Sign() * divisor.Sign()
	if mode == halfAway && remainder.Lsh(remainder, 1).CmpAbs(divisor) >= 0 ||
		mode == upward && sign > 0 || mode == downward && sign < 0 {
		quotient.Add(quotient, big.NewInt(int64(sign)))
	}
	return quotient
}

// rescale keeps so many decimals. A negative scale clears digits before the point.
func (n Number) rescale(scale int, mode rounding) Number {
	switch {
	case !n.IsFinite():
		return n
	case scale >= n.scale:
		return Number{unscaled: shifted(n.unscaled, scale-n.scale), scale: scale}
	}
	kept := divide(n.unscaled, pow10(n.scale-scale), mode)
	return Number{unscaled: shifted(kept, max(-scale, 0)), scale: max(scale, 0)}
}

func clampDecimals(decimals int) int { return min(max(decimals, -maxIntegerDigits-1), maxScale) }

// Round rounds to so many decimals, halves away from zero.
func (n Number) Round(decimals int) (Number, error) {
	return n.rescale(clampDecimals(decimals), halfAway).bounded()
}

// Trunc cuts to so many decimals.
func (n Number) Trunc(decimals int) Number { return n.rescale(clampDecimals(decimals), towardZero) }

// Ceil returns the least integer that is not below n.
func (n Number) Ceil() (Number, error) { return n.rescale(0, upward).bounded() }

// Floor returns the greatest integer that is not above n.
func (n Number) Floor() (Number, error) { return n.rescale(0, downward).bounded() }

// TrimScale drops the zeros that end n's decimals.
func (n Number) TrimScale() Number {
	switch {
	case n.scale == 0:
		return n
	case n.IsZero():
		return zeroAt(0)
	}
	digits := n.digits()
	zeros := len(digits) - len(strings.TrimRight(digits, "0"))
	return n.rescale(max(n.scale-zeros, 0), towardZero)
}
