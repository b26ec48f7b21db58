package postgres

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// query is a scan in the server's SQL.
type query struct {
	// outputs holds the reads, then whatever else is needed to name a row.
	outputs  []string
	rowNames []rowName
	filter   string
	limit    *int64
	// zone is the time zone that it runs in.
	zone string
}

// rowName is an output that helps to name a refused row.
type rowName struct {
	name   string
	output int
	typ    sqltype.Type
}

// Explain implements connections.Source.
func (s *source) Explain(scan *plan.Scan) string {
	r := s.relations[keyOf(scan.Table)]
	if r == nil {
		return ""
	}
	q, err := s.buildQuery(scan, r)
	if err != nil {
		return ""
	}
	return q.sql(piece{from: r.from})
}

func (s *source) buildQuery(scan *plan.Scan, r *relation) (*query, error) {
	p := &printer{source: s, scan: scan, relation: r}
	q := &query{limit: scan.Limit, zone: "UTC"}
	for _, read := range scan.Reads {
		q.outputs = append(q.outputs, p.output(read.Expr))
	}
	if scan.Filter != nil {
		q.filter = p.print(scan.Filter)
	}
	if p.refused {
		return nil, sqlerr.New(pgerrcode.InternalError, "a scan of %s holds an expression that the source does not evaluate", scan.Table.Name)
	}
	if p.zoned {
		q.zone = zoneSetting(s.config.Zone)
	}
	if slices.ContainsFunc(scan.Reads, func(read plan.Projection) bool {
		// A plain numeric may be wanted as a decimal.
		return s.mayMisfit(read.Expr.Type()) || read.Expr.Type().Kind == sqltype.Numeric
	}) {
		s.nameRows(q, r)
	}
	return q, nil
}

// output prints a read. A field is sent as it is stored, so that its decoder counts what it replaces.
func (p *printer) output(read plan.Expr) string {
	if i := fill.FieldIndex(p.scan, read); i >= 0 {
		return p.source.fieldOutput(p.relation.columns[i])
	}
	if i := fill.FieldCastToText(p.scan, read); i >= 0 {
		return p.source.unconverted(p.fieldText(i), read.Type())
	}
	return p.source.unconverted(p.print(read), read.Type())
}

func (s *source) fieldOutput(c column) string { return s.unconverted(c.typ.wire(c.sql), c.typ.gateway) }

// unconverted sends unchecked text as bytes, because the server's own complaint would name no row.
func (s *source) unconverted(value string, t sqltype.Type) string {
	if !s.hasUncheckedText(t) {
		return value
	}
	return "pg_catalog.convert_to(" + outputOf(value) + ", 'SQL_ASCII')"
}

func (s *source) nameRows(q *query, r *relation) {
	add := func(name, output string, t sqltype.Type) {
		if !slices.Contains(q.outputs, output) {
			q.outputs = append(q.outputs, output)
		}
		q.rowNames = append(q.rowNames, rowName{name: name, output: slices.Index(q.outputs, output), typ: t})
	}
	for _, i := range r.key {
		add(sqltype.QuoteIdent(r.shape.Columns[i].Name), s.fieldOutput(r.columns[i]), r.columns[i].typ.gateway)
	}
	if r.key != nil || !r.hasCTID {
		return
	}
	if r.hasChildren {
		add("tableoid", "tableoid", sqltype.Of(sqltype.OID))
	}
	add(ctid, ctid, sqltype.Of(sqltype.Bytea))
}

// ctid is a system column, so no table has another of that name.
const ctid = "ctid"

func (q *query) sql(part piece) string {
	sql := "SELECT " + strings.Join(q.outputs, ", ") + " FROM " + part.from
	conditions := slices.Clone(part.conditions)
	if q.filter != "" {
		conditions = append(conditions, q.filter)
	}
	if len(conditions) > 0 {
		sql += " WHERE " + strings.Join(conditions, " AND ")
	}
	if q.limit != nil {
		sql += fmt.Sprintf(" LIMIT %d", *q.limit)
	}
	return sql
}

// zoneSetting returns a value for TimeZone: a name, or for a fixed offset the POSIX form, which counts westwards.
func zoneSetting(zone *time.Location) string {
	now := time.Now().In(zone)
	if start, end := now.ZoneBounds(); !start.IsZero() || !end.IsZero() {
		return zone.String()
	}
	_, east := now.Zone()
	sign := "-"
	if east < 0 {
		sign, east = "+", -east
	}
	return fmt.Sprintf("<fixed>%s%02d:%02d:%02d", sign, east/3600, east/60%60, east%60)
}
