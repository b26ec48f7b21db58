package numeric

import (
	"math/big"
	"strconv"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// An inexact result gets at least minSignificantDigits, in at most maxInexactScale decimals.
const (
	minSignificantDigits = 16
	maxInexactScale      = 1000
)

var errDivisionByZero = sqlerr.New(pgerrcode.DivisionByZero, "division by zero")

// Neg returns -n.
func (n Number) Neg() Number {
	if !n.IsFinite() {
		return infinite(-n.infinity)
	}
	return Number{unscaled: new(big.Int).Neg(n.unscaled), scale: n.scale}
}

// Abs returns |n|.
func (n Number) Abs() Number {
	if n.sign() < 0 {
		return n.Neg()
	}
	return n
}

// Sign returns -1, 0, 1 or NaN.
func (n Number) Sign() Number {
	if n.IsNaN() {
		return nan
	}
	return FromInt(int64(n.sign()))
}

// aligned returns two finite numbers unscaled at the larger of their scales.
func aligned(a, b Number) (x, y *big.Int, scale int) {
	scale = max(a.scale, b.scale)
	return shifted(a.unscaled, scale-a.scale), shifted(b.unscaled, scale-b.scale), scale
}

// Add returns n + m.
func (n Number) Add(m Number) (Number, error) {
	switch {
	case n.IsNaN() || m.IsNaN() || n.infinity*m.infinity < 0:
		return nan, nil
	case !n.IsFinite():
		return n, nil
	case !m.IsFinite():
		return m, nil
	}
	x, y, scale := aligned(n, m)
	return Number{unscaled: new(big.Int).Add(x, y), scale: scale}.bounded()
}

// Sub returns n - m.
func (n Number) Sub(m Number) (Number, error) { return n.Add(m.Neg()) }

// Mul returns n * m.
func (n Number) Mul(m Number) (Number, error) {
	if !n.IsFinite() || !m.IsFinite() {
		// The sign of NaN and of zero is 0, which makes NaN.
		return infinite(n.sign() * m.sign()), nil
	}
	product := Number{unscaled: new(big.Int).Mul(n.unscaled, m.unscaled), scale: n.scale + m.scale}
	return product.Round(product.scale)
}

// Div returns n / m at the scale that PostgreSQL chooses.
func (n Number) Div(m Number) (Number, error) {
	dividendWeight, dividendGroup := n.leadingGroup()
	divisorWeight, divisorGroup := m.leadingGroup()
	weight := dividendWeight - divisorWeight
	if dividendGroup <= divisorGroup {
		weight--
	}
	return n.quotient(m, inexactScale(weight*groupDigits, n, m), halfAway)
}

// DivTrunc returns the integer part of n / m.
func (n Number) DivTrunc(m Number) (Number, error) { return n.quotient(m, 0, towardZero) }

func (n Number) quotient(m Number, scale int, mode rounding) (Number, error) {
	switch {
	case n.IsNaN() || m.IsNaN() || !n.IsFinite() && !m.IsFinite():
		return nan, nil
	case m.IsZero():
		return nan, errDivisionByZero
	case !n.IsFinite():
		return infinite(n.sign() * m.sign()), nil
	case !m.IsFinite():
		return zeroAt(0), nil
	}
	x, y, _ := aligned(n, m)
	return Number{unscaled: divide(shifted(x, scale), y, mode), scale: scale}.bounded()
}

// Mod returns the remainder of n / m, which has the sign of n.
func (n Number) Mod(m Number) (Number, error) {
	switch {
	case n.IsNaN() || m.IsNaN():
		return nan, nil
	case m.IsZero():
		return nan, errDivisionByZero
	case !n.IsFinite():
		return nan, nil
	case !m.IsFinite():
		return n, nil
	}
	x, y, scale := aligned(n, m)
	return Number{unscaled: new(big.Int).Rem(x, y), scale: scale}, nil
}

// inexactScale is the scale of a result whose first digit stands at about 10^exponent.
func inexactScale(exponent int, a, b Number) int {
	return min(max(minSignificantDigits-exponent, a.scale, b.scale), maxInexactScale)
}

// leadingGroup returns the position and value of n's first digit in base 10000, on which result scales depend.
func (n Number) leadingGroup() (weight, group int) {
	if !n.IsFinite() || n.IsZero() {
		return 0, 0
	}
	digits := n.digits()
	exponent := len(digits) - n.scale - 1
	weight = exponent >> 2
	group, _ = strconv.Atoi((digits + "000")[:exponent-weight*groupDigits+1])
	return weight, group
}
