package lake

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/storage"
)

// ScanPlan is the files that a scan reads.
type ScanPlan struct {
	// Input lists them oldest first.
	Input engine.Input

	fs    *storage.FS
	files []plannedFile
}

// plannedFile is a data file with the delete files that may name it.
type plannedFile struct {
	liveFile
	deletes []iceberg.DataFile
}

// liveFile is a data or delete file with its data sequence number.
type liveFile struct {
	iceberg.DataFile
	sequence int64
}

// Plan finds the files of the current snapshot that may hold rows for which the scan's Filter is true.
func Plan(ctx context.Context, metadata table.Metadata, fs *storage.FS, scan *plan.Scan) (*ScanPlan, error) {
	return PlanAfter(ctx, metadata, fs, scan, Edit{})
}

// PlanAfter is Plan for the table as it would be after an edit whose files are written but not committed.
func PlanAfter(ctx context.Context, metadata table.Metadata, fs *storage.FS, scan *plan.Scan, edit Edit) (*ScanPlan, error) {
	live, err := liveFiles(ctx, metadata, fs, edit)
	if err != nil {
		return nil, err
	}
	return planFiles(fs, scan, live)
}

// InputOf returns what a scan of the table reads from these data files alone, which need not be committed.
func InputOf(files []iceberg.DataFile, fs *storage.FS, scan *plan.Scan) (engine.Input, error) {
	planned, err := planFiles(fs, scan, uncommitted(files))
	if err != nil {
		return engine.Input{}, err
	}
	return planned.Input, nil
}

func uncommitted(files []iceberg.DataFile) []liveFile {
	live := make([]liveFile, len(files))
	for i, file := range files {
		live[i] = liveFile{file, math.MaxInt64}
	}
	return live
}

func liveFiles(ctx context.Context, metadata table.Metadata, fs *storage.FS, edit Edit) ([]liveFile, error) {
	manifests, err := liveManifests(metadata, fs)
	if err != nil {
		return nil, err
	}
	live, removes := uncommitted(slices.Concat(edit.AddData, edit.AddDeletes)), edit.removal()
	for _, manifest := range manifests {
		entries, err := liveEntries(ctx, manifest, fs)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !removes(entry.DataFile()) {
				live = append(live, liveFile{entry.DataFile(), entry.SequenceNum()})
			}
		}
	}
	slices.SortFunc(live, func(a, b liveFile) int {
		return cmp.Or(cmp.Compare(a.sequence, b.sequence), cmp.Compare(a.FilePath(), b.FilePath()))
	})
	return live, nil
}

func planFiles(fs *storage.FS, scan *plan.Scan, live []liveFile) (*ScanPlan, error) {
	fieldIDs := map[int]int{}
	for i, field := range scan.Fields {
		fieldIDs[field.ID] = scan.Table.Columns[i].FieldID
	}
	p := &ScanPlan{fs: fs}
	for _, read := range scan.Reads {
		field, ok := read.Expr.(*plan.Column)
		if !ok || fieldIDs[field.ID] == 0 {
			return nil, fmt.Errorf("scan of %s reads %q, which is not one of its fields", scan.Table.Name, read.Column.Name)
		}
		p.Input.Columns = append(p.Input.Columns, engine.InputColumn{Column: read.Column, FieldID: fieldIDs[field.ID]})
	}
	// Delete files by the one data file that they name, and under "" those that may name any.
	deletes := map[string][]liveFile{}
	for _, file := range live {
		switch {
		case file.FileFormat() != iceberg.ParquetFile:
			return nil, sqlerr.Unsupported("reading %s files of a table", file.FileFormat())
		case file.ContentType() == iceberg.EntryContentEqDeletes:
			return nil, sqlerr.Unsupported("reading equality deletes")
		case file.ContentType() == iceberg.EntryContentPosDeletes:
			deletes[deleteTarget(file)] = append(deletes[deleteTarget(file)], file)
		case scan.Filter == nil || newFileStatistics(file, fieldIDs).mayMatch(scan.Filter):
			p.files = append(p.files, plannedFile{liveFile: file})
		}
	}
	for i := range p.files {
		file := &p.files[i]
		for _, candidate := range slices.Concat(deletes[file.FilePath()], deletes[""]) {
			if candidate.sequence >= file.sequence {
				file.deletes = append(file.deletes, candidate.DataFile)
			}
		}
	}
	return p, p.listFiles()
}

func (p *ScanPlan) listFiles() error {
	listed := map[string]bool{}
	for _, file := range p.files {
		path, err := p.fs.LocalPath(file.FilePath())
		if err != nil {
			return err
		}
		p.Input.Files = append(p.Input.Files, engine.DataFile{Path: path, Location: file.FilePath(), HasDeletes: len(file.deletes) > 0})
		p.Input.Rows += file.Count()
		for _, deletes := range file.deletes {
			if listed[deletes.FilePath()] {
				continue
			}
			listed[deletes.FilePath()] = true
			if path, err = p.fs.LocalPath(deletes.FilePath()); err != nil {
				return err
			}
			p.Input.Deletes = append(p.Input.Deletes, path)
		}
	}
	return nil
}
