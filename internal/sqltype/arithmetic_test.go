package sqltype

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/headgatedb/headgate/internal/sqltype/numeric"
)

func randomNumeric(random *rand.Rand, maxDigits int) string {
	digits := func() (text string) {
		for range random.IntN(1 + random.IntN(maxDigits+1)) {
			text += string("00159234678"[random.IntN(11)])
		}
		return text
	}
	return []string{"0", "0", "-0"}[random.IntN(3)] + digits() + "." + digits()
}

func TestNumericArithmeticAsInPostgres(t *testing.T) {
	o, random := newOracle(t), rand.New(rand.NewPCG(7, 7))
	type number = numeric.Number
	operations := map[string]func(a, b number) (number, error){
		"a + b": number.Add, "a - b": number.Sub, "a * b": number.Mul, "a / b": number.Div, "a % b": number.Mod,
		"div(a, b)": number.DivTrunc, "power(a, b)": number.Power,
		"sqrt(a)":          func(a, _ number) (number, error) { return a.Sqrt() },
		"ceil(a)":          func(a, _ number) (number, error) { return a.Ceil() },
		"floor(a)":         func(a, _ number) (number, error) { return a.Floor() },
		"round(a, 2)":      func(a, _ number) (number, error) { return a.Round(2) },
		"round(a, -2)":     func(a, _ number) (number, error) { return a.Round(-2) },
		"trunc(a, 1)":      func(a, _ number) (number, error) { return a.Trunc(1), nil },
		"trim_scale(a)":    func(a, _ number) (number, error) { return a.TrimScale(), nil },
		"sign(a) * abs(b)": func(a, b number) (number, error) { return a.Sign().Mul(b.Abs()) },
		"(a > b)::int - (a < b)::int": func(a, b number) (number, error) {
			return numeric.FromInt(int64(bytes.Compare(a.Key(), b.Key()))), nil
		},
	}
	edges := []string{"NaN", "Infinity", "-Infinity", "0.0", "1", "-1", "-1.5", "0.5", "2", "-3", "10", "0.001", "1e10"}
	pairs := [][2]string{{"9e131071", "2"}, {"1e-9000", "1e-9000"}, {"1.000000000001", "1000000000"}, {"2", "5000.5"}, {"2", "9000.5"}, {"0.9", "100000"}, {"-1.0001", "-100001"}}
	for _, a := range edges {
		for _, b := range edges {
			pairs = append(pairs, [2]string{a, b})
		}
	}
	for i := range 400 {
		pairs = append(pairs, [2]string{randomNumeric(random, 30), randomNumeric(random, 2+i%2*28)})
	}
	for _, operands := range pairs {
		a, _ := numeric.Parse(operands[0])
		b, _ := numeric.Parse(operands[1])
		for expression, operation := range operations {
			result, err := operation(a, b)
			want := o.ask(`SELECT `+expression+` FROM (SELECT $1::numeric, $2::numeric) t(a, b)`, operands[:]...)
			if got := answer(result.String(), false, err); got != want {
				t.Errorf("%s of %q: got %.70s (%d), want %.70s (%d)", expression, operands, got, len(got), want, len(want))
			}
		}
	}
}

func TestDecimalsHoldAValueExactlyOrRefuseIt(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for range 20000 {
		precision := 1 + random.IntN(MaxPrecision)
		padded := Type{Kind: Numeric, Precision: precision, Scale: random.IntN(precision + 1), Form: Padded}
		number, _ := numeric.Parse(randomNumeric(random, 30) + "e" + strconv.Itoa(random.IntN(11)-5))
		var extent NumericExtent
		extent.Add(number.String())
		want := "ERROR 22003"
		if extent.Scale <= padded.Scale && extent.IntegerDigits <= precision-padded.Scale {
			want = number.TrimScale().String()
		}
		fromText, fromWire := NewVector(padded), NewVector(padded)
		for vector, err := range map[*Vector]error{
			fromText: fromText.Append(number.String()),
			fromWire: fromWire.AppendNumericBinary(numeric.AppendWire(nil, []byte(number.String()))),
		} {
			got := answer("", false, err)
			if vector.Len() > 0 {
				got += fmt.Sprint(vector.Value(0))
			}
			if got != want {
				t.Fatalf("%s in decimal(%d,%d): got %s, want %s", number, precision, padded.Scale, got, want)
			}
		}
	}
}

func BenchmarkAppendNumericBinary(b *testing.B) {
	vector, wire := NewVector(Decimal(15, 2)), numeric.AppendWire(nil, []byte("45983.16"))
	for b.Loop() {
		if vector.Int64s = vector.Int64s[:0]; vector.AppendNumericBinary(wire) != nil {
			b.Fatal("refused")
		}
	}
}
