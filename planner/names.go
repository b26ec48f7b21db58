package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/pgcatalog"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/policy"
)

var policyKinds = map[ast.Kind]policy.Kind{
	ast.Workspace: policy.Workspace, ast.Catalog: policy.Catalog, ast.ForeignCatalog: policy.Catalog,
	ast.Schema: policy.Schema, ast.Table: policy.Table, ast.Connection: policy.Connection,
	ast.Secret: policy.Secret, ast.User: policy.Role, ast.Role: policy.Role,
}

var undefinedCodes = map[policy.Kind]string{
	policy.Catalog: pgerrcode.InvalidCatalogName, policy.Schema: pgerrcode.InvalidSchemaName, policy.Table: pgerrcode.UndefinedTable,
	policy.Connection: pgerrcode.UndefinedObject, policy.Secret: pgerrcode.UndefinedObject, policy.Role: pgerrcode.UndefinedObject,
}

func isUndefined(err error) bool {
	for _, code := range undefinedCodes {
		if err != nil && sqlerr.From(err).Code == code {
			return true
		}
	}
	return false
}

func written(name ast.Name) string { return strings.Join(name.Parts, ".") }

func lastPart(name ast.Name) string { return name.Parts[len(name.Parts)-1] }

func qualifier(name ast.Name) ast.Name {
	return ast.Name{Parts: name.Parts[:len(name.Parts)-1], Offset: name.Offset}
}

func checkParts(name ast.Name, most int) error {
	if len(name.Parts) > most {
		return sqlerr.New(pgerrcode.SyntaxError, "improper qualified name (too many dotted names): %s", written(name)).At(name.Offset).
			WithHint("Put a name that contains a dot in double quotes.")
	}
	return nil
}

// child finds the object that a name ends in, within the first of some parents that has it.
func (r *resolver) child(ctx context.Context, kind policy.Kind, name ast.Name, parents ...string) (catalog.Object, error) {
	for _, parent := range parents {
		if object, ok := r.Txn.Lookup(parent, kind, lastPart(name)); ok {
			return object, nil
		}
	}
	// A statement may name any number of missing objects, and each takes a search.
	if ctx.Err() != nil {
		return catalog.Object{}, context.Cause(ctx)
	}
	noun := string(kind)
	if kind == policy.Table {
		noun = "relation"
	}
	missing := sqlerr.New(undefinedCodes[kind], `%s "%s" does not exist`, noun, written(name)).At(name.Offset).
		WithHint("SHOW %sS lists those that you may see.", strings.ToUpper(string(kind)))
	var siblings []catalog.Object
	for _, parent := range parents {
		siblings = append(siblings, r.Txn.Children(parent, kind)...)
	}
	return catalog.Object{}, r.suggest(ctx, missing, lastPart(name), siblings)
}

// suggest adds "did you mean" from those of some objects that the user may see. Policy is asked
// only about the names that are close.
func (r *resolver) suggest(ctx context.Context, missing *sqlerr.Error, name string, objects []catalog.Object) *sqlerr.Error {
	var visible []string
	for _, object := range objects {
		if near := missing.Suggest(name, []string{object.Name}).Hint != missing.Hint; near && r.Allows(ctx, policy.Any, object.Target()) {
			visible = append(visible, object.Name)
		}
	}
	return missing.Suggest(name, visible)
}

// named finds a catalog, connection, secret or role. An empty name is the current user.
func (r *resolver) named(ctx context.Context, kind policy.Kind, name ast.Name) (catalog.Object, error) {
	if len(name.Parts) == 0 {
		name.Parts = []string{r.User}
	}
	return r.child(ctx, kind, name, r.Txn.Workspace())
}

// catalogOf returns the catalog that a qualifier names, or the current one for an empty qualifier.
func (r *resolver) catalogOf(ctx context.Context, name ast.Name) (catalog.Object, error) {
	if len(name.Parts) == 0 {
		name.Parts = []string{r.Catalog}
	}
	if err := checkParts(name, 1); err != nil {
		return catalog.Object{}, err
	}
	return r.named(ctx, policy.Catalog, name)
}

// place is a schema or a table. Inside a foreign catalog it has no record, and may not exist.
type place struct {
	catalog catalog.Object
	record  catalog.Object
	name    plan.Name
}

func (p place) target() policy.Target {
	if p.catalog.IsForeign() {
		return policy.Target{ID: p.catalog.ID, Schema: p.name.Schema, Table: p.name.Table}
	}
	return p.record.Target()
}

func (p place) writable(name ast.Name) error {
	if p.catalog.IsForeign() {
		return sqlerr.New(pgerrcode.WrongObjectType, `cannot change "%s": the foreign catalog "%s" is read-only`, written(name), p.catalog.Name).
			At(name.Offset).WithHint("Copy the rows into a table of your own with CREATE TABLE ... AS SELECT.")
	}
	return nil
}

