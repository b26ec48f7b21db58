// Package catalog maps logical names to objects and tables to their Iceberg metadata.
//
// Everything is read and changed through a Txn, whose Commit stores names, grants, table pointers,
// idempotency keys and completion events in one metastore transaction. The committed state is also
// kept in memory as an immutable snapshot, so that reading it costs no SQL. The catalog keeps its
// records consistent; whether a principal may make a change is for the caller to ask policy.
package catalog

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/apache/iceberg-go/table"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/headgatedb/headgate/internal/audit"
	"github.com/headgatedb/headgate/internal/metastore"
	"github.com/headgatedb/headgate/internal/storage"
	"github.com/headgatedb/headgate/policy"
	"github.com/headgatedb/headgate/secrets"
)

// The names of what the first start creates.
const (
	adminUser      = "admin"
	DefaultCatalog = "main"
	DefaultSchema  = "public"

	firstWorkspace = "default"
)

// SystemSchema holds the system views in every catalog. It has no record.
const SystemSchema = "system"

const cachedMetadataFiles = 128

// Config is what a catalog is opened with.
type Config struct {
	Store     *metastore.Store
	Events    *audit.Log
	Warehouse *storage.Warehouse
	// AdminPassword is used only if the metastore is new.
	AdminPassword secrets.Value
}

// Catalog is the committed state, from which transactions begin. It is safe for concurrent use.
type Catalog struct {
	store     *metastore.Store
	events    *audit.Log
	warehouse *storage.Warehouse
	workspace string

	latest   atomic.Pointer[state]
	metadata *lru.Cache[string, table.Metadata]
	locks    *lockTable

	// committing is held from reading latest to replacing it. No file is written under it.
	committing sync.Mutex
	// stale is set while the metastore may hold a commit that latest lacks.
	stale bool
}

// Open loads the catalog. In a new metastore it first creates a workspace with the user admin, the
// catalog main and the schema public, and reports that it did.
func Open(ctx context.Context, config Config) (c *Catalog, created bool, err error) {
	c = &Catalog{store: config.Store, events: config.Events, warehouse: config.Warehouse, locks: newLockTable()}
	if c.metadata, err = lru.New[string, table.Metadata](cachedMetadataFiles); err != nil {
		return nil, false, err
	}
	if err := c.reload(ctx); err != nil {
		return nil, false, fmt.Errorf("load the catalog: %w", err)
	}
	if workspace := c.latest.Load().lookup("", policy.Workspace, firstWorkspace); workspace != nil {
		c.workspace = workspace.ID
		return c, false, nil
	}
	c.workspace = NewID()
	if err := c.bootstrap(ctx, config.AdminPassword); err != nil {
		return nil, false, fmt.Errorf("create the first workspace: %w", err)
	}
	return c, true, nil
}

func (c *Catalog) bootstrap(ctx context.Context, password secrets.Value) error {
	verifier, err := policy.NewVerifier(password)
	if err != nil {
		return err
	}
	admin, main, created := NewID(), NewID(), now()
	d := newDraft(c.latest.Load(), c.workspace)
	for _, object := range []Object{
		{ID: c.workspace, Kind: policy.Workspace, Name: firstWorkspace, Owner: admin, decoySeed: rand.Text()},
		{ID: admin, Kind: policy.Role, Parent: c.workspace, Name: adminUser, Role: Role{Login: true, Verifier: verifier}},
		{ID: main, Kind: policy.Catalog, Parent: c.workspace, Name: DefaultCatalog, Owner: admin},
		{ID: NewID(), Kind: policy.Schema, Parent: main, Name: DefaultSchema, Owner: admin},
	} {
		object.Workspace, object.CreatedAt, object.UpdatedAt, object.version = c.workspace, created, created, 1
		d.put(&object)
	}
	if err := c.store.Write(ctx, d.write); err != nil {
		return err
	}
	c.latest.Store(d.state)
	return nil
}

// FirstWorkspace returns the id of the workspace made at the first start, whose admin is the operator.
func (c *Catalog) FirstWorkspace() string { return c.workspace }

// Verifier returns what a user's login is checked against. For a name that cannot log in it is a
// decoy that stays the same across restarts and that no password matches.
func (c *Catalog) Verifier(workspace, user string) (string, error) {
	latest := c.latest.Load()
	if role := latest.lookup(workspace, policy.Role, user); role != nil && role.Role.Login && role.Role.Verifier != "" {
		return role.Role.Verifier, nil
	}
	return policy.DecoyVerifier(latest.get(c.workspace).decoySeed, workspace+"/"+user)
}
