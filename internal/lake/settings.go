package lake

import (
	"math"
	"strconv"
	"strings"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"

	"github.com/headgatedb/headgate/internal/lake/parquetfile"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

const (
	codecProperty          = "write.parquet.compression-codec"
	levelProperty          = "write.parquet.compression-level"
	fileSizeProperty       = "write.target-file-size-bytes"
	deleteFractionProperty = "max_delete_fraction"

	defaultFileBytes = 512 << 20
	minFileBytes     = 1 << 10
	defaultZstdLevel = 1
	defaultGzipLevel = 6
)

// settings are the values of the properties that Headgate acts on.
type settings struct {
	codec             parquetfile.Codec
	fileBytes         int64
	maxDeleteFraction float64
}

// MaxDeleteFraction returns the largest share of a table's rows that one MERGE may delete: 1 unless set.
func MaxDeleteFraction(metadata table.Metadata) (float64, error) {
	s, err := readSettings(metadata.Properties())
	return s.maxDeleteFraction, err
}

func readSettings(properties iceberg.Properties) (s settings, err error) {
	if s.codec, err = readCodec(properties); err != nil {
		return s, err
	}
	if s.fileBytes, err = readInteger(properties, fileSizeProperty, defaultFileBytes, minFileBytes, math.MaxInt64); err != nil {
		return s, err
	}
	text := properties.Get(deleteFractionProperty, "1")
	s.maxDeleteFraction, err = strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(s.maxDeleteFraction) || s.maxDeleteFraction < 0 || s.maxDeleteFraction > 1 {
		return s, invalidValue(deleteFractionProperty, text).WithHint("Give a number from 0 to 1, such as 0.2.")
	}
	return s, nil
}

func readCodec(properties iceberg.Properties) (parquetfile.Codec, error) {
	name := properties.Get(codecProperty, "zstd")
	var codec parquetfile.Codec
	switch strings.ToLower(name) {
	case "zstd":
		level, err := readInteger(properties, levelProperty, defaultZstdLevel, 1, 22)
		return parquetfile.Zstd(int(level)), err
	case "gzip":
		level, err := readInteger(properties, levelProperty, defaultGzipLevel, 1, 9)
		return parquetfile.Gzip(int(level)), err
	case "snappy":
		codec = parquetfile.Snappy()
	case "uncompressed":
		codec = parquetfile.Uncompressed()
	default:
		return codec, invalidValue(codecProperty, name).WithHint("Use zstd, gzip, snappy or uncompressed.")
	}
	if _, ok := properties[levelProperty]; ok {
		return codec, invalidProperty("compression codec %s has no levels", name).WithHint("Remove %s, or use zstd or gzip.", levelProperty)
	}
	return codec, nil
}

func readInteger(properties iceberg.Properties, key string, fallback, least, most int64) (int64, error) {
	text, ok := properties[key]
	if !ok {
		return fallback, nil
	}
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil || value < least || value > most {
		return 0, invalidValue(key, text).WithHint("Give a whole number from %d to %d.", least, most)
	}
	return value, nil
}

func invalidValue(key, value string) *sqlerr.Error {
	return invalidProperty(`invalid value for table property "%s": "%s"`, key, value)
}
