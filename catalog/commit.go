package catalog

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/apache/iceberg-go/table"

	"github.com/headgatedb/headgate/internal/audit"
	"github.com/headgatedb/headgate/internal/metastore"
)

// metadataFile is a table's next metadata, durable but not yet pointed at.
type metadataFile struct {
	tableID  string
	staged   *stagedTable
	location string
	metadata table.Metadata
}

// Commit ends the Txn and stores its changes together with the completions of its statements, or
// stores nothing. A completion gets the ids of the snapshots that its statement finally added.
//
// The changes are checked again on the latest state: a name taken meanwhile is 42P07, 42P06 or
// 42710, and any other lost race is 40001. After an error the clean-ups have run and the caller
// records the failure, except that after metastore.ErrOutcomeUnknown the commit may have happened
// and no file is removed.
func (t *Txn) Commit(ctx context.Context, completions ...audit.Completion) error {
	if t.ended {
		return errEnded
	}
	defer t.Rollback()
	if len(t.changes) == 0 && len(t.staged) == 0 && len(t.keyed) == 0 {
		err := t.catalog.events.Complete(ctx, completions...)
		if err == nil {
			t.cleanups = nil
		}
		return err
	}
	if err := t.lockWrittenTables(ctx); err != nil {
		return err
	}
	files, err := t.writeMetadataFiles(ctx)
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return t.publish(ctx, files, completions)
}

// lockWrittenTables takes the locks in one order, so that two commits do not deadlock.
func (t *Txn) lockWrittenTables(ctx context.Context) error {
	names := map[string]string{}
	if t.draft != nil {
		for id, dropped := range t.draft.droppedTables {
			names[id] = dropped.Name
		}
	}
	for id, staged := range t.staged {
		names[id] = staged.name
	}
	for _, id := range slices.Sorted(maps.Keys(names)) {
		if err := t.catalog.locks.acquire(ctx, t, id, names[id]); err != nil {
			return err
		}
	}
	return nil
}

// writeMetadataFiles runs under the tables' locks, where their pointers cannot move.
func (t *Txn) writeMetadataFiles(ctx context.Context) ([]metadataFile, error) {
	var files []metadataFile
	for _, id := range slices.Sorted(maps.Keys(t.staged)) {
		staged, err := t.catalog.upToDate(ctx, id, t.staged[id])
		if err != nil {
			return nil, err
		}
		file := metadataFile{tableID: id, staged: staged, location: staged.nextLocation()}
		t.OnAbort(func() { _ = staged.fs.Remove(file.location) })
		if file.metadata, err = staged.write(file.location); err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func (c *Catalog) upToDate(ctx context.Context, id string, staged *stagedTable) (*stagedTable, error) {
	switch latest := c.latest.Load().get(id); {
	case staged.location == "":
		return staged, nil
	case latest == nil:
		return nil, conflict("Another transaction dropped table %s.", staged.name)
	case latest.Table.MetadataLocation != staged.location:
		return c.rebase(ctx, staged, latest.Table.MetadataLocation)
	default:
		return staged, nil
	}
}

// publish is the commit point.
func (t *Txn) publish(ctx context.Context, files []metadataFile, completions []audit.Completion) error {
	c := t.catalog
	c.committing.Lock()
	defer c.committing.Unlock()
	if c.stale {
		if err := c.reload(ctx); err != nil {
			return err
		}
	}
	next, err := t.nextState(c.latest.Load(), files)
	if err != nil {
		return err
	}

	// The clean-ups are put aside until it is certain that the write failed.
	cleanups := t.cleanups
	t.cleanups, c.stale = nil, true
	err = c.store.Write(ctx, func(tx *metastore.Tx) error { return t.writeCommit(tx, next, files, completions) })
	if errors.Is(err, metastore.ErrOutcomeUnknown) {
		// If this fails too, the state stays marked as stale and the next commit tries again.
		_ = c.reload(context.WithoutCancel(ctx))
		return err
	}
	c.stale = errors.Is(err, errDiverged)
	if err != nil {
		t.cleanups = cleanups
		return err
	}
	for _, file := range files {
		c.metadata.Remove(file.staged.location)
		c.metadata.Add(file.location, file.metadata)
	}
	c.latest.Store(next.state)
	return nil
}

func (t *Txn) nextState(latest *state, files []metadataFile) (*draft, error) {
	next, err := replay(t.changes, latest, t.workspace)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		current := latest.get(file.tableID)
		if from := file.staged.location; from != "" && (current == nil || current.Table.MetadataLocation != from) {
			return nil, conflict("Another transaction changed table %s first.", file.staged.name)
		}
		next.setPointer(file.tableID, file.location)
	}
	return next, nil
}

func (t *Txn) writeCommit(tx *metastore.Tx, next *draft, files []metadataFile, completions []audit.Completion) error {
	if err := t.writeKeys(tx); err != nil {
		return err
	}
	if err := next.write(tx); err != nil {
		return err
	}
	snapshots := snapshotsByStatement(files)
	completions = slices.Clone(completions)
	for i, completion := range completions {
		completions[i].Snapshots = snapshots[completion.StatementID]
	}
	return audit.CompleteIn(tx, completions)
}

// snapshotsByStatement returns the last snapshot that each statement added to each table.
func snapshotsByStatement(files []metadataFile) map[string]map[string]int64 {
	snapshots := map[string]map[string]int64{}
	for _, file := range files {
		for _, step := range file.staged.steps {
			if step.snapshot == nil {
				continue
			}
			if snapshots[step.by.StatementID] == nil {
				snapshots[step.by.StatementID] = map[string]int64{}
			}
			snapshots[step.by.StatementID][step.table] = *step.snapshot
		}
	}
	return snapshots
}
