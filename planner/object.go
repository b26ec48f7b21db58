package planner

import (
	"context"
	"slices"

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
func (r *resolver) creatingInWorkspace(kind policy.Kind, name ast.Name, existing ast.Existing, privilege policy.Privilege) *command.Record {
	return r.creating(kind, r.Txn.Workspace(), name, existing, policy.Need{Privilege: privilege, On: r.workspace()})
}

func (r *resolver) createNamespace(ctx context.Context, create *ast.CreateNamespace) (build, error) {
	if create.Kind == ast.Catalog {
		return r.createCatalog(create), nil
	}
	if err := checkParts(create.Name, 2); err != nil {
		return nil, err
	}
	parent, err := r.catalogOf(ctx, qualifier(create.Name))
	if err != nil {
		return nil, err
	}
	record := r.creating(policy.Schema, parent.ID, create.Name, create.Existing, policy.Need{Privilege: policy.Create, On: parent.Target()})
	if record == nil {
		return define(), nil
	}
	return define(*record), nil
}

func (r *resolver) createCatalog(create *ast.CreateNamespace) build {
	record := r.creatingInWorkspace(policy.Catalog, create.Name, create.Existing, policy.CreateCatalog)
	if record == nil {
		return define()
	}
	return define(*record, command.Record{Object: r.newObject(policy.Schema, record.Object.ID, catalog.DefaultSchema)})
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
	var doomed []catalog.Object
	for _, name := range drop.Names {
		record, err := r.owned(ctx, drop.Kind, name, drop.IfExists)
		if err != nil {
			return nil, err
		} else if record == nil || slices.Contains(planned.IDs, record.Object.ID) {
			continue
		}
		object, dependents := record.Object, r.Txn.Dependents(record.Object.ID)
		switch {
		case object.Kind == policy.Catalog && len(dependents) == 1 && dependents[0].Name == catalog.DefaultSchema:
			// The empty schema that a catalog is born with does not stand in its way.
			planned.IDs = append(planned.IDs, dependents[0].ID)
		case planned.Cascade:
			for _, dependent := range dependents {
				r.notice("drop cascades to %s %s", dependent.Kind, r.Txn.FullName(dependent.ID))
			}
			r.takesAlong(ctx, dependents, policy.Own, object.Target())
			doomed = append(doomed, dependents...)
		}
		r.takesAlong(ctx, r.literalSecretsOf(object), policy.Own, object.Target())
		planned.IDs, doomed = append(planned.IDs, object.ID), append(doomed, object)
	}
	return readyUnless(r.checkNotInUse(doomed...), planned), nil
}

func (r *resolver) rename(ctx context.Context, rename *ast.Rename) (build, error) {
	record, err := r.owned(ctx, rename.Kind, rename.Name, rename.IfExists)
	if record == nil {
		return define(), err
	}
	var refusal error
	switch object := record.Object; object.Kind {
	case policy.Table, policy.Schema:
		r.actsThrough(object.Kind, r.Txn.FullName(object.ID), policy.Create, policy.Target{ID: object.Parent})
	case policy.Catalog:
		refusal = r.checkNotInUse(object)
	}
	record.Object.Name = rename.To
	return readyUnless(refusal, &command.Define{Records: []command.Record{*record}}), nil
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
func (r *resolver) checkNotInUse(objects ...catalog.Object) error {
	for _, object := range objects {
		if object.ID == r.PrincipalID || (object.Kind == policy.Catalog && object.Name == r.Catalog) {
			return sqlerr.New(pgerrcode.ObjectInUse, `%s "%s" is in use by this session`, object.Kind, object.Name).
				WithHint("Connect with another %s first.", object.Kind)
		}
	}
	return nil
}
