package parser

import (
	"sort"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// edit replaces a span of the query string before PostgreSQL's grammar sees it.
type edit struct {
	start, end int32
	text       string
}

// rewritten is a statement with edits applied, and the way back to offsets in the query string.
type rewritten struct {
	text   string
	pieces []piece
}

// piece is a run of rewritten text that was either copied or put in by an edit.
type piece struct {
	start, origin int32
	copied        bool
}

// rewrite applies edits, which are in order, to sql[start:end].
func rewrite(sql string, start, end int32, edits []edit) rewritten {
	var text strings.Builder
	var pieces []piece
	add := func(part string, origin int32, copied bool) {
		pieces = append(pieces, piece{start: int32(text.Len()), origin: origin, copied: copied})
		text.WriteString(part)
	}
	for _, e := range edits {
		add(sql[start:e.start], start, true)
		add(e.text, e.start, false)
		start = e.end
	}
	add(sql[start:end], start, true)
	return rewritten{text: text.String(), pieces: pieces}
}

// origin returns where an offset came from. All of an edit's text comes from the edit's start.
func (r rewritten) origin(offset int32) int32 {
	if offset < 0 {
		return offset
	}
	p := r.pieces[sort.Search(len(r.pieces), func(i int) bool { return r.pieces[i].start > offset })-1]
	if p.copied {
		return p.origin + offset - p.start
	}
	return p.origin
}

// parseRest gives the rest of the statement to PostgreSQL's grammar. It returns nil after an error.
func (c *cursor) parseRest(edits []edit) *pg.Node {
	if c.err != nil {
		return nil
	}
	statement := rewrite(c.sql, c.peek().start, c.end.end, edits)
	tree, err := pg.Parse(statement.text)
	if err != nil {
		failure, offset := translate(err, statement.text)
		c.grammarError(failure, statement.origin(offset))
		return nil
	}
	c.next = len(c.tokens)
	node := tree.Stmts[0].Stmt
	walk(node.ProtoReflect(), func(message protoreflect.Message) {
		if field := message.Descriptor().Fields().ByName("location"); field != nil {
			message.Set(field, protoreflect.ValueOfInt32(statement.origin(int32(message.Get(field).Int()))))
		}
		if query, ok := message.Interface().(*pg.SelectStmt); ok && query.IntoClause != nil {
			c.unsupported("SELECT INTO", query.IntoClause.GetRel().GetLocation())
		}
	})
	return node
}

// walk visits every message of a tree, children first.
func walk(message protoreflect.Message, visit func(protoreflect.Message)) {
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i, items := 0, value.List(); i < items.Len(); i++ {
				walk(items.Get(i).Message(), visit)
			}
		default:
			walk(value.Message(), visit)
		}
		return true
	})
	visit(message)
}
