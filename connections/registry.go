package connections

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/secrets"
)

// Registry knows the kinds of source and counts the connections open to each. It is safe for concurrent use.
type Registry struct {
	kinds   map[string]Kind
	limiter *limiter
}

// NewRegistry returns a registry of some kinds.
func NewRegistry(kinds ...Kind) *Registry {
	r := &Registry{kinds: map[string]Kind{}, limiter: newLimiter()}
	for _, kind := range kinds {
		kind.Options = slices.Concat(kind.Options, commonOptions)
		r.kinds[kind.Name] = kind
	}
	return r
}

// wellKnownKinds are types that are unsupported if unregistered, and not misspelt.
var wellKnownKinds = []string{"CLICKHOUSE", "DUCKDB", "FILES", "ICEBERG_REST", "KAFKA", "MONGODB", "MYSQL"}

func (r *Registry) kind(name string) (Kind, error) {
	if kind, ok := r.kinds[name]; ok {
		return kind, nil
	}
	names := slices.Sorted(maps.Keys(r.kinds))
	if slices.Contains(wellKnownKinds, name) {
		return Kind{}, sqlerr.Unsupported("connection type %s", name).WithHint("The types are: %s.", strings.Join(names, ", "))
	}
	return Kind{}, sqlerr.New(pgerrcode.UndefinedObject, `connection type "%s" does not exist`, name).
		WithHint("The types are: %s.", strings.Join(names, ", ")).Suggest(name, names)
}

// Check judges a whole definition without contacting the source. A credential that was typed as a
// literal must already have moved to Secrets, under any id. No error repeats an option's value.
func (r *Registry) Check(definition Definition) error {
	kind, err := r.kind(definition.Type)
	if err != nil {
		return err
	}
	if err := kind.checkOptions(definition); err != nil {
		return err
	}
	if kind.Check != nil {
		return kind.Check(definition)
	}
	return nil
}

func (k Kind) checkOptions(definition Definition) error {
	for _, name := range slices.Sorted(maps.Keys(definition.Options)) {
		option, err := k.option(name)
		if err != nil {
			return err
		}
		if option.Credential {
			return sqlerr.New(pgerrcode.InvalidParameterValue, `option "%s" is a credential and must be a secret`, name).
				WithHint("Run CREATE SECRET, then write %s secret('name').", name)
		}
		if err := option.checkValue(definition.Options[name]); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(definition.Secrets)) {
		option, err := k.option(name)
		if err != nil {
			return err
		}
		if !option.Credential {
			return sqlerr.New(pgerrcode.InvalidParameterValue, `option "%s" is not a credential and cannot take secret()`, name).
				WithHint("Write its value as a literal.")
		}
	}
	for _, option := range k.Options {
		if _, secret := definition.Secrets[option.Name]; option.Required && !secret && definition.Options[option.Name] == "" {
			return sqlerr.New(pgerrcode.FDWOptionNameNotFound, `connections of type %s need the option "%s"`, k.Name, option.Name).
				WithHint("Add %s '...' to OPTIONS.", option.Name)
		}
	}
	return nil
}

// CheckCatalogOptions judges the options of a foreign catalog over a connection.
func (r *Registry) CheckCatalogOptions(definition Definition, options map[string]string) error {
	kind, err := r.kind(definition.Type)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		option, err := kind.option(name)
		if err != nil {
			return err
		}
		if !option.PerCatalog {
			return sqlerr.New(pgerrcode.FDWInvalidOptionName, `a foreign catalog cannot set the option "%s"`, name).
				WithHint("Set it on the connection, with ALTER CONNECTION or on a new one.")
		}
		if err := option.checkValue(options[name]); err != nil {
			return err
		}
	}
	return nil
}

// IsCredential reports whether an option of a type of connection is kept as a secret.
func (r *Registry) IsCredential(connectionType, option string) bool {
	found, err := r.kinds[connectionType].option(option)
	return err == nil && found.Credential
}

// Host returns the host to which a definition sends its credentials, or "" if there is none.
func (r *Registry) Host(definition Definition) string {
	return definition.Options[r.kinds[definition.Type].HostOption]
}

// Repoints reports whether a change alters who receives a connection's credentials or how safely
// they travel, and so takes REFERENCES on its secrets again.
func (r *Registry) Repoints(before, after Definition) bool {
	return before.Type != after.Type || slices.ContainsFunc(r.kinds[after.Type].Options, func(o Option) bool {
		return o.Points && (o.valueIn(before.Options) != o.valueIn(after.Options) || before.Secrets[o.Name] != after.Secrets[o.Name])
	})
}

// Use is one statement's use of a connection.
type Use struct {
	// ID and Name are the connection's. max_connections is counted by ID.
	ID, Name   string
	Definition Definition
	// CatalogOptions are those of the foreign catalog, if the statement goes through one.
	CatalogOptions map[string]string
	// Credentials holds the value of each of the definition's Secrets, by option.
	Credentials map[string]secrets.Value
	// Zone is the session's time zone. Nil is UTC.
	Zone *time.Location
	// StatementID ties together the sources of one statement, so that statements which wait for
	// each other's connections get an error instead of waiting for ever.
	StatementID string
}

// Open returns a Source, which the caller must close. It does not contact the source.
func (r *Registry) Open(use Use) (Source, error) {
	if err := r.CheckCatalogOptions(use.Definition, use.CatalogOptions); err != nil {
		return nil, err
	}
	kind := r.kinds[use.Definition.Type]
	if err := kind.checkOptions(use.Definition); err != nil {
		return nil, err
	}
	given := map[string]string{}
	maps.Copy(given, use.Definition.Options)
	maps.Copy(given, use.CatalogOptions)
	options := map[string]string{}
	for _, option := range kind.Options {
		options[option.Name] = option.valueIn(given)
	}
	// Both were checked above.
	limit, _ := strconv.Atoi(options[maxConnectionsOption])
	plainNumeric, _ := parseNumericAs(options[numericAsOption])
	source := kind.Open(Config{
		Name:              use.Name,
		Options:           options,
		Credentials:       use.Credentials,
		Zone:              cmp.Or(use.Zone, time.UTC),
		PlainNumeric:      plainNumeric,
		OnUnrepresentable: Unrepresentable(options[onUnrepresentableOption]),
		Slots:             r.limiter.slots(use, limit),
	})
	return scrubbedSource{Source: source, credentials: use.Credentials}, nil
}
