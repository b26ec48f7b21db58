package parquetfile

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
)

const (
	// A dictionary pays only if its entries are used this often on average.
	minUsesPerEntry = 8
	maxEntries      = 1 << 14
	maxEntryBytes   = 1 << 20
)

// Seeded at random, so that no data set collides every time.
var (
	textSeed         = maphash.MakeSeed()
	numberMultiplier = rand.Uint64() | 1
)

// dictionary is the scratch space for finding one chunk's distinct values.
type dictionary struct {
	// slots is an open-addressed hash table of entry numbers, counted from 1.
	slots []uint16
	// indexes holds each value's entry, counted from 0.
	indexes []int32
}

// prepare makes room for count values, and returns how many entries they may have.
func (d *dictionary) prepare(count int) (limit int) {
	limit = min(count/minUsesPerEntry, maxEntries-1)
	size := 4 << bits.Len(uint(limit))
	d.slots = slices.Grow(d.slots[:0], size)[:size]
	clear(d.slots)
	d.indexes = slices.Grow(d.indexes[:0], count)[:count]
	return limit
}

func (n *numbers[T]) index(d *dictionary) values {
	limit := d.prepare(len(n.held))
	slots, indexes, mask := d.slots, d.indexes, uint64(len(d.slots)-1)
	var entries []T
	for i, value := range n.held {
		high, low := bits.Mul64(uint64(value)*numberMultiplier, numberMultiplier)
		slot := (high ^ low) & mask
		for slots[slot] != 0 && entries[slots[slot]-1] != value {
			slot = (slot + 1) & mask
		}
		if slots[slot] == 0 {
			// Statistics are taken from the entries, where NaNs could not be counted.
			if len(entries) == limit || n.float && n.isNaN(value) {
				return nil
			}
			entries = append(entries, value)
			slots[slot] = uint16(len(entries))
		}
		indexes[i] = int32(slots[slot] - 1)
	}
	return &numbers[T]{held: entries, width: n.width, float: n.float}
}

func (t *texts) index(d *dictionary) values {
	limit := d.prepare(len(t.ends))
	slots, indexes, mask := d.slots, d.indexes, uint64(len(d.slots)-1)
	entries := &texts{}
	for i := range t.ends {
		value := t.at(i)
		slot := maphash.Bytes(textSeed, value) & mask
		for slots[slot] != 0 && !bytes.Equal(entries.at(int(slots[slot]-1)), value) {
			slot = (slot + 1) & mask
		}
		if slots[slot] == 0 {
			if entries.count() == limit || len(entries.data)+len(value) > maxEntryBytes {
				return nil
			}
			entries.data = append(entries.data, value...)
			entries.ends = append(entries.ends, uint32(len(entries.data)))
			slots[slot] = uint16(entries.count())
		}
		indexes[i] = int32(slots[slot] - 1)
	}
	return entries
}
