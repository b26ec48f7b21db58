package fill

import (
	"encoding/hex"
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqltype"
)

// Misfit is a value that its column's type cannot hold.
type Misfit struct {
	Code string
	// Value is the value as a constant in the source's dialect.
	Value string
	// As completes "cannot store ... as".
	As string
	// Nearest is what 'clamp' makes of it, or nil if nothing is near.
	Nearest sqltype.Value
	// Remedy, if set, returns SQL over the column that reads the value. It stands in for the cast to text.
	Remedy func(column string) string
	// Outgrown is the decimal that the gateway chose for a plain numeric, if that is what the value
	// does not fit. Iceberg can hold such a value, so on_unrepresentable never replaces it.
	Outgrown *sqltype.Type
}

func (m *Misfit) Error() string { return "cannot store " + m.Value + " as " + m.As }

const maxShownBytes = 80

// Quote returns a value's text as a constant short enough for a message.
func Quote(text string) string {
	if len(text) > maxShownBytes {
		text = strings.ToValidUTF8(text[:maxShownBytes], "") + "..."
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// IsText reports whether bytes can be a text value.
func IsText(data string) bool { return utf8.ValidString(data) && strings.IndexByte(data, 0) < 0 }

// Hex returns bytes in the form of a bytea's text.
func Hex(data string) string { return `\x` + hex.EncodeToString([]byte(data)) }

// NumericMisfit describes a number, in PostgreSQL's text, that a decimal cannot hold exactly.
func NumericMisfit(text string, decimal sqltype.Type) *Misfit {
	held := sqltype.Decimal(decimal.Precision, decimal.Scale)
	misfit := &Misfit{Code: pgerrcode.NumericValueOutOfRange, Value: Quote(text), As: held.String(), Nearest: nearestDecimal(text, held)}
	if decimal.Form == sqltype.Padded {
		misfit.Outgrown = &decimal
	}
	return misfit
}

func nearestDecimal(text string, decimal sqltype.Type) sqltype.Value {
	if text == "NaN" {
		return nil
	}
	largest := "0" + strings.Repeat("9", decimal.Precision-decimal.Scale) + "." + strings.Repeat("9", decimal.Scale) + "0"
	nearest, _ := new(big.Rat).SetString(largest)
	magnitude, negative := strings.CutPrefix(text, "-")
	if number, finite := new(big.Rat).SetString(magnitude); finite && number.Cmp(nearest) < 0 {
		nearest = number
	}
	if negative {
		nearest.Neg(nearest)
	}
	return nearest.FloatString(decimal.Scale)
}
