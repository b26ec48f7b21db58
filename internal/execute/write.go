package execute

import (
	"context"
	"slices"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// write runs INSERT, UPDATE, DELETE and MERGE. One that changes no row makes no snapshot.
func (r *Run) write(ctx context.Context, write *command.Write) (Result, error) {
	target, err := r.openTable(ctx, write.Target)
	if err != nil {
		return Result{}, err
	}
	changes := &rowChanges{write: write, load: r.newLoad(target, write.Reads)}
	var result Result
	switch {
	case write.Reads.Direct != nil:
		err = changes.load.fromSource(ctx, write.Reads.Direct)
		changes.affected, changes.inserted = changes.load.rows, true
	case len(write.Returning) == 0:
		err = changes.collect(ctx, nil)
	default:
		result, err = r.returning(ctx, changes)
	}
	if err == nil {
		err = r.commitChanges(ctx, target, changes)
	}
	if err != nil && write.HidesRows {
		err = sqlerr.From(err).WithDetail("")
	}
	result.Affected = &changes.affected
	return result, err
}

// returning puts the RETURNING rows aside, so that none is sent before the whole write has succeeded.
func (r *Run) returning(ctx context.Context, changes *rowChanges) (Result, error) {
	columns := changes.write.Returning
	input, err := r.spoolBatches(columns, func(write func(*sqltype.Batch) error) error { return changes.collect(ctx, write) })
	if err != nil {
		return Result{}, err
	}
	rows, err := r.replay(ctx, columns, input)
	return Result{Rows: rows}, err
}

func (r *Run) commitChanges(ctx context.Context, target *storedTable, changes *rowChanges) error {
	var edit lake.Edit
	if changes.replaced != nil && changes.replaced.Len() > 0 {
		if err := r.checkDeleteFraction(target, changes); err != nil {
			return err
		}
		deletes, err := changes.replaced.Write(ctx)
		if err != nil {
			return err
		}
		r.discardOnAbort(func() error { return deletes.Discard(target.fs) })
		edit = deletes
	} else if len(changes.load.files) == 0 {
		return nil
	}
	edit.AddData = changes.load.files
	if err := r.checkKey(ctx, target, edit, changes.keyRisk()); err != nil {
		return err
	}
	// Only rows that owe nothing to the table's other rows may land on a newer version of it.
	rebases := changes.write.Scan == nil && len(target.Key) == 0 && !slices.Contains(r.By.Sources, target.Name.String())
	return r.addSnapshot(ctx, target, edit, rebases)
}

func (r *Run) checkDeleteFraction(target *storedTable, changes *rowChanges) error {
	if !changes.write.IsMerge {
		return nil
	}
	limit, err := lake.MaxDeleteFraction(target.metadata)
	if total := lake.RowCount(target.metadata); err == nil && float64(changes.deleted)/float64(total) > limit {
		return sqlerr.New(pgerrcode.IntegrityConstraintViolation, "MERGE would delete %d of the %d rows of %s", changes.deleted, total, target.Name).
			WithDetail("The table's max_delete_fraction is %g. Nothing was committed.", limit).
			WithHint("Check that the source is complete, or ALTER TABLE %s SET (max_delete_fraction = 1).", target.Name)
	}
	return err
}
