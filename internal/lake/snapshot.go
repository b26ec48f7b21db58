package lake

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/storage"
)

// Edit is what one snapshot does to a table's files. The zero Edit appends nothing.
type Edit struct {
	AddData, AddDeletes []iceberg.DataFile
	// Remove lists data files and delete files. A data file takes its own delete files with it.
	Remove []iceberg.DataFile
	// RemoveAll removes every file that the table had.
	RemoveAll bool
}

// IsAppend reports whether the edit only adds rows, and so holds on a newer base as well.
func (e Edit) IsAppend() bool { return len(e.AddDeletes) == 0 && len(e.Remove) == 0 && !e.RemoveAll }

// Discard deletes the files that the edit would have added. No commit may have taken them.
func (e Edit) Discard(fs *storage.FS) error {
	var locations []string
	for _, file := range slices.Concat(e.AddData, e.AddDeletes) {
		locations = append(locations, file.FilePath())
	}
	return removeFiles(fs, locations)
}

func (e Edit) operation() table.Operation {
	switch {
	case e.IsAppend():
		return table.OpAppend
	case len(e.AddData) == 0:
		return table.OpDelete
	default:
		return table.OpOverwrite
	}
}

// removal returns the test of whether the edit removes a file that the table has.
func (e Edit) removal() func(iceberg.DataFile) bool {
	removed := map[string]bool{}
	for _, file := range e.Remove {
		removed[file.FilePath()] = true
	}
	return func(file iceberg.DataFile) bool {
		return e.RemoveAll || removed[file.FilePath()] || removed[deleteTarget(file)]
	}
}

// Snapshot returns the change that makes an edit exactly one snapshot, even an empty one. Read is
// the table that the edit was made from. The change fails with 40001 on a base with other columns,
// or, unless it only appends, with other rows. Each run deletes the manifests of the run before.
//
// Discard deletes the manifests and the edit's new files. Call it only once no commit can have taken them.
func Snapshot(read table.Metadata, fs *storage.FS, edit Edit) (change Change, discard func() error) {
	manifests := &manifestWriter{fs: fs, snapshotID: 1 + rand.Int64N(math.MaxInt64)}
	change = func(ctx context.Context, base table.Metadata) ([]table.Update, error) {
		if err := checkBase(read, base, edit); err != nil {
			return nil, err
		}
		if err := manifests.removeWritten(); err != nil {
			return nil, err
		}
		snapshot, err := newSnapshot(ctx, base, manifests, edit)
		if err != nil {
			return nil, errors.Join(err, manifests.removeWritten())
		}
		return []table.Update{
			table.NewAddSnapshotUpdate(snapshot),
			table.NewSetSnapshotRefUpdate(table.MainBranch, snapshot.SnapshotID, table.BranchRef, 0, 0, 0),
		}, nil
	}
	return change, func() error { return errors.Join(manifests.removeWritten(), edit.Discard(fs)) }
}

func checkBase(read, base table.Metadata, edit Edit) error {
	if base.Version() != formatVersion {
		return sqlerr.Unsupported("writing a table of Iceberg format version %d", base.Version())
	}
	sameColumns := read.CurrentSchema().ID == base.CurrentSchema().ID && slices.Equal(ShapeOf(read).Key, ShapeOf(base).Key)
	if sameColumns && (edit.IsAppend() || read.LastSequenceNumber() == base.LastSequenceNumber()) {
		return nil
	}
	return sqlerr.New(pgerrcode.SerializationFailure, "could not serialize access due to concurrent update").
		WithHint("Run the transaction again.")
}

func newSnapshot(ctx context.Context, base table.Metadata, manifests *manifestWriter, edit Edit) (*table.Snapshot, error) {
	schemaID := base.CurrentSchema().ID
	snapshot := &table.Snapshot{
		SnapshotID: manifests.snapshotID, SequenceNumber: base.LastSequenceNumber() + 1, SchemaID: &schemaID,
		// History stays in order even if the clock steps back.
		TimestampMs: max(time.Now().UnixMilli(), base.LastUpdatedMillis()),
	}
	parent := base.CurrentSnapshot()
	if parent != nil {
		snapshot.ParentSnapshotID = &parent.SnapshotID
	}
	list, removed, err := manifests.apply(ctx, base, edit)
	if err != nil {
		return nil, err
	}
	snapshot.Summary = summarize(parent, edit, removed)
	snapshot.ManifestList, err = manifests.writeList(snapshot, list)
	return snapshot, err
}
