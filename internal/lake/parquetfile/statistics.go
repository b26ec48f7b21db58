package parquetfile

import (
	"bytes"

	"github.com/apache/iceberg-go"
	"github.com/parquet-go/parquet-go/format"
)

// boundBytes is the length at which the bounds of text and binary values are cut.
const boundBytes = 256

// Statistics describes a primitive field's values in one file.
type Statistics struct {
	Field  iceberg.NestedField
	InList bool
	// Values includes Nulls and NaNs.
	Values, Nulls, NaNs int64
	Bytes               int64
	// Lower and Upper are the least and greatest value other than NaN, in Parquet's plain encoding
	// without a length, or nil. Of a value longer than 256 bytes they hold only that many.
	Lower, Upper []byte
}

// add takes in a leaf's chunk and returns the chunk's own statistics. Distinct holds each of its
// values at least once.
func (s *Statistics) add(l *leaf, distinct values) format.Statistics {
	chunk := format.Statistics{NullCount: int64(l.slots - l.values.count())}
	s.Values += int64(l.slots)
	s.Nulls += chunk.NullCount
	if distinct.count() == 0 {
		return chunk
	}
	lower, upper, nans := distinct.bounds()
	s.NaNs += int64(nans)
	if lower == nil {
		return chunk
	}
	lower, upper = bytes.Clone(lower), bytes.Clone(upper)
	if s.Lower == nil || distinct.less(lower, s.Lower) {
		s.Lower = lower
	}
	if s.Upper == nil || distinct.less(s.Upper, upper) {
		s.Upper = upper
	}
	// Readers skip row groups by these, and cannot be told of NaNs or of a bound that was cut.
	if nans == 0 && len(lower) < boundBytes && len(upper) < boundBytes {
		chunk.MinValue, chunk.MaxValue = lower, upper
	}
	return chunk
}
