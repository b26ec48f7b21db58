package catalog

import (
	"encoding/hex"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/policy"
	"github.com/headgatedb/headgate/secrets"
)

// Object is the record of anything that has a name. Of the fields after UpdatedAt, only that of its
// kind is set. A Txn hands out copies.
type Object struct {
	ID        string      `json:"-"`
	Workspace string      `json:"-"`
	Kind      policy.Kind `json:"-"`
	// Parent is a table's schema, a schema's catalog, and the workspace of anything else.
	Parent string `json:"-"`
	Name   string `json:"-"`
	// Owner is the id of a role. Roles themselves have no owner.
	Owner     string    `json:"-"`
	Comment   string    `json:"comment,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`

	Table      Coordinate             `json:"table,omitzero"`
	Foreign    Foreign                `json:"foreign,omitzero"`
	Connection connections.Definition `json:"connection,omitzero"`
	Secret     Secret                 `json:"secret,omitzero"`
	Role       Role                   `json:"role,omitzero"`

	// version counts changes to the record, except those to a table's pointer.
	version int64
	// decoySeed is a workspace's source of verifiers for users that do not exist.
	decoySeed string
}

// Coordinate is where a table is kept. The catalog alone sets it.
type Coordinate struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Location  string `json:"location"`
	// MetadataLocation is the table's pointer: the committed metadata file that the Txn sees. It is
	// empty for a table that the Txn itself created.
	MetadataLocation string `json:"-"`
}

// Foreign is what makes a catalog a foreign one.
type Foreign struct {
	ConnectionID string            `json:"connection_id"`
	Options      map[string]string `json:"options,omitempty"`
}

// Secret is a stored credential.
type Secret struct {
	secrets.Record
	// Implicit marks a secret made for a connection's literal password. The Txn drops it by itself
	// when the last connection that uses it is dropped or stops using it.
	Implicit bool `json:"implicit,omitempty"`
}

// Role is a user or a group.
type Role struct {
	Login bool `json:"login,omitempty"`
	// Verifier comes from policy.NewVerifier. Without one the role cannot log in.
	Verifier string `json:"verifier,omitempty"`
}

// NewID returns an id that no other object has had.
func NewID() string {
	id := uuid.New()
	return hex.EncodeToString(id[:])
}

// IsForeign reports whether the object is a foreign catalog.
func (o Object) IsForeign() bool { return o.Foreign.ConnectionID != "" }

// Target names the object for policy.
func (o Object) Target() policy.Target { return policy.Target{ID: o.ID} }

func (o Object) clone() Object {
	o.Foreign.Options = maps.Clone(o.Foreign.Options)
	o.Connection.Options = maps.Clone(o.Connection.Options)
	o.Connection.Secrets = maps.Clone(o.Connection.Secrets)
	o.Secret.Sealed = slices.Clone(o.Secret.Sealed)
	o.Secret.WrappedKey = slices.Clone(o.Secret.WrappedKey)
	o.Secret.Hosts = slices.Clone(o.Secret.Hosts)
	return o
}

// reference is an object's need of another one, which must exist and be of a certain kind.
type reference struct {
	id   string
	kind policy.Kind
}

func (o Object) references() []reference {
	var references []reference
	switch o.Kind {
	case policy.Workspace:
	case policy.Table:
		references = append(references, reference{o.Parent, policy.Schema})
	case policy.Schema:
		references = append(references, reference{o.Parent, policy.Catalog})
	default:
		references = append(references, reference{o.Parent, policy.Workspace})
	}
	if o.Kind != policy.Role {
		references = append(references, reference{o.Owner, policy.Role})
	}
	if o.IsForeign() {
		references = append(references, reference{o.Foreign.ConnectionID, policy.Connection})
	}
	for _, id := range o.Connection.Secrets {
		references = append(references, reference{id, policy.Secret})
	}
	return references
}

func (o Object) dependsOn(id string) bool {
	return slices.ContainsFunc(o.references(), func(r reference) bool { return r.id == id })
}

func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }
