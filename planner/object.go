package planner

import (
	"context"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/policy"
)

// creating resolves the object of a CREATE, which takes a privilege on something else, or ownership
// to replace. It returns nil where IF NOT EXISTS finds one. A plain clash is the catalog's to refuse.
func (r *resolver) creating(kind policy.Kind, parent string, name ast.Name, existing ast.Existing, need policy.Need) *command.Record {
	record, exists := r.Txn.Lookup(parent, kind, lastPart(name))
	if exists && existing == ast.ReplaceExisting {
		r.actsOn(record.Target(), policy.Own)
		return &command.Record{Object: record, Exists: true}
	}
	path := []string{lastPart(name)}
	if parent != r.Txn.Workspace() {
		path = append(r.Txn.Path(parent), path...)
	}
	r.actsThrough(kind, sqltype.QuoteName(path...), need.Privilege, need.On)
	if exists && existing == ast.KeepExisting {
		r.notice(`%s "%s" already exists, skipping`, kind, record.Name)
		return nil
	}
	return &command.Record{Object: r.newObject(kind, parent, lastPart(name))}
}

// creatingInWorkspace is creating for an object whose name has one part.
func (r *resolver) creatingInWorkspace(kind policy.Kind, name ast.Name, existing ast.Existing, privilege policy.Privilege) (*command.Record, error) {
	return r.creating(kind, r.Txn.Workspace(), name, existing, policy.Need{Privilege: privilege, On: r.workspace()}), checkParts(name, 1)
}

func (r *resolver) createNamespace(ctx context.Context, create *ast.CreateNamespace) (build, error) {
	// A catalog or schema has no definition to replace.
	existing := min(create.Existing, ast.KeepExisting)
	if create.Kind == ast.Catalog {
		record, err := r.creatingInWorkspace(policy.Catalog, create.Name, existing, policy.CreateCatalog)
		if record == nil || err != nil {
			return define(), err
		}
		return define(*record, command.Record{Object: r.newObject(policy.Schema, record.Object.ID, catalog.DefaultSchema)}), nil
	}
	parent, err := r.catalogOf(ctx, qualifier(create.Name))
	if err == nil {
		err = place{catalog: parent}.writable(create.Name)
	}
	if err != nil {
		return nil, err
	}
	record := r.creating(policy.Schema, parent.ID, create.Name, existing, policy.Need{Privilege: policy.Create, On: parent.Target()})
	if record == nil {
		return define(), nil
	}
	return define(*record), checkSchemaName(record.Object.Name)
}

// owned resolves an object that the statement alters or drops. It returns nil where IF EXISTS finds none.
func (r *resolver) owned(ctx context.Context, kind ast.Kind, name ast.Name, ifExists bool) (*command.Record, error) {
	object, err := r.record(ctx, kind, name)
	if ifExists && isUndefined(err) {
		r.notice(`%s "%s" does not exist, skipping`, kind, written(name))
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	r.actsOn(object.Target(), policy.Own)
	return &command.Record{Object: object, Exists: true}, nil
}

func (r *resolver) drop(ctx context.Context, drop *ast.Drop) (build, error) {
	planned := &command.Drop{Cascade: drop.Cascade && policyKinds[drop.Kind] != policy.Role}
	for _, name := range drop.Names {
		record, err := r.owned(ctx, drop.Kind, name, drop.IfExists)
		if err != nil {
			return nil, err
		} else if record == nil {
			continue
		}
		if err := r.checkNotInUse(record.Object); err != nil {
			return nil, err
		}
		dependents := r.Txn.Dependents(record.Object.ID)
		// The empty schema that a catalog is born with does not stand in its way.
		if record.Object.Kind == policy.Catalog && len(dependents) == 1 && dependents[0].Name == catalog.DefaultSchema {
			planned.IDs = appendNew(planned.IDs, dependents[0].ID)
		} else if planned.Cascade {
			for _, dependent := range dependents {
				name := r.Txn.FullName(dependent.ID)
				r.actsThrough(dependent.Kind, name, policy.Own, record.Object.Target())
				r.notice("drop cascades to %s %s", dependent.Kind, name)
			}
		}
		planned.IDs = appendNew(planned.IDs, record.Object.ID)
	}
	return ready(planned), nil
}

func (r *resolver) rename(ctx context.Context, rename *ast.Rename) (build, error) {
	record, err := r.owned(ctx, rename.Kind, rename.Name, rename.IfExists)
	if record == nil {
		return define(), err
	}
	object := &record.Object
	if object.Kind == policy.Table || object.Kind == policy.Schema {
		r.actsThrough(object.Kind, r.Txn.FullName(object.ID), policy.Create, policy.Target{ID: object.Parent})
	}
	switch object.Kind {
	case policy.Schema:
		err = checkSchemaName(rename.To)
	case policy.Role:
		err = checkRoleName(rename.To)
	case policy.Catalog:
		err = r.checkNotInUse(*object)
	}
	object.Name = rename.To
	return define(*record), err
}

func (r *resolver) setOwner(ctx context.Context, alter *ast.SetOwner) (build, error) {
	record, err := r.owned(ctx, alter.Kind, alter.Name, alter.IfExists)
	if record == nil {
		return define(), err
	}
	owner, err := r.named(ctx, policy.Role, alter.Owner)
	r.uses(policy.Member, owner.Target())
	record.Object.Owner = owner.ID
	return define(*record), err
}

func (r *resolver) comment(ctx context.Context, comment *ast.Comment) (build, error) {
	record, err := r.owned(ctx, comment.Kind, comment.Name, false)
	if err != nil {
		return nil, err
	}
	record.Object.Comment = comment.Text
	return define(*record), nil
}

// checkNotInUse keeps a session from removing what it stands on, which could leave no way to log in.
func (r *resolver) checkNotInUse(object catalog.Object) error {
	if object.ID == r.PrincipalID || (object.Kind == policy.Catalog && object.Name == r.Catalog) {
		return sqlerr.New(pgerrcode.ObjectInUse, `%s "%s" is in use by this session`, object.Kind, object.Name).
			WithHint("Connect with another %s first.", object.Kind)
	}
	return nil
}
