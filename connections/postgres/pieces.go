package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

const (
	// minPiecePages keeps a table of under 16 MB, at the usual page size, on one session.
	minPiecePages = 1024
	// piecesPerReader evens out readers that run at different speeds.
	piecesPerReader = 4
	// tidRangeVersion is the first that reads a ctid range without reading the whole table.
	tidRangeVersion = 14
)

// piece is a part of a relation that one COPY reads.
type piece struct {
	from       string
	conditions []string
}

// member is a table of an inheritance or partition tree that stores rows.
type member struct {
	oid, name string
	pages     int64
}

// family is a table with all that inherit from it.
type family struct {
	members []member
	pages   int64
	// direct says that reading each member by its own name gives what reading the parent does.
	direct bool
}

const familyQuery = `
	WITH RECURSIVE tree(oid) AS (
		SELECT $1::oid
		UNION SELECT i.inhrelid FROM pg_inherits i JOIN tree ON i.inhparent = tree.oid WHERE NOT i.inhdetachpending)
	SELECT c.oid, n.nspname, c.relname, c.relkind, a.amname,
		pg_relation_size(c.oid) / current_setting('block_size')::int AS pages,
		NOT c.relrowsecurity AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') AS direct
	FROM tree JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = c.relnamespace LEFT JOIN pg_am a ON a.oid = c.relam
	WHERE c.relpersistence <> 't'
	ORDER BY c.oid`

// split divides a table among readers. The lead must hold its lock, so that the sizes cannot fall.
func (j *job) split(ctx context.Context, readers int) ([]piece, error) {
	whole := []piece{{from: j.relation.from}}
	rows, err := j.source.lead.query(ctx, familyQuery, j.relation.oid)
	if err != nil {
		return nil, err
	}
	// Only through the parent does a filter prune partitions.
	f := family{direct: j.query.filter == ""}
	for _, row := range rows {
		f.direct = f.direct && row.is("direct")
		if row["relkind"] == "p" {
			continue
		}
		if row["amname"] != "heap" {
			return whole, nil
		}
		f.members = append(f.members, member{row["oid"], quoteTable(row["nspname"], row["relname"]), row.number("pages")})
		f.pages += row.number("pages")
	}
	if f.pages < 2*minPiecePages {
		return whole, nil
	}
	size := max(f.pages/int64(readers*piecesPerReader), minPiecePages)
	if f.direct {
		return f.piecesByMember(size), nil
	}
	return f.piecesThroughParent(j.relation, size), nil
}

func (f family) piecesByMember(size int64) []piece {
	var pieces []piece
	for _, m := range f.members {
		pieces = append(pieces, ranges(piece{from: "ONLY " + m.name}, m.pages, (m.pages+size-1)/size)...)
	}
	return pieces
}

// piecesThroughParent reads the same range of every member at once, under the parent's privileges and policies.
func (f family) piecesThroughParent(parent *relation, size int64) []piece {
	whole := piece{from: parent.from}
	var oids []string
	var longest int64
	for _, m := range f.members {
		oids, longest = append(oids, m.oid), max(longest, m.pages)
	}
	// A table that is attached while the scan runs would otherwise be read by the later pieces only.
	whole.conditions = []string{"tableoid = ANY ('{" + strings.Join(oids, ",") + "}'::oid[])"}
	return ranges(whole, longest, (f.pages+size-1)/size)
}

// ranges cuts a piece by ctid. The last range has no end, so no row depends on the number of pages.
func ranges(whole piece, pages, count int64) []piece {
	count = max(min(count, pages), 1)
	pieces := make([]piece, count)
	for i := range count {
		conditions := slices.Clone(whole.conditions)
		if i > 0 {
			conditions = append(conditions, fmt.Sprintf("ctid >= '(%d,0)'", pages*i/count))
		}
		if i < count-1 {
			conditions = append(conditions, fmt.Sprintf("ctid < '(%d,0)'", pages*(i+1)/count))
		}
		pieces[i] = piece{from: whole.from, conditions: conditions}
	}
	return pieces
}
