package parquetfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

const pageBytes = 1 << 20

// pageWriter encodes column chunks one after another, in buffers that they share.
type pageWriter struct {
	codec                  Codec
	dictionary             dictionary
	page, runs, compressed []byte

	out   io.Writer
	chunk format.ColumnMetaData
}

// writeChunk writes what a leaf holds at an offset of the file, and adds it to the file's statistics.
func (p *pageWriter) writeChunk(out io.Writer, offset int64, l *leaf, file *Statistics) (format.ColumnMetaData, error) {
	p.out = out
	p.chunk = format.ColumnMetaData{
		Type: l.physical, PathInSchema: l.path, Codec: p.codec.format, NumValues: int64(l.slots),
		Encoding: []format.Encoding{format.RLE, format.Plain},
	}
	encoding, size, distinct := format.Plain, l.values.plainBytes(), l.values
	if entries := l.values.index(&p.dictionary); entries != nil && entries.count() > 0 {
		encoding, size, distinct = format.RLEDictionary, 2*l.values.count(), entries
		p.chunk.DictionaryPageOffset = offset
		p.chunk.Encoding = append(p.chunk.Encoding, encoding)
		if err := p.writeDictionary(entries); err != nil {
			return format.ColumnMetaData{}, err
		}
	}
	p.chunk.DataPageOffset = offset + p.chunk.TotalCompressedSize
	if err := p.writeDataPages(l, encoding, size/pageBytes+1); err != nil {
		return format.ColumnMetaData{}, err
	}
	p.chunk.Statistics = file.add(l, distinct)
	file.Bytes += p.chunk.TotalCompressedSize
	if cap(p.page) > 4*pageBytes {
		p.page, p.compressed = nil, nil
	}
	return p.chunk, nil
}

func (p *pageWriter) writeDictionary(entries values) error {
	p.page = entries.appendPlain(p.page[:0], 0, entries.count())
	return p.writePage(format.PageHeader{
		Type:                 format.DictionaryPage,
		DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: int32(entries.count()), Encoding: format.Plain}),
	})
}

// writeDataPages splits a leaf's slots evenly, but never inside a row.
func (p *pageWriter) writeDataPages(l *leaf, encoding format.Encoding, pages int) error {
	step := (l.slots + pages - 1) / pages
	for from, firstValue := 0, 0; from < l.slots; {
		to := min(from+step, l.slots)
		for to < len(l.repetitions) && l.repetitions[to] != 0 {
			to++
		}
		count := to - from
		if l.maxDefinition > 0 {
			count = bytes.Count(l.definitions[from:to], []byte{l.maxDefinition})
		}
		p.page = p.page[:0]
		if err := p.appendLevels(l.repetitions, from, to, l.maxRepetition); err != nil {
			return err
		}
		if err := p.appendLevels(l.definitions, from, to, l.maxDefinition); err != nil {
			return err
		}
		if err := p.appendValues(l.values, encoding, firstValue, firstValue+count); err != nil {
			return err
		}
		header := format.DataPageHeader{
			NumValues: int32(to - from), Encoding: encoding, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
			Statistics: format.Statistics{NullCount: int64(to - from - count)},
		}
		if err := p.writePage(format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(header)}); err != nil {
			return err
		}
		from, firstValue = to, firstValue+count
	}
	return nil
}

func (p *pageWriter) appendLevels(levels []byte, from, to int, maxLevel byte) (err error) {
	if maxLevel == 0 {
		return nil
	}
	encoding := rle.Encoding{BitWidth: bits.Len8(maxLevel)}
	p.runs, err = encoding.EncodeLevels(p.runs[:0], levels[from:to])
	p.page = append(binary.LittleEndian.AppendUint32(p.page, uint32(len(p.runs))), p.runs...)
	return err
}

func (p *pageWriter) appendValues(held values, encoding format.Encoding, from, to int) (err error) {
	if encoding == format.Plain {
		p.page = held.appendPlain(p.page, from, to)
		return nil
	}
	p.runs, err = new(rle.DictionaryEncoding).EncodeInt32(p.runs[:0], p.dictionary.indexes[from:to])
	p.page = append(p.page, p.runs...)
	return err
}

func (p *pageWriter) writePage(header format.PageHeader) (err error) {
	if p.compressed, err = p.codec.compress(p.compressed[:0], p.page); err != nil {
		return fmt.Errorf("compress Parquet page: %w", err)
	}
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(p.page)), int32(len(p.compressed))
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &header)
	if err != nil {
		return fmt.Errorf("encode Parquet page header: %w", err)
	}
	p.chunk.TotalUncompressedSize += int64(len(encoded) + len(p.page))
	p.chunk.TotalCompressedSize += int64(len(encoded) + len(p.compressed))
	if _, err := p.out.Write(encoded); err != nil {
		return err
	}
	_, err = p.out.Write(p.compressed)
	return err
}
