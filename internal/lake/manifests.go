package lake

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"

	"github.com/headgatedb/headgate/internal/storage"
)

// Once a table has this many small manifests of one kind, the next snapshot merges them, so that
// planning does not slow down with every commit.
const (
	mergeCount         = 8
	smallManifestBytes = 256 << 10
)

// manifestWriter writes the manifests of one snapshot, and remembers them until they are removed.
type manifestWriter struct {
	fs         *storage.FS
	snapshotID int64
	written    []string
}

// manifestEdit is what one snapshot does to the manifests of data files, or to those of delete files.
type manifestEdit struct {
	untouched         []iceberg.ManifestFile
	added             []iceberg.DataFile
	existing, deleted []iceberg.ManifestEntry
}

// apply returns the manifests of base after an edit, and the files that the edit removes.
// It writes at most one manifest of data files and one of delete files.
func (w *manifestWriter) apply(ctx context.Context, base table.Metadata, edit Edit) (list []iceberg.ManifestFile, removed []iceberg.DataFile, err error) {
	current, err := liveManifests(base, w.fs)
	if err != nil {
		return nil, nil, err
	}
	for _, content := range []iceberg.ManifestContent{iceberg.ManifestContentData, iceberg.ManifestContentDeletes} {
		ofContent := slices.DeleteFunc(slices.Clone(current), func(m iceberg.ManifestFile) bool { return m.ManifestContent() != content })
		changes, err := w.sortOut(ctx, ofContent, edit)
		if err != nil {
			return nil, nil, err
		}
		if changes.added = edit.AddData; content == iceberg.ManifestContentDeletes {
			changes.added = edit.AddDeletes
		}
		if len(changes.added)+len(changes.existing)+len(changes.deleted) > 0 {
			manifest, err := w.writeManifest(base, content, changes)
			if err != nil {
				return nil, nil, fmt.Errorf("write manifest: %w", err)
			}
			list = append(list, manifest)
		}
		list = append(list, changes.untouched...)
		for _, entry := range changes.deleted {
			removed = append(removed, entry.DataFile())
		}
	}
	return list, removed, nil
}

// sortOut takes apart the manifests that lose a file or are due to be merged.
func (w *manifestWriter) sortOut(ctx context.Context, manifests []iceberg.ManifestFile, edit Edit) (changes manifestEdit, err error) {
	small := 0
	for _, manifest := range manifests {
		if manifest.Length() < smallManifestBytes {
			small++
		}
	}
	removes := edit.removal()
	for _, manifest := range manifests {
		merge := small >= mergeCount && manifest.Length() < smallManifestBytes
		var entries []iceberg.ManifestEntry
		if merge || edit.RemoveAll || len(edit.Remove) > 0 {
			if entries, err = liveEntries(ctx, manifest, w.fs); err != nil {
				return changes, err
			}
		}
		if !merge && !slices.ContainsFunc(entries, func(e iceberg.ManifestEntry) bool { return removes(e.DataFile()) }) {
			changes.untouched = append(changes.untouched, manifest)
			continue
		}
		for _, entry := range entries {
			if removes(entry.DataFile()) {
				changes.deleted = append(changes.deleted, entry)
			} else {
				changes.existing = append(changes.existing, entry)
			}
		}
	}
	return changes, nil
}

func (w *manifestWriter) writeManifest(base table.Metadata, content iceberg.ManifestContent, changes manifestEdit) (iceberg.ManifestFile, error) {
	var encoded bytes.Buffer
	writer, err := iceberg.NewManifestWriter(formatVersion, &encoded, base.PartitionSpec(), base.CurrentSchema(), w.snapshotID,
		iceberg.WithManifestWriterContent(content))
	if err != nil {
		return nil, err
	}
	for _, file := range changes.added {
		if err := writer.Add(iceberg.NewManifestEntry(iceberg.EntryStatusADDED, &w.snapshotID, nil, nil, file)); err != nil {
			return nil, err
		}
	}
	for _, entry := range changes.existing {
		if err := writer.Existing(entry); err != nil {
			return nil, err
		}
	}
	for _, entry := range changes.deleted {
		if err := writer.Delete(entry); err != nil {
			return nil, err
		}
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	location, err := w.store(fmt.Sprintf("%s-m%d.avro", newID(), content), encoded.Bytes())
	if err != nil {
		return nil, err
	}
	return writer.ToManifestFile(location, int64(encoded.Len()))
}

func (w *manifestWriter) writeList(snapshot *table.Snapshot, manifests []iceberg.ManifestFile) (location string, err error) {
	var encoded bytes.Buffer
	err = iceberg.WriteManifestList(formatVersion, &encoded, w.snapshotID, snapshot.ParentSnapshotID, &snapshot.SequenceNumber, 0, manifests)
	if err != nil {
		return "", fmt.Errorf("write manifest list: %w", err)
	}
	return w.store(fmt.Sprintf("snap-%d-%s.avro", w.snapshotID, newID()), encoded.Bytes())
}

func (w *manifestWriter) store(name string, contents []byte) (location string, err error) {
	location = w.fs.Location() + "/metadata/" + name
	w.written = append(w.written, location)
	return location, w.fs.WriteFile(location, contents)
}

func (w *manifestWriter) removeWritten() error {
	written := w.written
	w.written = nil
	return removeFiles(w.fs, written)
}

// liveManifests returns those of the current snapshot that hold more than records of removal.
func liveManifests(metadata table.Metadata, fs *storage.FS) ([]iceberg.ManifestFile, error) {
	snapshot := metadata.CurrentSnapshot()
	if snapshot == nil {
		return nil, nil
	}
	manifests, err := snapshot.Manifests(fs)
	if err != nil {
		return nil, fmt.Errorf("read manifest list: %w", err)
	}
	return slices.DeleteFunc(manifests, func(m iceberg.ManifestFile) bool { return !m.HasAddedFiles() && !m.HasExistingFiles() }), nil
}

func liveEntries(ctx context.Context, manifest iceberg.ManifestFile, fs *storage.FS) ([]iceberg.ManifestEntry, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	var entries []iceberg.ManifestEntry
	for entry, err := range manifest.Entries(fs, true) {
		if err != nil {
			return nil, fmt.Errorf("read manifest: %w", err)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
