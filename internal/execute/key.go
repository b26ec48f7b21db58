package execute

import (
	"context"
	"slices"

	"github.com/apache/iceberg-go"
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// keyRisk says how the keys of an edit's new rows might fail to be unique.
type keyRisk int

const (
	keysUnchanged keyRisk = iota
	keysMayRepeat         // among the new rows
	keysMayExist          // in the table, too
)

// checkKey fails if an edit would leave two rows with one primary key. It reads the files just
// written, so it judges what would be stored, whatever the statement was.
func (r *Run) checkKey(ctx context.Context, target *storedTable, edit lake.Edit, risk keyRisk) error {
	if len(target.Key) == 0 || len(edit.AddData) == 0 || risk == keysUnchanged {
		return nil
	}
	if err := r.checkKeyAmong(ctx, target, edit.AddData); err != nil || risk == keysMayRepeat || lake.RowCount(target.metadata) == 0 {
		return err
	}
	added, kept := keyScan(target.Table, 1), keyScan(target.Table, 1+len(target.Columns))
	addedFiles, err := lake.InputOf(edit.AddData, target.fs, added)
	if err != nil {
		return err
	}
	// New keys mostly lie beyond the old ones, so that a table of many files need not be read.
	if edit.IsAppend() {
		if kept.Filter, err = r.keyRange(ctx, added, addedFiles, kept); err != nil {
			return err
		}
	}
	edit.AddData = nil
	keptFiles, err := lake.PlanAfter(ctx, target.metadata, target.fs, kept, edit)
	if err != nil || len(keptFiles.Input.Files) == 0 {
		return err
	}
	kept.Filter = nil
	var equal []plan.Expr
	for i, read := range added.Reads {
		equal = append(equal, plan.Predicate(plan.Equal, read.Column, kept.Reads[i].Column))
	}
	clashes := &plan.Select{From: &plan.Join{Left: kept, Right: added, On: plan.AllOf(equal)}, Outputs: added.Reads}
	return r.refuseKeys(ctx, target.Table, clashes, map[plan.Relation]engine.Input{added: addedFiles, kept: keptFiles.Input})
}

// rangedKinds are ordered alike by the engine and by the statistics of files.
var rangedKinds = []sqltype.Kind{
	sqltype.Int2, sqltype.Int4, sqltype.Int8, sqltype.Text, sqltype.Varchar, sqltype.Date, sqltype.Timestamp, sqltype.TimestampTZ,
}

// keyRange returns a condition on kept that holds for every added key, or nil.
func (r *Run) keyRange(ctx context.Context, added *plan.Scan, files engine.Input, kept *plan.Scan) (plan.Expr, error) {
	extremes := &plan.Select{From: added, Grouped: true}
	var bounds []*plan.Const
	var conditions []plan.Expr
	for i, read := range added.Reads {
		t := read.Column.Of
		if !slices.Contains(rangedKinds, t.Kind) {
			continue
		}
		for extreme, comparison := range map[string]string{"min": plan.GreaterEq, "max": plan.LessEq} {
			extremes.Outputs = append(extremes.Outputs, plan.Projection{
				Column: &plan.Column{ID: 1 + len(added.Fields) + len(bounds), Name: extreme, Of: t},
				Expr:   &plan.Aggregate{Func: extreme, Args: []plan.Expr{read.Column}, Returns: t},
			})
			bound := &plan.Const{Of: t}
			bounds, conditions = append(bounds, bound), append(conditions, plan.Predicate(comparison, kept.Reads[i].Column, bound))
		}
	}
	if len(bounds) == 0 {
		return nil, nil
	}
	row, err := r.firstRow(ctx, engine.Query{Root: extremes, Inputs: map[plan.Relation]engine.Input{added: files}, Zone: r.Zone})
	if err != nil {
		return nil, err
	}
	for i, bound := range bounds {
		bound.Value = row.Columns[i].Value(0)
	}
	return plan.AllOf(conditions), nil
}

func (r *Run) checkKeyAmong(ctx context.Context, target *storedTable, files []iceberg.DataFile) error {
	if len(files) == 1 && files[0].Count() == 1 {
		return nil
	}
	added := keyScan(target.Table, 1)
	input, err := lake.InputOf(files, target.fs, added)
	if err != nil {
		return err
	}
	count := &plan.Aggregate{Func: "count", Returns: sqltype.Of(sqltype.Int8)}
	repeated := &plan.Select{From: added, Grouped: true, Having: plan.Predicate(plan.Greater, count, bigint(1)), Outputs: added.Reads}
	for _, read := range added.Reads {
		repeated.GroupBy = append(repeated.GroupBy, read.Column)
	}
	return r.refuseKeys(ctx, target.Table, repeated, map[plan.Relation]engine.Input{added: input})
}

// refuseKeys fails with the first key that a query yields.
func (r *Run) refuseKeys(ctx context.Context, table *plan.Table, keys *plan.Select, inputs map[plan.Relation]engine.Input) error {
	keys.Limit = bigint(1)
	found, err := r.firstRow(ctx, engine.Query{Root: keys, Inputs: inputs, Zone: r.Zone})
	if err != nil || found.Rows == 0 {
		return err
	}
	return sqlerr.New(pgerrcode.UniqueViolation, `duplicate key value violates unique constraint "%s"`, table.KeyName()).
		WithDetail("Key (%s)=(%s) already exists.", keyNames(table), r.showValues(found.Columns, 0)).
		WithHint("Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.")
}

// keyScan reads a table's key, under column ids from firstID on.
func keyScan(table *plan.Table, firstID int) *plan.Scan {
	scan := &plan.Scan{Table: table}
	for i, column := range table.Columns {
		scan.Fields = append(scan.Fields, &plan.Column{ID: firstID + i, Name: column.Name, Of: column.Type})
	}
	for _, index := range table.Key {
		scan.Reads = append(scan.Reads, plan.Through(scan.Fields[index])...)
	}
	return scan
}

func bigint(value int64) *plan.Const { return &plan.Const{Value: value, Of: sqltype.Of(sqltype.Int8)} }
