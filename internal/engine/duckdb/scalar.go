package duckdb

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/sqltype/datetime"
)

// function is a scalar function written in Go. It is NULL where an argument is, and must depend on nothing else.
// Its kinds are any but Array and Struct; Numeric is plain, and so text in the engine.
type function struct {
	name   string
	params []sqltype.Kind
	result sqltype.Kind
	// call computes one row, and may return nil for NULL. It must not keep args.
	call rowFunc
	// perChunk, instead of call, makes a rowFunc for each chunk, which may then remember things without a lock.
	perChunk func() rowFunc
}

type rowFunc func(args []sqltype.Value) (sqltype.Value, error)

func logicalType(kind sqltype.Kind) capi.LogicalType {
	return capi.CreateLogicalType(typeID(sqltype.Of(kind)))
}

// apply computes a chunk. It runs on the engine's threads, where a panic would end the process.
// The engine notices an interrupt only between chunks, and a chunk of huge numbers can take minutes, so it watches ctx.
func (f *function) apply(ctx context.Context, input capi.DataChunk, output capi.Vector) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = fmt.Errorf("function %s failed: %v", f.name, recovered)
		}
	}()
	arguments := &sqltype.Batch{}
	for _, kind := range f.params {
		arguments.Columns = append(arguments.Columns, sqltype.NewVector(sqltype.Of(kind)))
	}
	if err := readChunk(input, arguments); err != nil {
		return err
	}
	call := f.call
	if f.perChunk != nil {
		call = f.perChunk()
	}
	results := resultWriter{vector: output, column: column{data: capi.VectorGetData(output)}, kind: f.result}
	args := make([]sqltype.Value, len(f.params))
	for row := range arguments.Rows {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		var value sqltype.Value
		if loadArguments(args, arguments, row); !slices.Contains(args, nil) {
			if value, err = call(args); err != nil {
				return err
			}
		}
		if err := results.set(row, value); err != nil {
			return err
		}
	}
	return nil
}

// loadArguments keeps a string that the row before had too, as a constant argument is in every row.
func loadArguments(args []sqltype.Value, from *sqltype.Batch, row int) {
	for i, vector := range from.Columns {
		if previous, ok := args[i].(string); !ok || vector.IsNull(row) || previous != string(vector.Bytes(row)) {
			args[i] = vector.Value(row)
		}
	}
}

// resultWriter fills the engine's vector for a function's result.
type resultWriter struct {
	column
	vector capi.Vector
	kind   sqltype.Kind
}

func store[T any](w *resultWriter, row int, value T) { slots[T](&w.column, row, row+1)[0] = value }

// set takes a value by the kind of the result, so that one of another Go type panics and writes nothing.
func (w *resultWriter) set(row int, value sqltype.Value) error {
	if value == nil {
		w.setNull(row)
		return nil
	}
	switch w.kind {
	case sqltype.Bool:
		store(w, row, value.(bool))
	case sqltype.Int2:
		store(w, row, int16(value.(int64)))
	case sqltype.Int4, sqltype.Date:
		store(w, row, int32(value.(int64)))
	case sqltype.Int8, sqltype.OID, sqltype.Time, sqltype.Timestamp, sqltype.TimestampTZ:
		store(w, row, value.(int64))
	case sqltype.Float4:
		store(w, row, float32(value.(float64)))
	case sqltype.Float8:
		store(w, row, value.(float64))
	case sqltype.UUID:
		id := []byte(value.(string))
		store(w, row, sqltype.Int128{Hi: int64(binary.BigEndian.Uint64(id) ^ uuidSignBit), Lo: binary.BigEndian.Uint64(id[8:])})
	case sqltype.Interval:
		return w.setInterval(row, value.(string))
	case sqltype.Bytea:
		w.setString(row, value.(string))
	default:
		w.setString(row, value.(string))
		return sqltype.CheckEncoding(value.(string))
	}
	return nil
}

func (w *resultWriter) setNull(row int) {
	if w.validity == nil {
		capi.VectorEnsureValidityWritable(w.vector)
		w.validity = capi.VectorGetValidity(w.vector)
	}
	unsafe.Slice((*uint64)(w.validity), row/64+1)[row/64] &^= 1 << (row % 64)
}

func (w *resultWriter) setInterval(row int, text string) error {
	interval, err := datetime.ParseInterval(text)
	if err == nil && !interval.IsFinite() {
		return sqlerr.Unsupported("an infinite interval")
	}
	store(w, row, interval)
	return err
}

func (w *resultWriter) setString(row int, text string) {
	if len(text) > maxInlineLength {
		capi.UnsafeVectorAssignStringElementLen(w.vector, capi.IdxT(row), unsafe.Slice(unsafe.StringData(text), len(text)))
		return
	}
	slot := stringSlot{length: uint32(len(text))}
	copy(slot.inline(), text)
	store(w, row, slot)
}
