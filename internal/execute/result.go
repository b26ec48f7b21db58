package execute

import (
	"errors"
	"io"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Result is what a statement did.
type Result struct {
	// Rows is nil if the statement returns none. The caller closes it.
	Rows engine.Rows
	// Affected is the number of rows that a statement on a table's data wrote or matched.
	Affected *int64
}

// ListRows returns rows that are already in memory as a result.
func ListRows(columns []sqltype.Field, rows [][]sqltype.Value) (Result, error) {
	types := make([]sqltype.Type, len(columns))
	for i, column := range columns {
		types[i] = column.Type
	}
	batch := sqltype.NewBatch(types)
	for _, row := range rows {
		if err := appendValues(batch, row); err != nil {
			return Result{}, err
		}
	}
	return Result{Rows: &listedRows{batch: batch}}, nil
}

type listedRows struct{ batch *sqltype.Batch }

func (r *listedRows) Next() (*sqltype.Batch, error) {
	batch := r.batch
	if r.batch = nil; batch == nil || batch.Rows == 0 {
		return nil, io.EOF
	}
	return batch, nil
}

func (r *listedRows) Close() {}

func appendValues(batch *sqltype.Batch, row []sqltype.Value) error {
	for i, value := range row {
		if err := batch.Columns[i].Append(value); err != nil {
			return err
		}
	}
	batch.Rows++
	return nil
}

// drain passes each batch to consume, and closes rows.
func drain(rows engine.Rows, consume func(*sqltype.Batch) error) error {
	defer rows.Close()
	for {
		batch, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = consume(batch)
		}
		if err != nil {
			return err
		}
	}
}
