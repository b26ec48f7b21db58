package execute

import (
	"context"
	"slices"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// A new table's column of plain numerics gets the decimal that holds all its values, or else is stored as text.

func isPlainNumeric(t sqltype.Type) bool { return t.Precision == 0 }

// isUndeclared reports whether a numeric's stored type is ours to choose.
func isUndeclared(t sqltype.Type) bool { return isPlainNumeric(t) || t.Form == sqltype.Computed }

func typeExtent(t sqltype.Type) sqltype.NumericExtent {
	return sqltype.NumericExtent{IntegerDigits: t.Precision - t.Scale, Scale: t.Scale}
}

// needsMeasuring reports whether only the values can tell which decimal holds a numeric.
func needsMeasuring(t sqltype.Type) bool {
	return isPlainNumeric(t) || (isUndeclared(t) && !typeExtent(t).StoredType().IsDecimal())
}

// holdsNumeric reports whether a type is or contains a numeric that matches.
func holdsNumeric(t sqltype.Type, match func(sqltype.Type) bool) bool {
	return t.Holds(func(part sqltype.Type) bool { return part.Kind == sqltype.Numeric && match(part) })
}

func storedType(t sqltype.Type, measured sqltype.NumericExtent) sqltype.Type {
	switch {
	case t.Kind == sqltype.Array:
		return sqltype.ArrayOf(storedType(*t.Elem, measured))
	case t.Kind == sqltype.Numeric && needsMeasuring(t):
		return measured.StoredType()
	case t.Kind == sqltype.Numeric && isUndeclared(t):
		return typeExtent(t).StoredType()
	}
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		t.Fields[i].Type = storedType(t.Fields[i].Type, measured)
	}
	return t
}

// storedShape settles a new table's numerics, given an extent for each column.
func (r *Run) storedShape(name plan.Name, shape plan.Shape, extents []sqltype.NumericExtent) plan.Shape {
	shape.Columns = slices.Clone(shape.Columns)
	for i := range shape.Columns {
		column := &shape.Columns[i]
		if column.Type = storedType(column.Type, extents[i]); holdsNumeric(column.Type, func(t sqltype.Type) bool { return !t.IsDecimal() }) {
			r.Notify(sqlerr.Noticef("column %s.%s is stored as exact text, because no Iceberg decimal holds all its values", name, sqltype.QuoteIdent(column.Name)).
				WithHint("Headgate still reads it as numeric. For a decimal, cast it to numeric(p,s) with p up to 38."))
		}
	}
	return shape
}

func columnsToMeasure(types []sqltype.Type) []int {
	var indexes []int
	for i, t := range types {
		if holdsNumeric(t, needsMeasuring) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// measureAtSource has the source look at every value, in the snapshot that the load then reads.
func (r *Run) measureAtSource(ctx context.Context, scan *plan.Scan) ([]sqltype.NumericExtent, error) {
	extents := make([]sqltype.NumericExtent, len(scan.Reads))
	indexes := columnsToMeasure(plan.Types(scan.ReadColumns()))
	if len(indexes) == 0 {
		return extents, nil
	}
	source, err := r.Source(scan.Table)
	if err != nil {
		return nil, err
	}
	measured, err := source.MeasureNumerics(ctx, scan, indexes)
	for i, extent := range measured {
		extents[indexes[i]] = extent
	}
	return extents, err
}

// measureRows returns the same rows again, with their extents. To measure any, it puts them all aside.
func (r *Run) measureRows(ctx context.Context, rows engine.Rows, columns []*plan.Column) (engine.Rows, []sqltype.NumericExtent, error) {
	extents := make([]sqltype.NumericExtent, len(columns))
	indexes := columnsToMeasure(plan.Types(columns))
	if len(indexes) == 0 {
		return rows, extents, nil
	}
	defer rows.Close()
	r.Progress.begin("measuring numerics")
	input, err := r.spoolBatches(columns, func(write func(*sqltype.Batch) error) error {
		return drain(rows, func(batch *sqltype.Batch) error {
			for _, index := range indexes {
				measure(batch.Columns[index], &extents[index])
			}
			r.Progress.add(batch.Rows)
			return write(batch)
		})
	})
	if err != nil {
		return nil, nil, err
	}
	replayed, err := r.replay(ctx, columns, input)
	return replayed, extents, err
}

func measure(vector *sqltype.Vector, extent *sqltype.NumericExtent) {
	for _, child := range vector.Children {
		measure(child, extent)
	}
	if vector.Type.Kind != sqltype.Numeric || !needsMeasuring(vector.Type) {
		return
	}
	for row := range vector.Len() {
		if text, ok := vector.Value(row).(string); ok {
			extent.Add(text)
		}
	}
}
