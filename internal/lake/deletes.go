package lake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/iceberg-go"

	"github.com/headgatedb/headgate/internal/engine"
)

// foldedPositions is the size up to which an older delete file is always folded into a new one.
const foldedPositions = 4096

// Deletes is a set of rows of one scan, to be deleted. It is for one goroutine.
type Deletes struct {
	plan *ScanPlan
	// positions has a bitmap, or nil, for each of the plan's files.
	positions []*roaring64.Bitmap
	count     int64
}

// NewDeletes returns an empty set of the plan's rows.
func (p *ScanPlan) NewDeletes() *Deletes {
	return &Deletes{plan: p, positions: make([]*roaring64.Bitmap, len(p.files))}
}

// Add puts in a RowID that the scan yielded, and reports whether it was not there yet.
func (d *Deletes) Add(rowID int64) (added bool, err error) {
	file, position := rowID>>engine.RowIDShift, rowID&(1<<engine.RowIDShift-1)
	if rowID < 0 || file >= int64(len(d.positions)) || position >= d.plan.files[file].Count() {
		return false, fmt.Errorf("the scan has no row %d in file %d", position, file)
	}
	if d.positions[file] == nil {
		d.positions[file] = roaring64.New()
	}
	if added = d.positions[file].CheckedAdd(uint64(position)); added {
		d.count++
	}
	return added, nil
}

// Len returns the number of rows in the set.
func (d *Deletes) Len() int64 { return d.count }

// Write returns the edit that deletes the rows: a new delete file for each data file that loses
// some, and the removal of each that loses its last. After an error it leaves no file.
func (d *Deletes) Write(ctx context.Context) (Edit, error) {
	var edit Edit
	for i, positions := range d.positions {
		if positions == nil {
			continue
		}
		if err := d.deleteFrom(ctx, d.plan.files[i], positions.Clone(), &edit); err != nil {
			return Edit{}, errors.Join(err, edit.Discard(d.plan.fs))
		}
	}
	return edit, nil
}

func (d *Deletes) deleteFrom(ctx context.Context, file plannedFile, positions *roaring64.Bitmap, edit *Edit) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	emptied, err := d.empties(file, positions)
	if err != nil {
		return err
	}
	if emptied {
		edit.Remove = append(edit.Remove, file.DataFile)
		return nil
	}
	// Folding in the older files that are not much larger keeps their number logarithmic, without
	// rewriting a large one for every small change.
	bySize := slices.SortedFunc(slices.Values(file.deletes), func(a, b iceberg.DataFile) int { return cmp.Compare(a.Count(), b.Count()) })
	for _, older := range bySize {
		if deleteTarget(older) == "" || older.Count() > max(foldedPositions, 2*int64(positions.GetCardinality())) {
			continue
		}
		if err := readPositions(d.plan.fs, older, file.FilePath(), positions); err != nil {
			return err
		}
		edit.Remove = append(edit.Remove, older)
	}
	written, err := writePositions(d.plan.fs, file.FilePath(), positions)
	if err != nil {
		return err
	}
	edit.AddDeletes = append(edit.AddDeletes, written...)
	return nil
}

// empties reports whether the positions, with those deleted before, are all that a file has.
func (d *Deletes) empties(file plannedFile, positions *roaring64.Bitmap) (bool, error) {
	atMost := int64(positions.GetCardinality())
	for _, older := range file.deletes {
		atMost += older.Count()
	}
	if atMost < file.Count() {
		return false, nil
	}
	all := positions.Clone()
	for _, older := range file.deletes {
		if err := readPositions(d.plan.fs, older, file.FilePath(), all); err != nil {
			return false, err
		}
	}
	return int64(all.GetCardinality()) == file.Count(), nil
}
