package binder

import (
	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// The engine plans in memory that its limit does not cover, and is slow to notice a cancel meanwhile.
const (
	maxOperations = 30_000
	maxRelations  = 5000
)

// countOperation counts a part of an expression. Constants and VALUES are data, which may be long.
func (b *Binder) countOperation(node *pg.Node, p place) error {
	if p.clause == "VALUES" || node.GetAConst() != nil || node.GetParamRef() != nil || node.GetTypeCast() != nil {
		return nil
	}
	if b.operations++; b.operations > maxOperations {
		return sqlerr.New(pgerrcode.StatementTooComplex, "statement has more than %d operations and column references", maxOperations).
			WithHint("Replace a long chain of OR or WHEN with an IN list, or with a join to VALUES.")
	}
	return nil
}

// countRelation counts an item of FROM.
func (b *Binder) countRelation() error {
	if b.relations++; b.relations > maxRelations {
		return sqlerr.New(pgerrcode.StatementTooComplex, "statement has more than %d items in FROM", maxRelations).
			WithHint("Split it into several statements.")
	}
	return nil
}
