package catalog

import (
	"slices"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/policy"
)

// A change checks itself against a draft and then makes itself, or fails and leaves the draft alone.
// It runs when its statement does, and again on each newer committed state, so that the same rules
// hold at the commit.
type change func(*draft) error

// draft is a private copy of a committed state, which knows the keys at which it may differ from it.
type draft struct {
	*state
	base      *state
	workspace string

	touchedObjects     map[string]bool
	touchedGrants      map[Grant]bool
	touchedMemberships map[Membership]bool
	droppedTables      map[string]*Object
}

func newDraft(base *state, workspace string) *draft {
	return &draft{
		state: base.clone(), base: base, workspace: workspace,
		touchedObjects: map[string]bool{}, touchedGrants: map[Grant]bool{},
		touchedMemberships: map[Membership]bool{}, droppedTables: map[string]*Object{},
	}
}

// replay makes changes again on a newer state. They all succeeded once, so a failure is another
// transaction's doing.
func replay(changes []change, base *state, workspace string) (*draft, error) {
	d := newDraft(base, workspace)
	for _, change := range changes {
		if err := change(d); err != nil {
			switch failure := sqlerr.From(err); failure.Code {
			case pgerrcode.DuplicateTable, pgerrcode.DuplicateSchema, pgerrcode.DuplicateObject:
				return nil, failure.WithDetail("Another transaction took the name first.")
			case pgerrcode.SerializationFailure:
				return nil, failure
			default:
				return nil, conflict("Another transaction committed first, and now %s.", failure.Message)
			}
		}
	}
	return d, nil
}

func (d *draft) put(object *Object) {
	if old, replaced := d.objects.ReplaceOrInsert(object); replaced {
		d.names.Delete(old)
	}
	d.names.ReplaceOrInsert(object)
	d.touchedObjects[object.ID] = true
}

func (d *draft) setGrant(grant Grant, held bool) {
	if held {
		d.grants.ReplaceOrInsert(grant)
	} else {
		d.grants.Delete(grant)
	}
	d.touchedGrants[grant] = true
}

func (d *draft) setMembership(membership Membership, held bool) {
	if held {
		d.memberships.ReplaceOrInsert(membership)
	} else {
		d.memberships.Delete(membership)
	}
	d.touchedMemberships[membership] = true
}

// setPointer points a table at a metadata file, even if the draft has dropped the table.
func (d *draft) setPointer(id, location string) {
	if dropped := d.droppedTables[id]; dropped != nil {
		d.droppedTables[id] = pointedAt(dropped, location)
	} else {
		d.put(pointedAt(d.get(id), location))
	}
}

func pointedAt(table *Object, location string) *Object {
	moved := *table
	moved.Table.MetadataLocation = location
	return &moved
}

func (d *draft) require(r reference) error {
	if object := d.get(r.id); object == nil || object.Kind != r.kind || object.Workspace != d.workspace {
		return sqlerr.New(pgerrcode.UndefinedObject, "a %s that the change depends on does not exist", r.kind)
	}
	return nil
}

// save stores a new or changed record if its name is free and all that it refers to exists.
func (d *draft) save(object *Object) error {
	for _, r := range object.references() {
		if err := d.require(r); err != nil {
			return err
		}
	}
	if parent := d.get(object.Parent); parent != nil && parent.IsForeign() {
		return sqlerr.New(pgerrcode.WrongObjectType, `foreign catalog "%s" is read-only`, parent.Name).
			WithHint("Use a catalog that Headgate stores, such as main.")
	}
	if holder := d.lookup(object.Parent, object.Kind, object.Name); holder != nil && holder.ID != object.ID {
		return nameTaken(object)
	}
	d.put(object)
	return nil
}

// unchanged returns the draft's record of an object if it is still the one that was seen.
func (d *draft) unchanged(seen *Object) (*Object, error) {
	switch current := d.get(seen.ID); {
	case current == nil:
		return nil, conflict(`Another transaction dropped %s "%s".`, seen.Kind, seen.Name)
	case current.version != seen.version:
		return nil, conflict(`Another transaction changed %s "%s".`, seen.Kind, seen.Name)
	default:
		return current, nil
	}
}

func (d *draft) update(seen *Object, updated Object) error {
	current, err := d.unchanged(seen)
	if err != nil {
		return err
	}
	updated.Table = current.Table
	if err := d.save(&updated); err != nil {
		return err
	}
	d.dropUnusedSecrets(current)
	return nil
}

// drop removes objects in an order that has dependents first.
func (d *draft) drop(seen []*Object) error {
	doomed := map[string]bool{}
	for _, object := range seen {
		if _, err := d.unchanged(object); err != nil {
			return err
		}
		left := slices.DeleteFunc(d.dependents(object), func(o *Object) bool { return doomed[o.ID] })
		if len(left) > 0 {
			return d.stillNeeded(object, left)
		}
		doomed[object.ID] = true
	}
	for _, object := range seen {
		d.remove(d.get(object.ID))
	}
	for _, object := range seen {
		d.dropUnusedSecrets(object)
	}
	return nil
}

func (d *draft) remove(object *Object) {
	d.objects.Delete(object)
	d.names.Delete(object)
	d.touchedObjects[object.ID] = true
	grants := d.grantsUnder(object.ID)
	switch object.Kind {
	case policy.Table:
		d.droppedTables[object.ID] = object
	case policy.Role:
		grants = filter(d.grants, func(g Grant) bool { return g.Grantee == object.ID })
		for _, membership := range filter(d.memberships, func(m Membership) bool { return m.Member == object.ID || m.Role == object.ID }) {
			d.setMembership(membership, false)
		}
	}
	for _, grant := range grants {
		d.setGrant(grant, false)
	}
}

// dropUnusedSecrets removes the implicit secrets that only a connection's former record used.
func (d *draft) dropUnusedSecrets(former *Object) {
	for _, id := range former.Connection.Secrets {
		if secret := d.get(id); secret != nil && secret.Secret.Implicit && len(d.dependents(secret)) == 0 {
			d.remove(secret)
		}
	}
}
