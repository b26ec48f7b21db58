package planner

import (
	"context"
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/planner/internal/binder"
	"github.com/headgatedb/headgate/policy"
)

// writeStatement is INSERT, UPDATE, DELETE or MERGE in the parse tree.
type writeStatement interface {
	proto.Message
	GetRelation() *pg.RangeVar
}

func (r *resolver) insert(ctx context.Context, insert *ast.Insert) (build, error) {
	stmt := insert.Stmt
	privileges := []policy.Privilege{policy.Insert}
	if stmt.OnConflictClause.GetAction() == pg.OnConflictAction_ONCONFLICT_UPDATE {
		privileges = append(privileges, policy.Update)
	}
	if stmt.OnConflictClause.GetInfer() != nil || namesColumns(stmt.ReturningList...) {
		privileges = append(privileges, policy.Select)
	}
	planned, err := r.write(ctx, stmt, privileges, func(b *binder.Binder) (*plan.Write, error) { return b.Insert(stmt) })
	if err != nil {
		return nil, err
	}
	// Rows for a table without a key owe nothing to those already there, so they need not queue.
	metadata, err := r.Txn.Metadata(ctx, r.tables[stmt.Relation].ID)
	if err == nil && len(lake.ShapeOf(metadata).Key) == 0 && !slices.Contains(r.Sources, r.Target) {
		r.Rewrites = nil
	}
	return planned, err
}

func (r *resolver) update(ctx context.Context, update *ast.Update) (build, error) {
	return r.write(ctx, update.Stmt, withSelect(policy.Update, update.Stmt), func(b *binder.Binder) (*plan.Write, error) { return b.Update(update.Stmt) })
}

func (r *resolver) delete(ctx context.Context, deletion *ast.Delete) (build, error) {
	return r.write(ctx, deletion.Stmt, withSelect(policy.Delete, deletion.Stmt), func(b *binder.Binder) (*plan.Write, error) { return b.Delete(deletion.Stmt) })
}

// withSelect adds SELECT for a statement that names any column. Whose column it is cannot be known
// before the sources are described, which must wait for the decision.
func withSelect(privilege policy.Privilege, stmt writeStatement) []policy.Privilege {
	if ast.ReferencesIn(stmt).Columns {
		return []policy.Privilege{privilege, policy.Select}
	}
	return []policy.Privilege{privilege}
}

func namesColumns(nodes ...*pg.Node) bool { return ast.ReferencesIn(&pg.List{Items: nodes}).Columns }

var mergePrivileges = map[pg.CmdType]policy.Privilege{
	pg.CmdType_CMD_INSERT: policy.Insert, pg.CmdType_CMD_UPDATE: policy.Update, pg.CmdType_CMD_DELETE: policy.Delete,
	pg.CmdType_CMD_NOTHING: policy.Select,
}

func (r *resolver) merge(ctx context.Context, merge *ast.Merge) (build, error) {
	var privileges []policy.Privilege
	for _, clause := range merge.Stmt.MergeWhenClauses {
		privileges = append(privileges, mergePrivileges[clause.GetMergeWhenClause().CommandType])
	}
	return r.write(ctx, merge.Stmt, append(privileges, policy.Select), func(b *binder.Binder) (*plan.Write, error) { return b.Merge(merge.Stmt, merge.Star) })
}

func (r *resolver) write(ctx context.Context, stmt writeStatement, privileges []policy.Privilege, bind func(*binder.Binder) (*plan.Write, error)) (build, error) {
	target, err := r.writtenTable(ctx, nameOf(stmt.GetRelation()), privileges...)
	if err != nil {
		return nil, err
	}
	r.tables[stmt.GetRelation()], r.Target = target, target.Name.String()
	return func(ctx context.Context, p *planning) (command.Command, error) {
		if err := p.describeTables(ctx); err != nil {
			return nil, err
		}
		write, err := bind(p.binder)
		if err != nil {
			return nil, err
		}
		p.warnOfFilteredSource(write)
		optimise := p.optimiser().Load
		if len(write.Returning) > 0 {
			p.returns(write.Returning)
			optimise = p.optimiser().Query
		}
		hidden := write.Scan != nil && !p.Allows(ctx, policy.Select, policy.Target{ID: target.ID})
		return &command.Write{Write: write, Reads: optimise(write.Rows), HidesRows: hidden}, nil
	}, r.reads(ctx, ast.ReferencesIn(stmt))
}

// writtenTable resolves a lake table that the statement rewrites.
func (r *resolver) writtenTable(ctx context.Context, name ast.Name, privileges ...policy.Privilege) (*plan.Table, error) {
	found, err := r.table(ctx, name)
	if err == nil {
		err = found.writable(name)
	}
	if err != nil {
		return nil, err
	}
	r.actsOn(found.target(), privileges...)
	r.Rewrites = appendNew(r.Rewrites, found.record.ID)
	return r.planTable(found), nil
}

// warnOfFilteredSource catches an incremental MERGE that would delete every row that did not change.
func (p *planning) warnOfFilteredSource(write *plan.Write) {
	if write.DeletesUnmatched == nil || !isFiltered(write.DeletesUnmatched, map[*plan.CTE]bool{}) {
		return
	}
	p.result.Notices = append(p.result.Notices,
		sqlerr.Warningf(pgerrcode.Warning, "the source is filtered, so NOT MATCHED BY SOURCE deletes every row of %s outside the filter", write.Target.Name).
			WithHint("Repeat the filter in WHEN NOT MATCHED BY SOURCE AND ..., or leave that clause out of an incremental load."))
}

func isFiltered(source plan.Relation, seen map[*plan.CTE]bool) bool {
	filtered := false
	plan.Walk(source, func(relation plan.Relation) {
		switch r := relation.(type) {
		case *plan.Select:
			filtered = filtered || r.Where != nil || r.Having != nil || r.Limit != nil
		case *plan.CTERef:
			if !seen[r.CTE] && !r.CTE.Recursive {
				seen[r.CTE] = true
				filtered = filtered || isFiltered(r.CTE.Query, seen)
			}
		}
	})
	return filtered
}
