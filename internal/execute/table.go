package execute

import (
	"context"

	"github.com/apache/iceberg-go/table"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/storage"
)

// storedTable is a lake table as the transaction sees it.
type storedTable struct {
	*plan.Table
	metadata table.Metadata
	fs       *storage.FS
}

func (r *Run) openTable(ctx context.Context, described *plan.Table) (*storedTable, error) {
	metadata, err := r.Txn.Metadata(ctx, described.ID)
	if err != nil {
		return nil, err
	}
	fs, err := r.Txn.FS(described.ID)
	return &storedTable{Table: described, metadata: metadata, fs: fs}, err
}

func (r *Run) addSnapshot(ctx context.Context, target *storedTable, edit lake.Edit, rebases bool) error {
	change, discard := lake.Snapshot(target.metadata, target.fs, edit)
	r.discardOnAbort(discard)
	_, err := r.Txn.ChangeTable(ctx, target.ID, catalog.TableChange{Apply: change, Rebases: rebases}, r.By)
	return err
}

// discardOnAbort has files deleted if the transaction commits nothing.
func (r *Run) discardOnAbort(remove func() error) {
	r.Txn.OnAbort(func() { r.discard(remove) })
}

// discard deletes files that no table refers to. What stays behind harms none.
func (e *Executor) discard(remove func() error) {
	if err := remove(); err != nil {
		e.Logger.Warn("could not delete the files of an abandoned write", "error", err)
	}
}

func (r *Run) createTable(ctx context.Context, create *command.CreateTable) (Result, error) {
	if create.Reads == nil {
		target, err := r.defineTable(ctx, create, create.Table.Shape)
		if err == nil && create.Replace {
			err = r.addSnapshot(ctx, target, lake.Edit{RemoveAll: true}, false)
		}
		return Result{}, err
	}
	// The query starts before the table is defined, since it may read the table that it replaces.
	rows, extents, err := r.startLoad(ctx, create.Reads)
	if err != nil {
		return Result{}, err
	}
	if rows != nil {
		defer rows.Close()
	}
	target, err := r.defineTable(ctx, create, r.storedShape(create.Table.Name, create.Table.Shape, extents))
	if err != nil {
		return Result{}, err
	}
	load := r.newLoad(target, create.Reads)
	if rows != nil {
		err = load.fromRows(rows)
	} else {
		err = load.fromSource(ctx, create.Reads.Direct)
	}
	edit := lake.Edit{AddData: load.files, RemoveAll: create.Replace}
	// A key that was copied unchanged is still unique.
	if err == nil && r.replacedValues {
		err = r.checkKey(ctx, target, edit, keysMayRepeat)
	}
	if err == nil {
		err = r.addSnapshot(ctx, target, edit, false)
	}
	return Result{Affected: &load.rows}, err
}

// startLoad measures a new table's numerics, and returns its rows unless they come straight from a source.
func (r *Run) startLoad(ctx context.Context, reads *plan.Reads) (engine.Rows, []sqltype.NumericExtent, error) {
	if reads.Direct != nil {
		extents, err := r.measureAtSource(ctx, reads.Direct)
		return nil, extents, err
	}
	rows, err := r.query(ctx, reads)
	if err != nil {
		return nil, nil, err
	}
	return r.measureRows(ctx, rows, reads.Root.Columns())
}

// defineTable stages a table's name and columns, as yet without new rows.
func (r *Run) defineTable(ctx context.Context, create *command.CreateTable, shape plan.Shape) (*storedTable, error) {
	if err := r.stageShape(ctx, create, shape); err != nil {
		return nil, err
	}
	target, err := r.openTable(ctx, &plan.Table{Name: create.Table.Name, ID: create.Table.ID})
	if err != nil {
		return nil, err
	}
	target.Shape = lake.ShapeOf(target.metadata)
	for _, column := range target.Columns {
		if name := sqltype.QuoteIdent(column.Name); column.Type.Kind == sqltype.Time {
			r.Notify(sqlerr.Noticef("column %s.%s is stored as Iceberg time, which Spark cannot read", target.Name, name).
				WithHint("For Spark, select %s::text instead.", name))
		}
	}
	return target, nil
}

func (r *Run) stageShape(ctx context.Context, create *command.CreateTable, shape plan.Shape) error {
	if create.Replace {
		_, err := r.Txn.ChangeTable(ctx, create.Object.ID, catalog.TableChange{Apply: lake.Replace(shape, create.Properties)}, r.By)
		return err
	}
	metadata, err := lake.NewMetadata(r.Txn.Location(create.Object.ID), shape, create.Properties)
	if err != nil {
		return err
	}
	object := create.Object
	object.Comment = shape.Comment
	_, err = r.Txn.CreateTable(object, metadata)
	return err
}

func (r *Run) setProperties(ctx context.Context, alter *command.SetProperties) error {
	_, err := r.Txn.ChangeTable(ctx, alter.Table.ID, catalog.TableChange{Apply: lake.SetProperties(alter.Set, alter.Unset)}, r.By)
	return err
}

func (r *Run) truncate(ctx context.Context, truncate *command.Truncate) error {
	for _, table := range truncate.Tables {
		target, err := r.openTable(ctx, table)
		if err == nil {
			err = r.addSnapshot(ctx, target, lake.Edit{RemoveAll: true}, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
