package planner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func (r *resolver) explain(ctx context.Context, explain *ast.Explain) (build, error) {
	switch explain.Node.(type) {
	case *ast.Query, *ast.Insert, *ast.Update, *ast.Delete, *ast.Merge, *ast.CreateTable:
	default:
		return nil, sqlerr.Unsupported("EXPLAIN of %s", ast.Operation(explain.Node)).
			WithHint("EXPLAIN takes SELECT, INSERT, UPDATE, DELETE, MERGE and CREATE TABLE.")
	}
	if explain.Analyze {
		r.Operation = ast.Operation(explain.Node)
	}
	inner, err := r.statement(ctx, explain.Node)
	if !explain.Analyze {
		r.Rewrites = nil
	}
	return func(ctx context.Context, p *planning) (command.Command, error) {
		explained, err := inner(ctx, p)
		if err != nil {
			return nil, err
		}
		p.returnsText("QUERY PLAN")
		e := &explainer{planning: p}
		e.line(0, "%s", strings.TrimSpace(ast.Operation(explain.Node)+" "+r.Target))
		e.command(explained)
		e.privileges()
		if !explain.Analyze {
			explained = nil
		}
		return &command.Explain{Lines: e.lines, Analyze: explained}, nil
	}, err
}

type explainer struct {
	*planning
	lines []string
}

func (e *explainer) line(depth int, format string, args ...any) {
	e.lines = append(e.lines, strings.Repeat("  ", depth)+fmt.Sprintf(format, args...))
}

func (e *explainer) command(explained command.Command) {
	switch c := explained.(type) {
	case *command.Query:
		e.path(c.Reads)
	case *command.Write:
		e.coordinates(1, c.Target)
		e.path(c.Reads)
		e.types(c.Target, c.Reads, true)
	case *command.CreateTable:
		e.coordinates(1, c.Table)
		if c.Reads != nil {
			e.path(c.Reads)
		}
		e.types(c.Table, c.Reads, false)
	}
}

func (e *explainer) coordinates(depth int, table *plan.Table) {
	if record, exists := e.Txn.Get(table.ID); exists {
		e.line(depth, "Coordinates: %s.%s", record.Table.Namespace, record.Table.Name)
	} else {
		e.line(depth, "Coordinates: assigned when the table is created")
	}
}

func (e *explainer) path(reads *plan.Reads) {
	if reads.Direct != nil {
		e.line(1, "Path: direct load")
	} else {
		e.line(1, "Path: embedded engine")
	}
	e.scans(1, reads)
}

func (e *explainer) scans(depth int, reads *plan.Reads) {
	for _, prelude := range reads.Preludes {
		e.line(depth, "First compute a constant for a source's filter")
		e.scans(depth+1, prelude.Query)
	}
	for _, scan := range plan.Scans(reads.Root) {
		e.line(depth, "Read %s", scan.Table.Name)
		if source := e.opened[scan.Table]; source != nil {
			e.line(depth+1, "Connection: %s", e.Txn.FullName(scan.Table.ConnectionID))
			e.line(depth+1, "Pushed down: %s", strings.ReplaceAll(source.Explain(scan), "\n", " "))
			if pending := reads.Pending[scan]; len(pending) > 0 {
				e.line(depth+1, "Pushed down once its constant is known: the filter on %s", columnList(columnsIn(plan.AllOf(pending))))
			}
			continue
		}
		if scan.Table.Kind == plan.LakeTable {
			e.coordinates(depth+1, scan.Table)
		}
		e.line(depth+1, "Columns: %s", columnList(scan.ReadColumns()))
	}
}

func (e *explainer) types(table *plan.Table, reads *plan.Reads, settled bool) {
	e.line(1, "Types")
	for i, column := range table.Columns {
		from := column.Type.String()
		if reads != nil {
			if origins := reads.Root.Columns()[i].Origins; len(origins) == 1 {
				if origin := origins[0].Table.Columns[origins[0].Index]; origin.SourceType != "" && origin.Type.Equal(column.Type) {
					from = origin.SourceType
				}
			}
		}
		e.line(2, "%s: %s -> %s", sqltype.QuoteIdent(column.Name), from, storedAs(settled, column.Type))
	}
}

func (e *explainer) privileges() {
	if len(e.Accesses) > 0 {
		e.line(1, "Privileges")
	}
	var needs []string
	for _, access := range e.Accesses {
		kind, name := e.Txn.Describe(access.Need.On)
		needs = appendNew(needs, fmt.Sprintf("%s ON %s %s", access.Need.Privilege, strings.ToUpper(string(kind)), name))
	}
	for _, need := range needs {
		e.line(2, "%s", need)
	}
}

func columnsIn(expr plan.Expr) (columns []*plan.Column) {
	plan.WalkExpr(expr, func(node plan.Expr) bool {
		if column, ok := node.(*plan.Column); ok && !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
		return true
	})
	return columns
}

func columnList(columns []*plan.Column) string {
	if len(columns) == 0 {
		return "none"
	}
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = sqltype.QuoteIdent(column.Name)
	}
	return strings.Join(names, ", ")
}
