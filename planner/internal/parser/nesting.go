package parser

import (
	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// maxNesting bounds the depth of a parse tree. pg_query recurses in C without checking its stack,
// and an overflow there ends the process.
const maxNesting = 1000

// maxNamedQueries bounds the items of WITH, which nest by reading one another.
const maxNamedQueries = 5000

// level measures what stands between one pair of brackets, or between CASE and END.
// It is a list of items, which are siblings in the tree and so do not add up.
type level struct {
	isCase bool
	// chain counts joins and set operations, which nest across items.
	chain       int
	deepestItem int

	// These describe the current item.
	operators, deepestChild, openBetweens int
}

func (l *level) endItem() {
	l.deepestItem = max(l.deepestItem, l.operators+l.deepestChild)
	l.operators, l.deepestChild, l.openBetweens = 0, 0, 0
}

func (l *level) depth() int { return l.chain + max(l.deepestItem, l.operators+l.deepestChild) }

// nesting is the stack of open levels. It is never empty.
type nesting []level

func (n nesting) top() *level { return &n[len(n)-1] }

func (n nesting) close() nesting {
	if len(n) == 1 {
		return n
	}
	outer := n[:len(n)-1]
	outer.top().deepestChild = max(outer.top().deepestChild, n.top().depth()+1)
	return outer
}

// closeLabels closes levels opened by a CASE that turned out to be a column label.
func (n nesting) closeLabels() nesting {
	for n.top().isCase {
		n = n.close()
	}
	return n
}

// checkNesting refuses a statement whose tree could be deeper than maxNesting. It may overestimate.
func checkNesting(tokens []token) *sqlerr.Error {
	open, namedQueries := nesting{{}}, 0
	for i, t := range tokens {
		if t.word == "(" && i > 0 && (tokens[i-1].word == "as" || tokens[i-1].word == "materialized") {
			if namedQueries++; namedQueries > maxNamedQueries {
				return sqlerr.New(pgerrcode.StatementTooComplex, "statement has more than %d items in WITH", maxNamedQueries).At(t.start).
					WithHint("Split it into several statements.")
			}
		}
		if i > 0 && tokens[i-1].word == "." && t.isIdentifier() {
			continue // after a dot, a keyword is a name
		}
		open = open.step(t)
		if len(open)-1+open.top().depth() > maxNesting {
			return tooDeep().At(t.start)
		}
	}
	for len(open) > 1 {
		open = open.close()
	}
	if open.top().depth() > maxNesting {
		return tooDeep().At(tokens[0].start)
	}
	return nil
}

func (n nesting) step(t token) nesting {
	top := n.top()
	switch t.word {
	case "[":
		top.operators++
		return append(n, level{})
	case "(", "case":
		return append(n, level{isCase: t.word == "case"})
	case ")", "]":
		return n.closeLabels().close()
	case "end":
		if top.isCase {
			return n.close()
		}
	case ",":
		n = n.closeLabels()
		n.top().endItem()
	case "or", "when", "then", "else":
		top.endItem()
	case "and":
		if top.openBetweens > 0 {
			top.openBetweens--
		} else {
			top.endItem()
		}
	case "between":
		top.openBetweens++
		top.operators++
	case "join", "union", "intersect", "except":
		top.chain++
	case "not", "collate", "at", "is", "isnull", "notnull", "like", "ilike", "similar", "escape", "in", "operator", "overlaps":
		top.operators++
	default:
		if t.word != "" && !t.isIdentifier() && t.kind != pg.Token_ASCII_46 {
			top.operators++
		}
	}
	return n
}

func tooDeep() *sqlerr.Error {
	return sqlerr.New(pgerrcode.StatementTooComplex, "statement is nested more than %d levels deep", maxNesting).
		WithHint("Each bracket, operator, cast, JOIN and UNION in a chain adds a level. " +
			"Use a flat VALUES or IN list, or split the statement.")
}
