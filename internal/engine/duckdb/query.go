package duckdb

import (
	"context"
	"slices"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/engine/duckdb/dialect"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func init() {
	functions = slices.Concat(functions, textFunctions, patternFunctions, jsonFunctions, dateTimeFunctions)
}

// Query streams the rows of a bound tree. When ctx ends, so does the query, with the context's cause as its error.
func (e *Engine) Query(ctx context.Context, q engine.Query) (engine.Rows, error) {
	sql, err := dialect.Print(q)
	if err != nil {
		return nil, err
	}
	var types []sqltype.Type
	for _, column := range q.Root.Columns() {
		types = append(types, column.Of)
	}
	return e.run(ctx, sql, types, q.AnyOrder)
}
