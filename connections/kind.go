package connections

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// Kind is a type of source: what CREATE CONNECTION ... TYPE accepts for it, and how to open it.
type Kind struct {
	// Name is in upper case.
	Name string
	// Options lists the kind's own options. The registry adds those that every kind has.
	Options []Option
	// HostOption names the option that holds the host to which credentials are sent, if there is one.
	HostOption string
	// Check, if set, judges a definition whose options are each valid. It does not contact the source.
	Check func(Definition) error
	// Open returns a Source without contacting it.
	Open func(Config) Source
}

// Option describes one option of a connection.
type Option struct {
	// Name is in lower case.
	Name     string
	Required bool
	Default  string
	// Credential says that the value is kept as a secret.
	Credential bool
	// Allowed, if set, lists the values, which match in any case.
	Allowed []string
	// Check, if set, says what is wrong with a value, as the end of "The value must be ...".
	Check func(value string) error
	// PerCatalog says that a foreign catalog may override it.
	PerCatalog bool
	// Points says that it decides who receives the credentials, or how safely they travel.
	Points bool
}

// IntegerBetween returns an Option.Check for a whole number in a range.
func IntegerBetween(lowest, highest int) func(string) error {
	return func(value string) error {
		if n, err := strconv.Atoi(value); err != nil || n < lowest || n > highest {
			return fmt.Errorf("a whole number from %d to %d", lowest, highest)
		}
		return nil
	}
}

// checkValue never repeats the value, which may be a credential typed in the wrong place.
func (o Option) checkValue(value string) error {
	var problem error
	switch {
	case value == "" || strings.ContainsRune(value, 0):
		problem = errors.New("text that is not empty")
	case o.Allowed != nil && !slices.Contains(o.Allowed, strings.ToLower(value)):
		problem = fmt.Errorf("one of '%s'", strings.Join(o.Allowed, "', '"))
	case o.Check != nil:
		problem = o.Check(value)
	}
	if problem == nil {
		return nil
	}
	return sqlerr.New(pgerrcode.InvalidParameterValue, `invalid value for option "%s"`, o.Name).
		WithHint("The value must be %v.", problem)
}

// valueIn returns the option's value in its usual spelling, or its default.
func (o Option) valueIn(options map[string]string) string {
	value, given := options[o.Name]
	switch {
	case !given:
		return o.Default
	case o.Allowed != nil:
		return strings.ToLower(value)
	}
	return value
}

func (k Kind) option(name string) (Option, error) {
	names := make([]string, len(k.Options))
	for i, option := range k.Options {
		if option.Name == name {
			return option, nil
		}
		names[i] = option.Name
	}
	if strings.HasPrefix(name, "ssh_") {
		return Option{}, sqlerr.Unsupported(`option "%s"`, name).
			WithHint("Run the SSH tunnel outside Headgate, and point the connection at its local end.")
	}
	return Option{}, sqlerr.New(pgerrcode.FDWInvalidOptionName, `connections of type %s have no option "%s"`, k.Name, name).
		WithHint("The options are: %s.", strings.Join(names, ", ")).Suggest(name, names)
}
