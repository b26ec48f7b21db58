package catalog

import (
	"slices"

	"github.com/headgatedb/headgate/policy"
)

// Txn is a view of one workspace together with changes that nobody else sees until Commit. It is
// for one goroutine at a time, and must be ended by Commit or Rollback. A method that fails leaves
// the Txn as it was.
type Txn struct {
	catalog   *Catalog
	workspace string

	// view is base with the changes made; draft holds it once there are any.
	base    *state
	view    *state
	draft   *draft
	changes []change

	// pinned is the state in which the Txn first looked at a table pointer. It gives the pointers of
	// all tables but those in pointers, which were created or locked later.
	pinned   *state
	pointers map[string]string
	staged   map[string]*stagedTable

	keyed    map[string][]KeyedStatement
	cleanups []func()
	ended    bool
}

// Begin starts a transaction in a workspace.
func (c *Catalog) Begin(workspace string) *Txn {
	latest := c.latest.Load()
	return &Txn{
		catalog: c, workspace: workspace, base: latest, view: latest,
		pointers: map[string]string{}, staged: map[string]*stagedTable{}, keyed: map[string][]KeyedStatement{},
	}
}

// Workspace returns the id of the Txn's workspace, which is the parent of its catalogs, connections,
// secrets and roles.
func (t *Txn) Workspace() string { return t.workspace }

// StartStatement moves the view to the latest committed state plus the Txn's own changes, so that a
// REVOKE takes effect inside an open transaction. Table pointers stay as first seen. It fails, as
// Commit would, if the changes no longer fit.
func (t *Txn) StartStatement() error {
	if t.ended {
		return errEnded
	}
	latest := t.catalog.latest.Load()
	if latest == t.base {
		return nil
	}
	if len(t.changes) == 0 {
		t.base, t.view, t.draft = latest, latest, nil
		return nil
	}
	replayed, err := replay(t.changes, latest, t.workspace)
	if err != nil {
		return err
	}
	t.base, t.view, t.draft = latest, replayed.state, replayed
	return nil
}

func (t *Txn) apply(c change) error {
	if t.ended {
		return errEnded
	}
	if t.draft == nil {
		t.draft = newDraft(t.base, t.workspace)
		t.view = t.draft.state
	}
	if err := c(t.draft); err != nil {
		return err
	}
	t.changes = append(t.changes, c)
	return nil
}

// OnAbort registers a clean-up, such as deleting files, that runs only if it is certain that the
// Txn committed nothing. Clean-ups run in reverse order.
func (t *Txn) OnAbort(cleanup func()) { t.cleanups = append(t.cleanups, cleanup) }

// Rollback discards the changes, releases the locks and runs the clean-ups. On a Txn that has
// ended it does nothing.
func (t *Txn) Rollback() {
	if t.ended {
		return
	}
	t.ended = true
	t.catalog.locks.releaseAll(t)
	for _, cleanup := range slices.Backward(t.cleanups) {
		cleanup()
	}
}

// Get returns an object of the workspace by its id.
func (t *Txn) Get(id string) (Object, bool) { return t.present(t.view.get(id)) }

// Lookup returns an object by its name.
func (t *Txn) Lookup(parent string, kind policy.Kind, name string) (Object, bool) {
	return t.present(t.view.lookup(parent, kind, name))
}

// Children lists a parent's objects of one kind, by name.
func (t *Txn) Children(parent string, kind policy.Kind) []Object {
	return t.presentAll(t.view.children(parent, kind))
}

// All lists the workspace's objects of one kind, by full name.
func (t *Txn) All(kind policy.Kind) []Object {
	return t.presentAll(slices.DeleteFunc(t.everything(), func(o *Object) bool { return o.Kind != kind }))
}

// OwnedBy lists the objects that a role owns, except the workspace, which cannot change hands.
func (t *Txn) OwnedBy(role string) []Object {
	return t.presentAll(slices.DeleteFunc(t.everything(), func(o *Object) bool { return o.Owner != role || o.Kind == policy.Workspace }))
}

// Path returns the parts of an object's full name: catalog, schema and table for a table. It is
// nil if there is no such object.
func (t *Txn) Path(id string) []string {
	if object := t.get(id); object != nil {
		return t.view.path(object)
	}
	return nil
}

// FullName returns an object's name as a user would type it, or "" if there is no such object.
func (t *Txn) FullName(id string) string {
	if object := t.get(id); object != nil {
		return t.view.fullName(object)
	}
	return ""
}

func (t *Txn) get(id string) *Object {
	if object := t.view.get(id); object != nil && object.Workspace == t.workspace {
		return object
	}
	return nil
}

func (t *Txn) everything() []*Object {
	if workspace := t.get(t.workspace); workspace != nil {
		return t.view.subtree(workspace)
	}
	return nil
}

// present copies a record for a caller, with the table pointer that the Txn sees.
func (t *Txn) present(record *Object) (Object, bool) {
	if record == nil || record.Workspace != t.workspace {
		return Object{}, false
	}
	object := record.clone()
	if object.Kind == policy.Table {
		object.Table.MetadataLocation = t.pointer(record)
	}
	return object, true
}

func (t *Txn) presentAll(records []*Object) []Object {
	objects := make([]Object, 0, len(records))
	for _, record := range records {
		if object, ok := t.present(record); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

func (t *Txn) pointer(table *Object) string {
	if location, ok := t.pointers[table.ID]; ok {
		return location
	}
	if t.pinned == nil {
		t.pinned = t.base
	}
	if pinned := t.pinned.get(table.ID); pinned != nil {
		return pinned.Table.MetadataLocation
	}
	t.pointers[table.ID] = table.Table.MetadataLocation
	return table.Table.MetadataLocation
}
