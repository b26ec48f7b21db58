// Package settings holds what SET changes and SHOW reads, for one session.
package settings

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Settings follows transactions as in PostgreSQL: a rollback undoes SET, and any end undoes SET LOCAL.
type Settings struct {
	defaults, committed, pending, local map[string]string
	// announced holds the values that the client was last told.
	announced map[string]string

	zoneName string
	zone     *time.Location
}

// New returns the settings of a user's session, whose client asked for some at login.
func New(user string, requested map[string]string) (*Settings, error) {
	s := &Settings{
		defaults: map[string]string{}, committed: map[string]string{},
		pending: map[string]string{}, local: map[string]string{}, announced: map[string]string{},
	}
	for _, setting := range definitions {
		s.defaults[setting.name] = setting.initial
	}
	s.defaults[sessionUser] = user
	for name, value := range requested {
		setting, accepted, err := check(name, value)
		if err != nil {
			return nil, err
		}
		// A key is used once, so RESET must not bring it back.
		if setting.name == IdempotencyKey {
			s.committed[setting.name] = accepted
		} else {
			s.defaults[setting.name] = accepted
		}
	}
	return s, nil
}

func findWritable(name string) (definition, error) {
	setting, err := find(name)
	if err == nil && setting.accept == nil {
		err = sqlerr.New(pgerrcode.CantChangeRuntimeParam, `parameter "%s" cannot be changed`, setting.name)
	}
	return setting, err
}

func check(name, value string) (definition, string, error) {
	setting, err := findWritable(name)
	if err != nil {
		return setting, "", err
	}
	if len(value) > maxValueLength {
		return setting, "", sqlerr.New(pgerrcode.InvalidParameterValue, `value for parameter "%s" is too long`, setting.name).
			WithHint("Use at most %d bytes.", maxValueLength)
	}
	accepted, err := setting.accept(setting.name, value)
	return setting, accepted, err
}

// Set changes a setting. With no values it returns to what it was at login.
func (s *Settings) Set(name string, values []string, local bool) error {
	setting, err := findWritable(name)
	if err != nil {
		return err
	}
	value := s.defaults[setting.name]
	if len(values) > 0 {
		if setting.name == searchPath {
			values = slices.Clone(values)
			for i, schema := range values {
				values[i] = sqltype.QuoteIdent(schema)
			}
		} else if len(values) > 1 && setting.name != dateStyle {
			return sqlerr.New(pgerrcode.InvalidParameterValue, "SET %s takes only one argument", setting.name).WithHint("Quote the whole value.")
		}
		if _, value, err = check(name, strings.Join(values, ", ")); err != nil {
			return err
		}
	}
	if local || setting.name == transactionReadOnly {
		s.local[setting.name] = value
		return nil
	}
	delete(s.local, setting.name)
	s.pending[setting.name] = value
	return nil
}

// ResetAll returns every setting to what it was at login, except the transaction's mode.
func (s *Settings) ResetAll() {
	maps.DeleteFunc(s.local, func(name, _ string) bool { return name != transactionReadOnly })
	maps.Copy(s.pending, s.defaults)
}

// StartTransaction gives a new transaction the session's default mode.
func (s *Settings) StartTransaction() { s.local[transactionReadOnly] = s.Get(defaultReadOnly) }

// EndTransaction keeps or undoes the transaction's changes.
func (s *Settings) EndTransaction(committed bool) {
	if committed {
		maps.Copy(s.committed, s.pending)
	}
	clear(s.pending)
	clear(s.local)
}

// Spend clears an idempotency key that a transaction has used, unless another was set since.
func (s *Settings) Spend(key string) {
	if s.committed[IdempotencyKey] == key {
		delete(s.committed, IdempotencyKey)
	}
}

// Get returns the value of a setting named by one of this package's constants.
func (s *Settings) Get(name string) string {
	for _, layer := range [...]map[string]string{s.local, s.pending, s.committed} {
		if value, ok := layer[name]; ok {
			return value
		}
	}
	return s.defaults[name]
}

// Show returns a setting's own spelling of its name, and its value.
func (s *Settings) Show(name string) (spelling, value string, err error) {
	setting, err := find(name)
	return setting.name, s.Get(setting.name), err
}

// All returns each setting's name and value.
func (s *Settings) All() [][]sqltype.Value {
	rows := make([][]sqltype.Value, len(definitions))
	for i, setting := range definitions {
		rows[i] = []sqltype.Value{setting.name, s.Get(setting.name)}
	}
	return rows
}

// Changed returns the settings that clients track and whose values it has not yet returned.
func (s *Settings) Changed() map[string]string {
	changed := map[string]string{}
	for _, setting := range definitions {
		if !setting.reported {
			continue
		}
		value := s.Get(setting.name)
		if last, ok := s.announced[setting.name]; !ok || last != value {
			changed[setting.name], s.announced[setting.name] = value, value
		}
	}
	return changed
}

// Zone returns the session's time zone.
func (s *Settings) Zone() *time.Location {
	if name := s.Get(timeZone); name != s.zoneName {
		// The name was loaded once already, when it was set.
		s.zone, _ = sqltype.LoadZone(name)
		s.zoneName = name
	}
	return s.zone
}

// StatementTimeout returns how long a statement may run, or 0.
func (s *Settings) StatementTimeout() time.Duration {
	timeout, _ := parseDuration(s.Get(statementTimeout))
	return timeout
}

// SearchPath returns the schemas in which a user's unqualified names are looked up.
func (s *Settings) SearchPath(user string) []string {
	schemas, _ := parseSearchPath(s.Get(searchPath))
	for i, schema := range schemas {
		if schema == "$user" {
			schemas[i] = user
		}
	}
	return schemas
}

// ReadOnly reports whether the transaction is read-only.
func (s *Settings) ReadOnly() bool { return s.Get(transactionReadOnly) == "on" }

// Shows reports whether the client wants notices of a severity.
func (s *Settings) Shows(severity string) bool {
	return slices.Index(messageLevels, strings.ToLower(severity)) >= slices.Index(messageLevels, s.Get(clientMinMessages))
}
