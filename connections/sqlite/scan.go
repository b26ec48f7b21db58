package sqlite

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// query is a scan in SQLite's SQL.
type query struct {
	sql string
	// outputs holds the reads, then whatever else is needed to check and to name a row.
	outputs []string
	// checked lists the fields of conditions, whose values must fit although they are not delivered.
	checked  []output
	rowNames []output
}

type output struct {
	name string
	// field is the table's column, and index the place in the result.
	field, index int
}

// add returns the place of a column in the result. The unary plus changes no value, but hides the
// declared type, by which the driver would turn values into times and booleans of its own.
func (q *query) add(column string) int {
	if !slices.Contains(q.outputs, "+"+column) {
		q.outputs = append(q.outputs, "+"+column)
	}
	return slices.Index(q.outputs, "+"+column)
}

func (s *source) buildQuery(scan *plan.Scan, r *relation) (*query, error) {
	p, q := &printer{source: s, scan: scan, relation: r}, &query{}
	unsure := p.unsureFields(scan.Filter)
	for _, read := range scan.Reads {
		if i := max(fill.FieldIndex(scan, read.Expr), fill.FieldCastToText(scan, read.Expr)); i >= 0 {
			q.outputs = append(q.outputs, "+"+r.columns[i])
			continue
		}
		q.outputs = append(q.outputs, p.condition(read.Expr))
		unsure = append(unsure, p.unsureFields(read.Expr)...)
	}
	for _, i := range unsure {
		q.checked = append(q.checked, output{field: i, index: q.add(r.columns[i])})
	}
	for _, i := range r.key {
		q.rowNames = append(q.rowNames, output{name: sqltype.QuoteIdent(r.shape.Columns[i].Name), index: q.add(r.columns[i])})
	}
	if r.rowid != "" {
		q.rowNames = append(q.rowNames, output{name: r.rowid, index: q.add("t." + r.rowid)})
	}
	q.sql = r.with + "SELECT " + cmp.Or(strings.Join(q.outputs, ", "), "NULL") + " FROM " + r.from + " AS t"
	if scan.Filter != nil {
		q.sql += " WHERE " + p.filter(scan.Filter)
	}
	if scan.Limit != nil {
		q.sql += fmt.Sprintf(" LIMIT %d", *scan.Limit)
	}
	if p.refused {
		return nil, sqlerr.New(pgerrcode.InternalError, "a scan of %s holds an expression that the source does not evaluate", scan.Table.Name)
	}
	return q, nil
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
	return q.sql
}

// Scan implements connections.Source.
func (s *source) Scan(ctx context.Context, request connections.ScanRequest) error {
	r, err := s.describeAgain(ctx, request.Scan.Table)
	if err != nil {
		return err
	}
	q, err := s.buildQuery(request.Scan, r)
	if err != nil {
		return err
	}
	writer, err := fill.NewWriter(request)
	if err != nil {
		return err
	}
	reader := s.newReader(request.Scan, q, writer)
	if err := s.eachRow(ctx, q.sql, reader.appendRow); err != nil {
		return err
	}
	for _, c := range reader.converters {
		c.column.Report(request)
	}
	return writer.Close()
}

func (s *source) describeAgain(ctx context.Context, table *plan.Table) (*relation, error) {
	var shape plan.Shape
	var err error
	if table.Kind == plan.RemoteQuery {
		shape, err = s.DescribeQuery(ctx, table.Query)
	} else {
		shape, err = s.Describe(ctx, table.Name)
	}
	if err != nil {
		return nil, err
	}
	return s.relations[keyOf(table)], fill.CheckUnchanged(table, shape)
}

// reader turns a query's rows into batches.
type reader struct {
	query      *query
	writer     *fill.Writer
	converters []*converter
	rows       int64
}

func (s *source) newReader(scan *plan.Scan, q *query, writer *fill.Writer) *reader {
	r := &reader{query: q, writer: writer}
	for i, read := range scan.Reads {
		c := &converter{index: i, column: fill.NewColumn(s.config, scan, read.Expr), vector: writer.Batch.Columns[i], zone: s.config.Zone}
		if field := fill.FieldCastToText(scan, read.Expr); field >= 0 {
			c.uncast = sqltype.NewVector(scan.Table.Columns[field].Type)
		}
		r.converters = append(r.converters, c)
	}
	for _, checked := range q.checked {
		field := scan.Fields[checked.field]
		r.converters = append(r.converters, &converter{
			index: checked.index, column: fill.NewColumn(s.config, scan, field), vector: sqltype.NewVector(field.Of), discard: true,
		})
	}
	return r
}

func (r *reader) appendRow(row []driver.Value) error {
	r.rows++
	size := 0
	for _, c := range r.converters {
		if err := c.append(row[c.index]); err != nil {
			return c.column.Refusal(err, r.nameRow(row), r.rows)
		}
		size += sizeOf(row[c.index])
	}
	return r.writer.EndRow(size)
}

func (r *reader) nameRow(row []driver.Value) []string {
	var terms []string
	for _, name := range r.query.rowNames {
		terms = append(terms, name.name+" = "+constant(row[name.index]))
	}
	return terms
}

func sizeOf(value driver.Value) int {
	const word = 8
	switch v := value.(type) {
	case string:
		return word + len(v)
	case []byte:
		return word + len(v)
	}
	return word
}
