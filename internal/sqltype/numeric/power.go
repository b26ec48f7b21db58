package numeric

import (
	"math"
	"math/big"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

const (
	// maxExactBits bounds the integer that an exact power may build on its way.
	maxExactBits = 1 << 20
	// maxRealPowerDigits is PostgreSQL's bound on the result of a fractional or huge exponent: e^6000.
	maxRealPowerDigits = 6000 * math.Log10E
	guardBits          = 128
)

// Sqrt returns the square root of n.
func (n Number) Sqrt() (Number, error) {
	switch {
	case n.sign() < 0:
		return nan, errPowerDomain("cannot take square root of a negative number")
	case !n.IsFinite():
		return n, nil
	}
	weight, _ := n.leadingGroup()
	scale := inexactScale(2*weight+1, n, n)
	// One more digit, cut and not rounded, decides the rounding.
	square := n.rescale(2*(scale+1), towardZero).unscaled
	return Number{unscaled: new(big.Int).Sqrt(square), scale: scale + 1}.Round(scale)
}

func errPowerDomain(message string) error {
	return sqlerr.New(pgerrcode.InvalidArgumentForPowerFunction, "%s", message)
}

// Power returns n raised to exponent.
func (n Number) Power(exponent Number) (Number, error) {
	whole := exponent.TrimScale()
	switch {
	case n.IsZero() && exponent.sign() < 0:
		return nan, errPowerDomain("zero raised to a negative power is undefined")
	case n.sign() < 0 && whole.scale > 0:
		return nan, errPowerDomain("a negative number raised to a non-integer power yields a complex result")
	case !n.IsFinite() || !exponent.IsFinite():
		return n.specialPower(whole), nil
	}
	result, err := n.Abs().positivePower(exponent, whole)
	if n.sign() < 0 && whole.isOdd() {
		result = result.Neg()
	}
	return result, err
}

func (n Number) isOdd() bool { return n.IsFinite() && n.unscaled.Bit(0) == 1 }

// compareToOne compares |n| with 1. n must not be NaN.
func (n Number) compareToOne() int {
	if !n.IsFinite() {
		return 1
	}
	return n.unscaled.CmpAbs(pow10(n.scale))
}

// specialPower follows POSIX for NaN and the infinities.
func (n Number) specialPower(exponent Number) Number {
	switch {
	case exponent.IsZero(), n.sign() > 0 && n.compareToOne() == 0:
		return one
	case n.IsNaN() || exponent.IsNaN():
		return nan
	case n.compareToOne() == 0:
		return one
	case n.compareToOne() != exponent.sign():
		return zeroAt(0)
	case n.sign() < 0 && exponent.isOdd():
		return infinite(-1)
	}
	return infinite(1)
}

// positivePower takes a finite n >= 0, and the exponent both as written and trimmed.
func (n Number) positivePower(exponent, trimmed Number) (Number, error) {
	count, fits := trimmed.Int64()
	isInt32 := fits && trimmed.scale == 0 && count == int64(int32(count))
	switch {
	case exponent.IsZero():
		return one.Round(inexactScale(0, n, exponent))
	case n.IsZero() && isInt32:
		return zeroAt(inexactScale(0, n, exponent)), nil
	case n.IsZero():
		return zeroAt(minSignificantDigits), nil
	}
	digits := n.powerDigits(exponent)
	switch {
	case digits > maxIntegerDigits, !isInt32 && digits > maxRealPowerDigits:
		return nan, errOverflow
	case digits < -maxInexactScale-1:
		return zeroAt(maxInexactScale), nil
	}
	scale := inexactScale(int(digits), n, exponent)
	if times := max(count, -count); isInt32 && times*int64(max(n.unscaled.BitLen(), 4*n.scale)) <= maxExactBits {
		power := Number{unscaled: new(big.Int).Exp(n.unscaled, big.NewInt(times), nil), scale: n.scale * int(times)}
		if count < 0 {
			return one.quotient(power, scale, halfAway)
		}
		return power.Round(scale)
	}
	if n.compareToOne() == 0 {
		return one.Round(scale)
	}
	precision := uint(max(int(digits)+scale, 0)+max(exponent.Magnitude(), 0))*10/3 + guardBits
	if isInt32 {
		return fromFloat(raise(n.float(precision), count), scale)
	}
	logarithm := ln(n.float(precision))
	return fromFloat(exp(logarithm.Mul(logarithm, exponent.float(precision))), scale)
}

// powerDigits estimates exponent * log10(n).
func (n Number) powerDigits(exponent Number) float64 {
	const precision = 64
	var logarithm *big.Float
	distance, _ := n.Sub(one)
	if distance.IsZero() || distance.Magnitude() < -9 {
		logarithm = distance.float(precision)
		logarithm.Mul(logarithm, big.NewFloat(math.Log10E))
	} else if trimmed := n.TrimScale(); trimmed.unscaled.Cmp(pow10(len(trimmed.digits())-1)) == 0 {
		logarithm = big.NewFloat(float64(n.Magnitude() - 1))
	} else {
		logarithm = ln(n.float(2 * precision))
		logarithm.Mul(logarithm, big.NewFloat(math.Log10E))
	}
	digits, _ := logarithm.Mul(logarithm, exponent.float(precision)).Float64()
	return digits
}

// raise returns x^count at x's precision, by squaring x in place.
func raise(x *big.Float, count int64) *big.Float {
	if count < 0 {
		x, count = x.Quo(big.NewFloat(1), x), -count
	}
	power := big.NewFloat(1).SetPrec(x.Prec())
	for ; count > 0; count >>= 1 {
		if count&1 == 1 {
			power.Mul(power, x)
		}
		x.Mul(x, x)
	}
	return power
}

// fromFloat rounds a positive x, which it uses up, to a scale.
func fromFloat(x *big.Float, scale int) (Number, error) {
	x.Mul(x, new(big.Float).SetInt(pow10(scale)))
	unscaled, _ := x.Add(x, big.NewFloat(0.5)).Int(nil)
	return Number{unscaled: unscaled, scale: scale}.bounded()
}

func (n Number) float(precision uint) *big.Float {
	return new(big.Float).SetPrec(precision).Quo(new(big.Float).SetInt(n.unscaled), new(big.Float).SetInt(pow10(n.scale)))
}

// exp returns e^x at x's precision: it halves x until the series is short, then squares back.
func exp(x *big.Float) *big.Float {
	halvings := max(x.MantExp(nil)+int(math.Sqrt(float64(x.Prec()))), 0)
	precision := x.Prec() + uint(halvings)
	small := new(big.Float).SetMantExp(x, -halvings)
	sum, term := big.NewFloat(1).SetPrec(precision), big.NewFloat(1).SetPrec(precision)
	for i := 1.0; term.Sign() != 0 && term.MantExp(nil) > -int(precision); i++ {
		sum.Add(sum, term.Quo(term.Mul(term, small), big.NewFloat(i)))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// ln returns the natural logarithm at x's precision, by Newton's method from a float64 estimate.
func ln(x *big.Float) *big.Float {
	mantissa := new(big.Float)
	twos := x.MantExp(mantissa)
	fraction, _ := mantissa.Float64()
	y := big.NewFloat(math.Log(fraction) + float64(twos)*math.Ln2)
	for correctBits := uint(30); correctBits < x.Prec(); correctBits *= 2 {
		y.SetPrec(min(2*correctBits, x.Prec()) + guardBits)
		step := exp(new(big.Float).Neg(y))
		y.Add(y, step.Sub(step.Mul(step, x), big.NewFloat(1)))
	}
	return y
}
