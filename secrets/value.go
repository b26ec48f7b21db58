// Package secrets keeps credentials: sealed at rest, used by reference, and never printed.
package secrets

import (
	"fmt"
	"io"
	"log/slog"
)

// Redacted stands wherever a secret's value would have been printed.
const Redacted = "[redacted]"

// Value is a credential in memory. No formatting verb, logger or encoder shows it; only Reveal does.
type Value struct {
	// A function, because fmt prints unexported fields by reflection without calling their methods.
	reveal func() string
}

// NewValue wraps a credential.
func NewValue(text string) Value { return Value{reveal: func() string { return text }} }

// Reveal returns the credential, for the code that presents it to a source.
func (v Value) Reveal() string {
	if v.reveal == nil {
		return ""
	}
	return v.reveal()
}

// Format implements fmt.Formatter.
func (Value) Format(state fmt.State, _ rune) { _, _ = io.WriteString(state, Redacted) }

// LogValue implements slog.LogValuer.
func (Value) LogValue() slog.Value { return slog.StringValue(Redacted) }

// MarshalText implements encoding.TextMarshaler.
func (Value) MarshalText() ([]byte, error) { return []byte(Redacted), nil }
