package lake

import (
	"slices"
	"strconv"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"
)

const (
	totalRecords         = "total-records"
	totalPositionDeletes = "total-position-deletes"
)

// measure is a quantity that a snapshot's summary counts, with its keys there.
type measure struct {
	added, removed, total string
	of                    func(iceberg.DataFile) int64
	contents              []iceberg.ManifestEntryContent
}

var measures = func() []measure {
	const data, positions, equality = iceberg.EntryContentData, iceberg.EntryContentPosDeletes, iceberg.EntryContentEqDeletes
	type contents = []iceberg.ManifestEntryContent
	files, rows, size := func(iceberg.DataFile) int64 { return 1 }, iceberg.DataFile.Count, iceberg.DataFile.FileSizeBytes
	return []measure{
		{"added-data-files", "deleted-data-files", "total-data-files", files, contents{data}},
		{"added-records", "deleted-records", totalRecords, rows, contents{data}},
		{"added-delete-files", "removed-delete-files", "total-delete-files", files, contents{positions, equality}},
		{"added-position-delete-files", "removed-position-delete-files", "", files, contents{positions}},
		{"added-position-deletes", "removed-position-deletes", totalPositionDeletes, rows, contents{positions}},
		{"added-equality-deletes", "removed-equality-deletes", "total-equality-deletes", rows, contents{equality}},
		{"added-files-size", "removed-files-size", "total-files-size", size, contents{data, positions, equality}},
	}
}()

func (m measure) sum(files []iceberg.DataFile) (sum int64) {
	for _, file := range files {
		if slices.Contains(m.contents, file.ContentType()) {
			sum += m.of(file)
		}
	}
	return sum
}

func summarize(parent *table.Snapshot, edit Edit, removedFiles []iceberg.DataFile) *table.Summary {
	summary := iceberg.Properties{}
	for _, m := range measures {
		added, removed := m.sum(edit.AddData)+m.sum(edit.AddDeletes), m.sum(removedFiles)
		if added > 0 {
			summary[m.added] = strconv.FormatInt(added, 10)
		}
		if removed > 0 {
			summary[m.removed] = strconv.FormatInt(removed, 10)
		}
		if before, known := total(parent, m.total); known && m.total != "" {
			summary[m.total] = strconv.FormatInt(before+added-removed, 10)
		}
	}
	return &table.Summary{Operation: edit.operation(), Properties: summary}
}

// total reads one of a snapshot's totals. Before the first snapshot all are 0.
func total(snapshot *table.Snapshot, key string) (value int64, known bool) {
	if snapshot == nil {
		return 0, true
	}
	if snapshot.Summary == nil {
		return 0, false
	}
	value, err := strconv.ParseInt(snapshot.Summary.Properties[key], 10, 64)
	return value, err == nil
}

// RowCount returns how many rows a table has, from its current summary and with no IO.
// That is exact, because no snapshot made here deletes a row twice or keeps a stale delete file.
func RowCount(metadata table.Metadata) int64 {
	snapshot := metadata.CurrentSnapshot()
	written, _ := total(snapshot, totalRecords)
	deleted, _ := total(snapshot, totalPositionDeletes)
	return written - deleted
}
