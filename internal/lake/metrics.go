package lake

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/apache/iceberg-go"
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/lake/parquetfile"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// boundLength is how many characters or bytes a manifest keeps of a bound, as is Iceberg's default.
const boundLength = 16

func describeFile(content iceberg.ManifestEntryContent, location string, file parquetfile.File) (*iceberg.DataFileBuilder, error) {
	builder, err := iceberg.NewDataFileBuilder(*iceberg.UnpartitionedSpec, content, location, iceberg.ParquetFile, nil, nil, nil, file.Rows, file.Bytes)
	if err != nil {
		return nil, err
	}
	sizes, values, nulls, nans := map[int]int64{}, map[int]int64{}, map[int]int64{}, map[int]int64{}
	for _, column := range file.Columns {
		id := column.Field.ID
		sizes[id] = column.Bytes
		if column.InList {
			continue
		}
		values[id], nulls[id] = column.Values, column.Nulls
		switch column.Field.Type.(type) {
		case iceberg.Float32Type, iceberg.Float64Type:
			nans[id] = column.NaNs
		}
	}
	return builder.ColumnSizes(sizes).ValueCounts(values).NullValueCounts(nulls).NaNValueCounts(nans).SplitOffsets(file.RowGroupOffsets), nil
}

func describeDataFile(location string, file parquetfile.File) (iceberg.DataFile, error) {
	builder, err := describeFile(iceberg.EntryContentData, location, file)
	if err != nil {
		return nil, err
	}
	lowers, uppers := map[int][]byte{}, map[int][]byte{}
	for _, column := range file.Columns {
		if column.Lower == nil {
			continue
		}
		if err := checkStorable(column); err != nil {
			return nil, err
		}
		if column.InList {
			continue
		}
		lower, upper := icebergBounds(column)
		lowers[column.Field.ID] = lower
		if upper != nil {
			uppers[column.Field.ID] = upper
		}
	}
	return builder.LowerBoundValues(lowers).UpperBoundValues(uppers).Build(), nil
}

// checkStorable finds by their bounds the values that other readers would take for ordinary ones.
func checkStorable(column parquetfile.Statistics) error {
	var limit int64
	what := "infinity"
	switch column.Field.Type.(type) {
	case iceberg.DateType:
		limit = sqltype.DateInfinity
	case iceberg.TimestampType, iceberg.TimestampTzType:
		limit = sqltype.TimestampInfinity
	case iceberg.TimeType:
		limit, what = sqltype.EndOfDay, "24:00:00"
	default:
		return nil
	}
	if littleEndian(column.Upper) < limit {
		if littleEndian(column.Lower) > -limit {
			return nil
		}
		what = "-infinity"
	}
	return sqlerr.New(pgerrcode.DatetimeFieldOverflow, `cannot store '%s' in "%s" as an Iceberg %s`, what, column.Field.Name, column.Field.Type).
		WithHint("Replace it, for example with NULLIF(..., '%s').", what)
}

// littleEndian reads a signed integer of 4 or 8 bytes.
func littleEndian(encoded []byte) int64 {
	if len(encoded) == 4 {
		return int64(int32(binary.LittleEndian.Uint32(encoded)))
	}
	return int64(binary.LittleEndian.Uint64(encoded))
}

// icebergBounds respells Parquet's bounds as manifests hold them. Upper is nil if no short one exists.
func icebergBounds(column parquetfile.Statistics) (lower, upper []byte) {
	switch column.Field.Type.(type) {
	case iceberg.DecimalType:
		return decimalBound(column.Lower), decimalBound(column.Upper)
	case iceberg.StringType:
		return leadingCharacters(column.Lower), textUpperBound(column.Upper)
	case iceberg.BinaryType:
		return column.Lower[:min(len(column.Lower), boundLength)], binaryUpperBound(column.Upper)
	default:
		return column.Lower, column.Upper
	}
}

// decimalBound returns an unscaled value in the fewest big-endian bytes.
func decimalBound(plain []byte) []byte {
	bound := bytes.Clone(plain)
	if len(bound) <= 8 {
		slices.Reverse(bound) // Parquet's integers are little-endian
	}
	for len(bound) > 1 && int8(bound[0]) == int8(bound[1])>>7 {
		bound = bound[1:]
	}
	return bound
}

func leadingCharacters(text []byte) []byte {
	end := 0
	for range boundLength {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	return text[:end]
}

func textUpperBound(text []byte) []byte {
	prefix := leadingCharacters(text)
	if len(prefix) == len(text) {
		return text
	}
	for len(prefix) > 0 {
		last, size := utf8.DecodeLastRune(prefix)
		prefix = prefix[:len(prefix)-size]
		if last != utf8.RuneError && utf8.ValidRune(last+1) {
			return utf8.AppendRune(bytes.Clone(prefix), last+1)
		}
	}
	return nil
}

func binaryUpperBound(value []byte) []byte {
	if len(value) <= boundLength {
		return value
	}
	for i := boundLength - 1; i >= 0; i-- {
		if value[i] < 0xff {
			return append(bytes.Clone(value[:i]), value[i]+1)
		}
	}
	return nil
}