func (r *resolver) schema(ctx context.Context, name ast.Name) (found place, err error) {
	if err := checkParts(name, 2); err != nil {
		return found, err
	}
	if found.catalog, err = r.catalogOf(ctx, qualifier(name)); err != nil {
		return found, err
	}
	found.name = plan.Name{Catalog: found.catalog.Name, Schema: lastPart(name)}
	switch foreign := found.catalog.IsForeign(); {
	case found.name.Schema == catalog.SystemSchema && (!foreign || len(name.Parts) == 1):
		err = sqlerr.New(pgerrcode.WrongObjectType, "the schema system holds only the gateway's own views").At(name.Offset).
			WithHint("Everyone may SELECT from them, and sees only their own part: %s.", strings.Join(pgcatalog.Names(), ", "))
	case !foreign:
		found.record, err = r.child(ctx, policy.Schema, name, found.catalog.ID)
	}
	return found, err
}

// schemasFor returns where a table of that name is looked for: the schema it names, or the search path.
func (r *resolver) schemasFor(ctx context.Context, table ast.Name) ([]place, error) {
	if err := checkParts(table, 3); err != nil {
		return nil, err
	}
	if len(table.Parts) > 1 {
		schema, err := r.schema(ctx, qualifier(table))
		return []place{schema}, err
	}
	var schemas []place
	for _, name := range r.SearchPath {
		schema, err := r.schema(ctx, ast.Name{Parts: []string{name}})
		// A source cannot be asked before the statement is authorised, so "$user" is taken not to be there.
		if err == nil && (!schema.catalog.IsForeign() || name != r.User) {
			schemas = append(schemas, schema)
		}
	}
	return schemas, nil
}

func (r *resolver) table(ctx context.Context, name ast.Name) (place, error) {
	schemas, err := r.schemasFor(ctx, name)
	if isUndefined(err) {
		return place{}, r.undefinedTable(ctx, name, sqlerr.From(err))
	} else if err != nil {
		return place{}, err
	}
	if len(schemas) > 0 && schemas[0].catalog.IsForeign() {
		schemas[0].name.Table = lastPart(name)
		return schemas[0], nil
	}
	parents := make([]string, len(schemas))
	for i, schema := range schemas {
		parents[i] = schema.record.ID
	}
	record, err := r.child(ctx, policy.Table, name, parents...)
	if isUndefined(err) {
		return place{}, r.suggestElsewhere(ctx, name, sqlerr.From(err))
	} else if err != nil {
		return place{}, err
	}
	found := schemas[slices.Index(parents, record.Parent)]
	found.record, found.name.Table = record, record.Name
	return found, nil
}

// suggestElsewhere points at a table of that very name in another schema, if the user may see one.
func (r *resolver) suggestElsewhere(ctx context.Context, name ast.Name, missing *sqlerr.Error) error {
	for _, parent := range r.Txn.Children(r.Txn.Workspace(), policy.Catalog) {
		for _, schema := range r.Txn.Children(parent.ID, policy.Schema) {
			if table, ok := r.Txn.Lookup(schema.ID, policy.Table, lastPart(name)); ok && r.Allows(ctx, policy.Any, table.Target()) {
				return missing.WithHint("Did you mean %s?", r.Txn.FullName(table.ID))
			}
		}
	}
	return missing
}

// undefinedTable words a missing catalog or schema as PostgreSQL does: as a missing table.
func (r *resolver) undefinedTable(ctx context.Context, name ast.Name, cause *sqlerr.Error) error {
	missing := sqlerr.New(pgerrcode.UndefinedTable, `relation "%s" does not exist`, written(name)).At(name.Offset).
		WithDetail("The %s.", cause.Message).WithHint("%s", cause.Hint)
	if meant, ok := r.Txn.Lookup(r.Txn.Workspace(), policy.Catalog, name.Parts[0]); ok && len(name.Parts) == 2 && r.Allows(ctx, policy.Any, meant.Target()) {
		return missing.WithHint("%s is a catalog. Name the schema too: catalog.schema.table.", r.Txn.FullName(meant.ID))
	}
	return missing
}

// target finds anything that a privilege can be on.
func (r *resolver) target(ctx context.Context, kind ast.Kind, name ast.Name) (policy.Target, error) {
	switch kind {
	case ast.Workspace:
		if workspace, _ := r.Txn.Get(r.Txn.Workspace()); len(name.Parts) > 0 && written(name) != workspace.Name {
			return policy.Target{}, sqlerr.New(pgerrcode.UndefinedObject, `workspace "%s" does not exist`, written(name)).At(name.Offset).
				WithHint("Write ON WORKSPACE without a name.")
		}
		return r.workspace(), nil
	case ast.Schema:
		found, err := r.schema(ctx, name)
		return found.target(), err
	case ast.Table:
		found, err := r.table(ctx, name)
		return found.target(), err
	}
	object, err := r.named(ctx, policyKinds[kind], name)
	if err == nil && kind == ast.ForeignCatalog && !object.IsForeign() {
		err = sqlerr.New(pgerrcode.WrongObjectType, `"%s" is not a foreign catalog`, object.Name).At(name.Offset).WithHint("Leave out the word FOREIGN.")
	}
	return object.Target(), err
}

// record finds an object that the catalog keeps a record of.
func (r *resolver) record(ctx context.Context, kind ast.Kind, name ast.Name) (catalog.Object, error) {
	target, err := r.target(ctx, kind, name)
	object, _ := r.Txn.Get(target.ID)
	if err == nil && target.Schema != "" {
		err = place{catalog: object}.writable(name)
	}
	return object, err
}
