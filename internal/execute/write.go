package execute

import (
	"context"
	"slices"
	"sort"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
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
		changes.affected, changes.newKeys = changes.load.rows, true
	case len(write.Returning) == 0:
		err = changes.collect(ctx, nil)
	default:
		result, err = r.returning(ctx, changes)
	}
	if err == nil {
		err = r.commitChanges(ctx, target, changes)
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
	if changes.newKeys {
		if err := r.checkKey(ctx, target, edit); err != nil {
			return err
		}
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

// rowChanges sorts the rows of a write's query into rows to add and rows to delete.
type rowChanges struct {
	write *command.Write
	load  *load
	// matched holds the target rows acted on, and replaced those of them that are deleted or rewritten.
	matched, replaced *lake.Deletes
	added, returned   *sqltype.Batch
	affected, deleted int64
	newKeys           bool
}

func (c *rowChanges) collect(ctx context.Context, writeReturned func(*sqltype.Batch) error) error {
	if cells, err := c.load.run.foldValues(ctx, c.write.Reads); err != nil {
		return c.nameMisfitAmong(cells, err)
	}
	rows, query, err := c.load.run.query(ctx, c.write.Reads)
	if err == nil {
		err = c.consume(rows, query, writeReturned)
	}
	if query != nil && plan.IsMisfit(err) {
		return c.nameMisfit(ctx, query.Query, err)
	}
	return err
}

// nameMisfitAmong names the table's column if some cells of VALUES that failed are assigned to one.
func (c *rowChanges) nameMisfitAmong(cells []*plan.Expr, failure error) error {
	parts := map[plan.Expr]bool{}
	for _, cell := range cells {
		plan.WalkExpr(*cell, func(part plan.Expr) bool { parts[part] = true; return true })
	}
	index := slices.IndexFunc(c.write.Assignments, func(assignment plan.Assignment) bool { return parts[assignment.Cast] })
	if index < 0 || !plan.IsMisfit(failure) {
		return failure
	}
	return c.write.Misfit(c.write.Assignments[index].Column, failure)
}

// nameMisfit finds the column that a value did not fit, which the engine cannot tell. It runs the
// query again with fewer and fewer of its assignments, and blames the first one that makes it fail.
func (c *rowChanges) nameMisfit(ctx context.Context, query engine.Query, failure error) error {
	assignments := c.write.Assignments
	c.load.run.Progress.begin("finding the column that a value does not fit")
	needed := sort.Search(len(assignments), func(kept int) bool {
		for _, assignment := range assignments[kept:] {
			cast, value := assignment.Cast, assignment.Cast.Arg
			cast.Arg = &plan.Const{Of: value.Type()}
			defer func() { cast.Arg = value }()
		}
		rows, err := c.load.run.Engine.Query(ctx, query)
		if err == nil {
			err = drain(rows, func(*sqltype.Batch) error { return nil })
		}
		if err != nil {
			failure = err
		}
		return err != nil
	})
	if needed == 0 || !plan.IsMisfit(failure) {
		return failure
	}
	return c.write.Misfit(assignments[needed-1].Column, failure)
}

func (c *rowChanges) consume(rows engine.Rows, query *gathered, writeReturned func(*sqltype.Batch) error) error {
	defer rows.Close()
	if files := query.lakeScans[c.write.Scan]; files != nil {
		c.matched, c.replaced = files.NewDeletes(), files.NewDeletes()
	}
	c.added = sqltype.NewBatch(plan.Types(c.load.columns[:len(c.write.Target.Columns)]))
	c.returned = sqltype.NewBatch(plan.Types(c.write.Returning))
	sink, err := c.load.newSink()
	if err != nil {
		return err
	}
	c.load.run.Progress.begin("writing %s", c.write.Target.Name)
	err = drain(rows, func(batch *sqltype.Batch) error {
		added, returned, err := c.split(batch)
		if err == nil && added.Rows > 0 {
			err = sink.Write(added)
		}
		if err == nil && returned.Rows > 0 && writeReturned != nil {
			err = writeReturned(returned)
		}
		return err
	})
	if err != nil {
		return err
	}
	return sink.Close()
}

// split records a batch's deletions, and returns its rows to add and its rows to return.
func (c *rowChanges) split(batch *sqltype.Batch) (added, returned *sqltype.Batch, err error) {
	values, rest := batch.Columns[:len(c.added.Columns)], batch.Columns[len(c.added.Columns):]
	if c.write.Scan == nil {
		c.affected, c.newKeys = c.affected+int64(batch.Rows), true
		return &sqltype.Batch{Columns: values, Rows: batch.Rows}, &sqltype.Batch{Columns: rest, Rows: batch.Rows}, nil
	}
	actions, rowIDs := rest[len(rest)-2].Int32s, rest[len(rest)-1].Int64s
	c.added.Reset()
	c.returned.Reset()
	for row := range batch.Rows {
		action := plan.Action(actions[row])
		first := action != plan.RepeatRow
		if first && action != plan.InsertRow {
			if first, err = c.claim(action, rowIDs[row]); err != nil {
				return nil, nil, err
			}
		}
		if !first && c.write.FirstMatchWins {
			continue
		} else if !first {
			return nil, nil, c.secondMatch(&sqltype.Batch{Columns: values}, row, action)
		}
		c.affected++
		c.newKeys = c.newKeys || action == plan.InsertRow || action == plan.UpdateKey
		if action != plan.KeepRow && action != plan.DeleteRow {
			appendRow(c.added, values, row)
		}
		appendRow(c.returned, rest, row)
	}
	return c.added, c.returned, nil
}

// claim reports whether a target row is acted on for the first time, and then marks its old version deleted.
func (c *rowChanges) claim(action plan.Action, rowID int64) (bool, error) {
	first, err := c.matched.Add(rowID)
	if err != nil || !first || action == plan.KeepRow {
		return first, err
	}
	if action == plan.DeleteRow {
		c.deleted++
	}
	return c.replaced.Add(rowID)
}

func (c *rowChanges) secondMatch(values *sqltype.Batch, row int, action plan.Action) error {
	statement, hint := "ON CONFLICT DO UPDATE", "Ensure that no rows proposed for insertion within the same command have duplicate constrained values."
	if c.write.IsMerge {
		statement, hint = "MERGE", "Ensure that not more than one source row matches any one target row."
	}
	err := sqlerr.New(pgerrcode.CardinalityViolation, "%s command cannot affect row a second time", statement).WithHint("%s", hint)
	// Of a deleted row only the key is read.
	if action == plan.DeleteRow && len(c.write.Target.Key) == 0 {
		return err.WithDetail("Nothing was committed.")
	}
	return err.WithDetail("%s. Nothing was committed.", c.load.nameRow(values, row))
}
