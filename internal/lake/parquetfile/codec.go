package parquetfile

import (
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/compress/gzip"
	"github.com/parquet-go/parquet-go/format"
)

// Codec compresses pages.
type Codec struct {
	format format.CompressionCodec
	// compress returns src compressed, in dst's memory if that is large enough.
	compress func(dst, src []byte) ([]byte, error)
}

// Uncompressed leaves pages as they are.
func Uncompressed() Codec {
	return Codec{format.Uncompressed, func(dst, src []byte) ([]byte, error) { return append(dst, src...), nil }}
}

// Snappy is the cheapest codec that compresses.
func Snappy() Codec {
	return Codec{format.Snappy, func(dst, src []byte) ([]byte, error) { return s2.EncodeSnappy(dst[:cap(dst)], src), nil }}
}

// Gzip takes a level from 1 to 9.
func Gzip(level int) Codec {
	return Codec{format.Gzip, (&gzip.Codec{Level: level}).Encode}
}

// zstdEncoders are kept by level, since making one costs more than a small statement does.
var zstdEncoders [zstd.SpeedBestCompression + 1]sync.Pool

// Zstd takes a level from 1 to 22, and uses the nearest of the four that the encoder has.
func Zstd(level int) Codec {
	speed := zstd.EncoderLevelFromZstd(level)
	return Codec{format.Zstd, func(dst, src []byte) (_ []byte, err error) {
		encoder, ok := zstdEncoders[speed].Get().(*zstd.Encoder)
		if !ok {
			encoder, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(speed), zstd.WithEncoderConcurrency(1),
				zstd.WithWindowSize(pageBytes), zstd.WithZeroFrames(true),
				// Or else the fast levels store pages of unordered integers as they are.
				zstd.WithAllLitEntropyCompression(true))
			if err != nil {
				return nil, err
			}
		}
		defer zstdEncoders[speed].Put(encoder)
		return encoder.EncodeAll(src, dst), nil
	}}
}
