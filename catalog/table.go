package catalog

import (
	"context"
	"errors"
	"slices"

	"github.com/apache/iceberg-go/table"
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/storage"
	"github.com/headgatedb/headgate/policy"
)

// TableChange is one statement's change to a table.
type TableChange struct {
	// Apply returns the updates to make on top of base; none if there is nothing to change. It may
	// write manifests, but no metadata file, and must not use the Txn.
	Apply func(ctx context.Context, base table.Metadata) ([]table.Update, error)
	// Rebases says that the change did not depend on the table's rows, so that Commit may call Apply
	// again if another transaction committed to the table first. Apply must then refuse a base that
	// its files no longer fit.
	Rebases bool
}

// stagedTable is a table that the Txn has created or changed.
type stagedTable struct {
	name string
	fs   *storage.FS
	// location is the file that base was read from; it is empty for a new table.
	location string
	base     table.Metadata
	steps    []step
	updates  []table.Update
	metadata table.Metadata
}

type step struct {
	change TableChange
	by     Attribution
	// table is the table's full name when the statement ran, as its event has it.
	table string
	// snapshot is the last one that the change added, if any.
	snapshot *int64
}

// Location returns where the files of a table are kept. It and FS also take an id from NewID, so
// that files can be written before CreateTable.
func (t *Txn) Location(id string) string {
	if object := t.get(id); object != nil && object.Kind == policy.Table {
		return object.Table.Location
	}
	return t.catalog.warehouse.Location(t.workspace, id)
}

// FS returns the file system confined to a table's location.
func (t *Txn) FS(id string) (*storage.FS, error) { return t.catalog.warehouse.FS(t.Location(id)) }

// CreateTable adds a table and returns its record. The object gives the ID (from NewID), Parent,
// Name, Owner and Comment. The metadata has Location(ID) as its location and no snapshot yet:
// ChangeTable adds those. From here on, an abort of the Txn removes everything at the location.
func (t *Txn) CreateTable(object Object, metadata table.Metadata) (Object, error) {
	if object.ID == "" || len(metadata.Snapshots()) > 0 {
		return Object{}, errors.New("catalog: a new table needs an id, and metadata without snapshots")
	}
	location := t.Location(object.ID)
	if err := checkPlacement(metadata, location); err != nil {
		return Object{}, err
	}
	fs, err := t.FS(object.ID)
	if err != nil {
		return Object{}, err
	}
	object.Kind = policy.Table
	object.Table = Coordinate{Namespace: "w_" + t.workspace, Name: "ds_" + object.ID, Location: location}
	if object, err = t.create(object); err != nil {
		return Object{}, err
	}
	t.staged[object.ID] = &stagedTable{name: t.FullName(object.ID), fs: fs, base: metadata, metadata: metadata}
	t.OnAbort(func() { _ = fs.RemoveAll() })
	return object, nil
}

// Metadata returns a table's Iceberg metadata as the Txn sees it, with its own changes.
func (t *Txn) Metadata(ctx context.Context, id string) (table.Metadata, error) {
	staged, err := t.stage(ctx, id)
	if err != nil {
		return nil, err
	}
	return staged.metadata, nil
}

// ChangeTable stages a change, stamping each snapshot that it adds with the attribution. It returns
// the id of the last of them, or nil. If Commit has to rebase the change, the id may change.
func (t *Txn) ChangeTable(ctx context.Context, id string, change TableChange, by Attribution) (*int64, error) {
	if t.ended {
		return nil, errEnded
	}
	staged, err := t.stage(ctx, id)
	if err != nil {
		return nil, err
	}
	before := len(staged.steps)
	if err := staged.add(ctx, step{change: change, by: by, table: t.FullName(id)}); err != nil || len(staged.steps) == before {
		return nil, err
	}
	t.staged[id] = staged
	return staged.steps[before].snapshot, nil
}

// stage returns what the Txn has staged for a table, or else the starting point for doing so.
func (t *Txn) stage(ctx context.Context, id string) (*stagedTable, error) {
	object, err := t.table(id)
	if err != nil {
		return nil, err
	}
	if staged := t.staged[id]; staged != nil {
		return staged, nil
	}
	fs, err := t.FS(id)
	if err != nil {
		return nil, err
	}
	return t.catalog.stageAt(ctx, t.view.fullName(object), fs, t.pointer(object))
}

func (t *Txn) table(id string) (*Object, error) {
	object := t.get(id)
	if object == nil || object.Kind != policy.Table {
		return nil, sqlerr.New(pgerrcode.UndefinedTable, "the table no longer exists").
			WithHint("It was dropped while the statement ran.")
	}
	return object, nil
}

func (c *Catalog) stageAt(ctx context.Context, name string, fs *storage.FS, location string) (*stagedTable, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	metadata, err := c.readMetadata(name, fs, location)
	if err != nil {
		return nil, err
	}
	return &stagedTable{name: name, fs: fs, location: location, base: metadata, metadata: metadata}, nil
}

// add applies a step, and records it unless it fails or has no updates.
func (s *stagedTable) add(ctx context.Context, next step) error {
	updates, err := next.change.Apply(ctx, s.metadata)
	if err != nil || len(updates) == 0 {
		return err
	}
	updates, added, err := next.by.stamp(updates)
	if err != nil {
		return err
	}
	// Applying all the steps in one go keeps their intermediate snapshots out of the snapshot log,
	// where time travel would find states that no other transaction could ever see.
	updates = slices.Concat(s.updates, updates)
	metadata, err := table.UpdateTableMetadata(s.base, updates, s.location)
	if err != nil {
		return sqlerr.New(pgerrcode.InternalError, "could not update the metadata of table %s: %w", s.name, err)
	}
	if err := errors.Join(checkPlacement(metadata, s.base.Location()), checkAllStamped(s.metadata, metadata, added)); err != nil {
		return err
	}
	if next.snapshot = nil; len(added) > 0 {
		next.snapshot = &added[len(added)-1]
	}
	s.steps, s.updates, s.metadata = append(s.steps, next), updates, metadata
	return nil
}

// rebase stages the same changes on the table's newer metadata.
func (c *Catalog) rebase(ctx context.Context, old *stagedTable, location string) (*stagedTable, error) {
	if slices.ContainsFunc(old.steps, func(s step) bool { return !s.change.Rebases }) {
		return nil, conflict("Another transaction changed table %s after this one read it.", old.name)
	}
	rebased, err := c.stageAt(ctx, old.name, old.fs, location)
	if err != nil {
		return nil, err
	}
	for _, step := range old.steps {
		if err := rebased.add(ctx, step); err != nil {
			return nil, err
		}
	}
	return rebased, nil
}
