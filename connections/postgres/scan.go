package postgres

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// job is one scan in progress.
type job struct {
	source   *source
	request  connections.ScanRequest
	relation *relation
	query    *query
	columns  []*fill.Column
}

// Scan implements connections.Source.
func (s *source) Scan(ctx context.Context, request connections.ScanRequest) error {
	j, err := s.newJob(ctx, request)
	if err == nil {
		err = j.run(ctx)
	}
	if err != nil {
		// The transaction is aborted or the COPY abandoned, so the lead is of no further use.
		s.Close()
		return err
	}
	for _, column := range j.columns {
		column.Report(request)
	}
	return nil
}

func (s *source) newJob(ctx context.Context, request connections.ScanRequest) (*job, error) {
	r, err := s.pin(ctx, request.Scan.Table)
	if err != nil {
		return nil, err
	}
	j := &job{source: s, request: request, relation: r}
	for _, read := range request.Scan.Reads {
		j.columns = append(j.columns, fill.NewColumn(s.config, request.Scan, read.Expr))
	}
	j.query, err = s.buildQuery(request.Scan, r)
	return j, err
}

// pin enters the snapshot and describes a table again there, since binary values mean nothing under another type.
func (s *source) pin(ctx context.Context, table *plan.Table) (*relation, error) {
	describe := func() (*relation, error) {
		if table.Kind == plan.RemoteQuery {
			return s.describeQuery(ctx, table.Query)
		}
		return s.describeTable(ctx, table.Name)
	}
	if s.lead == nil || s.relations[keyOf(table)] == nil {
		if _, err := describe(); err != nil {
			return nil, err
		}
	}
	if err := s.enterSnapshot(ctx); err != nil {
		return nil, err
	}
	r, err := describe()
	if err != nil {
		return nil, err
	}
	if table.Kind != plan.RemoteQuery {
		// LOCK TABLE takes no view, and no table of which the user may read only some columns.
		if err := s.lead.exec(ctx, "SELECT FROM "+r.from+" LIMIT 0"); err != nil {
			return nil, err
		}
	}
	return r, fill.CheckUnchanged(table, r.shape)
}

func (j *job) run(ctx context.Context) error {
	lead := j.source.lead
	if err := lead.exec(ctx, j.setZone()); err != nil {
		return err
	}
	if j.request.Scan.Table.Kind != plan.RemoteQuery {
		pieces, err := j.plan(ctx)
		if err != nil {
			return err
		}
		return j.readAll(ctx, pieces)
	}
	if err := lead.exec(ctx, enterRemoteQuery); err != nil {
		return err
	}
	if err := j.readAll(ctx, []piece{{from: j.relation.from}}); err != nil {
		return err
	}
	return lead.exec(ctx, leaveRemoteQuery)
}

func (j *job) setZone() string { return "SET LOCAL TimeZone = " + sqltype.QuoteLiteral(j.query.zone) }

// planNode is a node of EXPLAIN's output.
type planNode struct {
	Type     string     `json:"Node Type"`
	Rows     float64    `json:"Plan Rows"`
	Children []planNode `json:"Plans"`
}

func (n planNode) readsWholeTable() bool {
	return n.Type == "Seq Scan" || slices.ContainsFunc(n.Children, planNode.readsWholeTable)
}

// plan asks the server how it would run the scan, and splits it unless an index serves it.
func (j *job) plan(ctx context.Context) ([]piece, error) {
	lead, whole := j.source.lead, piece{from: j.relation.from}
	row, err := lead.queryRow(ctx, "EXPLAIN (FORMAT json) "+j.query.sql(whole))
	if err != nil {
		return nil, err
	}
	var plans []struct{ Plan planNode }
	if json.Unmarshal([]byte(row["QUERY PLAN"]), &plans) != nil || len(plans) != 1 {
		return nil, errMalformed
	}
	if j.request.Estimate != nil {
		j.request.Estimate(int64(plans[0].Plan.Rows))
	}
	if j.request.Parallelism < 2 || j.query.limit != nil || !j.relation.hasCTID ||
		lead.majorVersion() < tidRangeVersion || !plans[0].Plan.readsWholeTable() {
		return []piece{whole}, nil
	}
	return j.split(ctx, j.request.Parallelism)
}
