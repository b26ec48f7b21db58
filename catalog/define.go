package catalog

import (
	"errors"
	"fmt"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/policy"
)

// Create adds a catalog, schema, connection, secret or role, and returns its record. An empty ID
// gets a new one; an empty Parent means the workspace.
func (t *Txn) Create(object Object) (Object, error) {
	if object.Kind == policy.Table || object.Kind == policy.Workspace {
		return Object{}, fmt.Errorf("catalog: Create cannot make a %s", object.Kind)
	}
	if object.ID == "" {
		object.ID = NewID()
	}
	if object.Parent == "" {
		object.Parent = t.workspace
	}
	if object.Kind == policy.Role {
		object.Owner = ""
	}
	return t.create(object)
}

func (t *Txn) create(object Object) (Object, error) {
	if err := checkName(object.Kind, object.Name); err != nil {
		return Object{}, err
	}
	if t.view.get(object.ID) != nil {
		return Object{}, fmt.Errorf("catalog: id %s is already in use", object.ID)
	}
	record := object.clone()
	record.Workspace, record.CreatedAt, record.version = t.workspace, now(), 1
	record.UpdatedAt = record.CreatedAt
	if err := t.apply(func(d *draft) error { return d.save(&record) }); err != nil {
		return Object{}, err
	}
	return record.clone(), nil
}

// Update lets edit change a copy of an object's record, and stores the result. The name, parent,
// owner, comment and definition may change; the identity and a table's coordinate may not.
func (t *Txn) Update(id string, edit func(*Object)) error {
	seen := t.get(id)
	if seen == nil {
		return missing(id)
	}
	edited := seen.clone()
	edit(&edited)
	updated := edited.clone()
	updated.CreatedAt, updated.UpdatedAt = seen.CreatedAt, now()
	updated.version, updated.decoySeed = seen.version+1, seen.decoySeed
	if err := checkUpdate(seen, &updated); err != nil {
		return err
	}
	return t.apply(func(d *draft) error { return d.update(seen, updated) })
}

func checkUpdate(old, updated *Object) error {
	switch {
	case updated.ID != old.ID, updated.Workspace != old.Workspace, updated.Kind != old.Kind, updated.IsForeign() != old.IsForeign():
		return errors.New("catalog: an update cannot change what an object is")
	case old.Kind == policy.Workspace && (updated.Name != old.Name || updated.Owner != old.Owner || updated.Parent != old.Parent):
		return sqlerr.Unsupported("changing a workspace's name or owner")
	case old.Kind == policy.Role && updated.Owner != "":
		return sqlerr.New(pgerrcode.WrongObjectType, "a role has no owner").WithHint("Use GRANT to make a user a member of the role.")
	}
	return checkName(updated.Kind, updated.Name)
}

// Dependents lists what Drop with cascade would take along with an object: its children, the
// foreign catalogs on a connection, the connections on a secret, a role's objects, and so on from those.
func (t *Txn) Dependents(id string) []Object {
	object := t.get(id)
	if object == nil {
		return nil
	}
	doomed := t.dropOrder(object)
	return t.presentAll(doomed[:len(doomed)-1])
}

// dropOrder lists an object last, after all that depends on it.
func (t *Txn) dropOrder(root *Object) []*Object {
	var order []*Object
	seen := map[string]bool{}
	var visit func(*Object)
	visit = func(object *Object) {
		if seen[object.ID] {
			return
		}
		seen[object.ID] = true
		for _, dependent := range t.view.dependents(object) {
			visit(dependent)
		}
		order = append(order, object)
	}
	visit(root)
	return order
}

// Drop removes an object with the grants on it and, for a role, its grants and memberships. If other
// objects depend on it the error is 2BP01, unless cascade drops them too. A dropped table's files
// stay, and so does its record, apart from the catalog.
func (t *Txn) Drop(id string, cascade bool) error {
	object := t.get(id)
	switch {
	case object == nil:
		return missing(id)
	case object.Kind == policy.Workspace:
		return sqlerr.Unsupported("dropping a workspace")
	case t.get(t.workspace).Owner == id:
		return sqlerr.New(pgerrcode.DependentObjectsStillExist, `role "%s" cannot be dropped because it is the workspace's admin`, object.Name).
			WithHint("Rename it or change its password instead.")
	}
	doomed := []*Object{object}
	if cascade {
		doomed = t.dropOrder(object)
	}
	return t.apply(func(d *draft) error { return d.drop(doomed) })
}
