package sqltype

import (
	"fmt"
	"strings"
)

// minStoredScale leaves room for later values with more decimals than the first load had.
const minStoredScale = 9

// NumericExtent is the room that a set of plain numerics needs.
type NumericExtent struct {
	IntegerDigits int
	Scale         int
	// Special says that NaN or an infinity is among them.
	Special bool
}

// Add makes room for a numeric as PostgreSQL prints it. Trailing zeros need none.
func (e *NumericExtent) Add(text string) {
	if text == "NaN" || strings.HasSuffix(text, "Infinity") {
		e.Special = true
		return
	}
	whole, fraction, _ := strings.Cut(text, ".")
	e.IntegerDigits = max(e.IntegerDigits, len(strings.TrimLeft(whole, "-0")))
	e.Scale = max(e.Scale, len(strings.TrimRight(fraction, "0")))
}

// StoredType returns the Padded decimal that holds every value, or plain numeric, which is stored as text.
func (e NumericExtent) StoredType() Type {
	scale := max(e.Scale, minStoredScale)
	if e.Special || e.IntegerDigits+scale > MaxPrecision {
		return Of(Numeric)
	}
	return Type{Kind: Numeric, Precision: MaxPrecision, Scale: scale, Form: Padded}
}

// OutgrownHint is the remedy for a later value that a Padded decimal cannot hold. Column is empty
// if the decimal is inside an array or a struct, where round() does not reach.
func OutgrownHint(column string, t Type) string {
	hint := fmt.Sprintf("The column holds %d digits before the point and %d after it. ", t.Precision-t.Scale, t.Scale) +
		"Load the table again with CREATE OR REPLACE TABLE ... AS, which makes room for every value"
	if column == "" {
		return hint + "."
	}
	return fmt.Sprintf("%s, or drop further decimals with round(%s, %d).", hint, column, t.Scale)
}
