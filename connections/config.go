package connections

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/secrets"
)

// Config is what a kind opens a Source from. Its options have been checked.
type Config struct {
	// Name is the connection's name, for messages.
	Name string
	// Options holds every plain option, after defaults and the foreign catalog's overrides.
	Options     map[string]string
	Credentials map[string]secrets.Value
	// Zone is the statement's time zone.
	Zone *time.Location
	// PlainNumeric is the type of a numeric that declares no precision, as numeric_as chose it.
	PlainNumeric      sqltype.Type
	OnUnrepresentable Unrepresentable
	// Slots must be taken for each connection to the source.
	Slots *Slots
}

// Unrepresentable says what becomes of a value that its column's type cannot hold.
type Unrepresentable string

// The values of on_unrepresentable.
const (
	Refuse Unrepresentable = "error"
	Null   Unrepresentable = "null"
	// Clamp takes the nearest value that can be held, and refuses a value that has none.
	Clamp Unrepresentable = "clamp"
)

const (
	maxConnectionsOption    = "max_connections"
	numericAsOption         = "numeric_as"
	onUnrepresentableOption = "on_unrepresentable"
)

var commonOptions = []Option{
	{Name: maxConnectionsOption, Default: "8", Check: IntegerBetween(1, 1024)},
	{Name: numericAsOption, Check: func(value string) error {
		_, err := parseNumericAs(value)
		return err
	}},
	{
		Name: onUnrepresentableOption, Default: string(Refuse),
		Allowed: []string{string(Refuse), string(Null), string(Clamp)},
	},
}

var decimalPattern = regexp.MustCompile(`^(?:decimal|numeric) *\( *(\d{1,2}) *(?:, *(\d{1,2}) *)?\)$`)

func parseNumericAs(value string) (sqltype.Type, error) {
	value = strings.ToLower(value)
	switch value {
	case "", "auto":
		return sqltype.Of(sqltype.Numeric), nil
	case "text":
		return sqltype.Of(sqltype.Text), nil
	}
	if match := decimalPattern.FindStringSubmatch(value); match != nil {
		precision, _ := strconv.Atoi(match[1])
		scale, _ := strconv.Atoi(match[2])
		if precision >= 1 && precision <= sqltype.MaxPrecision && scale <= precision {
			return sqltype.Decimal(precision, scale), nil
		}
	}
	return sqltype.Type{}, errors.New("'auto', 'text' or 'decimal(p,s)', with p from 1 to 38 and s from 0 to p")
}
