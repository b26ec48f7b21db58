package pgcatalog

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Emit takes one row of a view, with a value for each column.
type Emit = func(row ...sqltype.Value) error

type view struct {
	columns []plan.TableColumn
	read    func(ctx context.Context, viewer Viewer, emit Emit) error
}

var views = map[string]view{
	"access_events": accessEvents, "activity": activity,
	"catalogs": catalogs, "schemas": schemas, "tables": tables, "snapshots": snapshots,
	"connections": connectionsView, "secrets": secretsView, "roles": roles, "grants": grants,
}

// Names lists the system views.
func Names() []string { return slices.Sorted(maps.Keys(views)) }

// Describe returns a system view as a table.
func Describe(name string) (*plan.Table, error) {
	found, ok := views[name]
	if !ok {
		names := Names()
		return nil, sqlerr.New(pgerrcode.UndefinedTable, `relation "%s.%s" does not exist`, catalog.SystemSchema, name).
			WithHint("The system views are %s.", strings.Join(names, ", ")).Suggest(name, names)
	}
	return &plan.Table{Kind: plan.SystemView, Name: plan.Name{Schema: catalog.SystemSchema, Table: name}, Shape: plan.Shape{Columns: found.columns}}, nil
}

// Read emits the rows of a view that Describe has found.
func Read(ctx context.Context, name string, viewer Viewer, emit Emit) error {
	return views[name].read(ctx, viewer, emit)
}

func of(t sqltype.Type, names ...string) []plan.TableColumn {
	columns := make([]plan.TableColumn, len(names))
	for i, name := range names {
		columns[i] = plan.TableColumn{Name: name, Type: t}
	}
	return columns
}

var (
	text     = sqltype.Of(sqltype.Text)
	bigint   = sqltype.Of(sqltype.Int8)
	boolean  = sqltype.Of(sqltype.Bool)
	moment   = sqltype.Of(sqltype.TimestampTZ)
	jsonb    = sqltype.Of(sqltype.JSONB)
	textList = sqltype.ArrayOf(text)
)

func momentOrNull(at time.Time) sqltype.Value {
	if at.IsZero() {
		return nil
	}
	return at.UnixMicro()
}

func numberOrNull(number *int64) sqltype.Value {
	if number == nil {
		return nil
	}
	return *number
}

func listOf(items []string) sqltype.Value {
	list := make([]sqltype.Value, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

func objectOf(pairs map[string]string) (sqltype.Value, error) {
	encoded, err := json.Marshal(pairs)
	if err != nil {
		return nil, err
	}
	return sqltype.ParseText(jsonb, string(encoded), time.UTC)
}
