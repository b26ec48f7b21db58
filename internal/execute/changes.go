package execute

import (
	"context"
	"errors"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// rowChanges sorts the rows of a write's query into rows to add and rows to delete.
type rowChanges struct {
	write *command.Write
	load  *load
	// matched holds the target rows acted on, and replaced those of them that are deleted or rewritten.
	matched, replaced *lake.Deletes
	added, returned   *sqltype.Batch
	affected, deleted int64
	inserted, rekeyed bool
}

func (c *rowChanges) keyRisk() keyRisk {
	switch {
	case c.rekeyed, c.inserted && !c.write.InsertsNewKeys:
		return keysMayExist
	case c.inserted:
		return keysMayRepeat
	}
	return keysUnchanged
}

func (c *rowChanges) collect(ctx context.Context, writeReturned func(*sqltype.Batch) error) error {
	run := c.load.run
	query, err := run.gather(ctx, c.write.Reads)
	if err != nil {
		return err
	}
	run.closeSources()
	query.AnyOrder = c.write.Scan != nil && writeReturned == nil
	search := newWitnessSearch(c.write.Write, query.Query)
	for err = errStartOver; errors.Is(err, errStartOver); {
		*c = rowChanges{write: c.write, load: c.load}
		err = c.consume(ctx, query, search, writeReturned)
	}
	return err
}

func (c *rowChanges) consume(ctx context.Context, query *gathered, search *witnessSearch, writeReturned func(*sqltype.Batch) error) error {
	run := c.load.run
	run.Progress.begin("writing %s", c.write.Target.Name)
	rows, err := run.Engine.Query(ctx, query.Query)
	if err != nil {
		return err
	}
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
	err = drain(rows, func(batch *sqltype.Batch) error {
		if err := search.watch(batch); err != nil {
			return err
		}
		run.Progress.add(batch.Rows)
		added, returned, err := c.split(batch)
		if err == nil && added.Rows > 0 {
			err = sink.Write(added)
		}
		if err == nil && returned.Rows > 0 && writeReturned != nil {
			err = writeReturned(returned)
		}
		return err
	})
	if errors.Is(err, errStartOver) {
		run.discard(sink.writer.Abort)
	}
	if err != nil {
		return err
	}
	return sink.Close()
}

// split records a batch's deletions, and returns its rows to add and its rows to return.
func (c *rowChanges) split(batch *sqltype.Batch) (added, returned *sqltype.Batch, err error) {
	values, rest := batch.Columns[:len(c.added.Columns)], batch.Columns[len(c.added.Columns):]
	if c.write.Scan == nil {
		c.affected, c.inserted = c.affected+int64(batch.Rows), true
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
		c.inserted, c.rekeyed = c.inserted || action == plan.InsertRow, c.rekeyed || action == plan.UpdateKey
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
