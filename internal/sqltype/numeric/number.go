// Package numeric is PostgreSQL's numeric: exact decimals that remember how many decimals to show.
package numeric

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// PostgreSQL's limits on either side of the decimal point.
const (
	maxIntegerDigits = 131072
	maxScale         = 16383
)

// Number is an immutable numeric, made by Parse or FromInt.
type Number struct {
	// unscaled is nil for NaN and the infinities.
	unscaled *big.Int
	scale    int
	// infinity is the sign of an infinite number, and otherwise 0.
	infinity int
}

var (
	nan = Number{}
	one = FromInt(1)
)

func infinite(sign int) Number { return Number{infinity: sign} }

func zeroAt(scale int) Number { return Number{unscaled: new(big.Int), scale: scale} }

// FromInt returns an integer as a Number.
func FromInt(value int64) Number { return Number{unscaled: big.NewInt(value)} }

// IsFinite reports whether n is neither NaN nor an infinity.
func (n Number) IsFinite() bool { return n.unscaled != nil }

// IsNaN reports whether n is NaN.
func (n Number) IsNaN() bool { return n.unscaled == nil && n.infinity == 0 }

// Scale returns how many decimals n shows.
func (n Number) Scale() int { return n.scale }

// Int64 returns n rounded to an integer, if that fits.
func (n Number) Int64() (value int64, ok bool) {
	if !n.IsFinite() {
		return 0, false
	}
	rounded := n.rescale(0, halfAway).unscaled
	return rounded.Int64(), rounded.IsInt64()
}

// Magnitude returns the least d for which |n| < 10^d. It is negative below 0.1. n must be finite and not zero.
func (n Number) Magnitude() int { return len(n.digits()) - n.scale }

// IsZero reports whether n is zero.
func (n Number) IsZero() bool { return n.IsFinite() && n.unscaled.Sign() == 0 }

func (n Number) sign() int {
	if n.IsFinite() {
		return n.unscaled.Sign()
	}
	return n.infinity
}

func (n Number) digits() string {
	if n.unscaled.IsInt64() {
		return strings.TrimPrefix(strconv.FormatInt(n.unscaled.Int64(), 10), "-")
	}
	return strings.TrimPrefix(n.unscaled.String(), "-")
}

// String returns n as PostgreSQL prints it.
func (n Number) String() string {
	switch {
	case n.infinity > 0:
		return "Infinity"
	case n.infinity < 0:
		return "-Infinity"
	case n.IsNaN():
		return "NaN"
	}
	return string(AppendScaled(nil, n.sign() < 0, []byte(n.digits()), n.scale))
}

// AppendScaled prints the digits of an unscaled integer with a point before the last scale of them.
func AppendScaled(dst []byte, negative bool, digits []byte, scale int) []byte {
	if negative {
		dst = append(dst, '-')
	}
	whole := max(len(digits)-scale, 0)
	if dst = append(dst, digits[:whole]...); whole == 0 {
		dst = append(dst, '0')
	}
	if scale == 0 {
		return dst
	}
	dst = append(dst, '.')
	for range scale - len(digits) {
		dst = append(dst, '0')
	}
	return append(dst, digits[whole:]...)
}

// Key returns bytes that compare as the numbers do: 1.0 equals 1.00, and NaN comes last.
func (n Number) Key() []byte {
	const zeroClass, magnitudeBias = 3, 1 << 20
	switch {
	case n.IsNaN():
		return []byte{zeroClass + 3}
	case !n.IsFinite() || n.IsZero():
		return []byte{byte(zeroClass + 2*n.infinity)}
	}
	digits := n.digits()
	magnitude := len(digits) - n.scale + magnitudeBias
	key := []byte{byte(zeroClass + n.sign()), byte(magnitude >> 16), byte(magnitude >> 8), byte(magnitude)}
	// The final zero makes a prefix sort on the right side of a longer key once negatives are inverted.
	key = append(append(key, strings.TrimRight(digits, "0")...), 0)
	if n.sign() < 0 {
		for i := 1; i < len(key); i++ {
			key[i] = ^key[i]
		}
	}
	return key
}

// bounded refuses a result with more integer digits than PostgreSQL holds.
func (n Number) bounded() (Number, error) {
	// A decimal digit takes over three bits, so most numbers pass without being printed.
	if n.IsFinite() && n.unscaled.BitLen() > 3*maxIntegerDigits && n.Magnitude() > maxIntegerDigits {
		return nan, errOverflow
	}
	return n, nil
}

var errOverflow = sqlerr.New(pgerrcode.NumericValueOutOfRange, "value overflows numeric format")

var smallPowers = func() (powers [80]*big.Int) {
	powers[0] = big.NewInt(1)
	for i := 1; i < len(powers); i++ {
		powers[i] = new(big.Int).Mul(powers[i-1], big.NewInt(10))
	}
	return powers
}()

// pow10 returns a power of ten that must not be changed.
func pow10(exponent int) *big.Int {
	if exponent < len(smallPowers) {
		return smallPowers[exponent]
	}
	return new(big.Int).Exp(smallPowers[1], big.NewInt(int64(exponent)), nil)
}

func shifted(value *big.Int, digits int) *big.Int {
	if digits == 0 {
		return value
	}
	return new(big.Int).Mul(value, pow10(digits))
}
