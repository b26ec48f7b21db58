package execute

import (
	"context"
	"runtime"
	"sync"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/pgcatalog"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/secrets"
)

// sourceKey tells apart the uses of a connection that cannot share a session.
type sourceKey struct{ connectionID, catalogID string }

// Source returns the statement's use of the connection behind a table. It is the only place where
// a secret is opened, and is reached only through an authorised plan.
func (r *Run) Source(table *plan.Table) (connections.Source, error) {
	foreign, _ := r.Txn.Get(table.ID)
	key := sourceKey{connectionID: table.ConnectionID}
	if len(foreign.Foreign.Options) > 0 {
		key.catalogID = table.ID
	}
	if source := r.sources[key]; source != nil {
		return source, nil
	}
	connection, _ := r.Txn.Get(table.ConnectionID)
	credentials := map[string]secrets.Value{}
	for option, id := range connection.Connection.Secrets {
		secret, _ := r.Txn.Get(id)
		value, err := r.Keyring.Open(id, secret.Name, secret.Secret.Record, r.Kinds.Host(connection.Connection))
		if err != nil {
			return nil, err
		}
		credentials[option] = value
	}
	source, err := r.Kinds.Open(connections.Use{
		ID: connection.ID, Name: connection.Name, Definition: connection.Connection, CatalogOptions: foreign.Foreign.Options,
		Credentials: credentials, Zone: r.Zone, StatementID: r.By.StatementID,
	})
	if err != nil {
		return nil, err
	}
	if r.sources == nil {
		r.sources = map[sourceKey]connections.Source{}
	}
	r.sources[key] = source
	return source, nil
}

func (r *Run) closeSources() {
	for _, source := range r.sources {
		source.Close()
	}
	clear(r.sources)
}

// scanSource completes a request with what every scan has in common, and runs it.
func (r *Run) scanSource(ctx context.Context, request connections.ScanRequest) error {
	source, err := r.Source(request.Scan.Table)
	if err != nil {
		return err
	}
	var mu sync.Mutex
	request.Parallelism, request.Estimate = runtime.GOMAXPROCS(0), r.Progress.expect
	newSink := request.NewSink
	request.NewSink = func() (connections.Sink, error) {
		sink, err := newSink()
		return countingSink{sink, r.Progress}, err
	}
	request.Replaced = func(column string, count int64) {
		mu.Lock()
		defer mu.Unlock()
		r.replacedValues = true
		r.Notify(sqlerr.Warningf(pgerrcode.Warning, "on_unrepresentable replaced values of %s.%s: %d", request.Scan.Table.Name, sqltype.QuoteIdent(column), count))
	}
	return source.Scan(ctx, request)
}

func (r *Run) validate(ctx context.Context, validate *command.Validate, columns []sqltype.Field) (Result, error) {
	source, err := r.Source(validate.Table)
	if err != nil {
		return Result{}, err
	}
	var rows [][]sqltype.Value
	for _, check := range source.Validate(ctx) {
		rows = append(rows, []sqltype.Value{check.Name, check.OK, pgcatalog.TextOrNull(check.Detail), pgcatalog.TextOrNull(check.Remedy)})
	}
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	return ListRows(columns, rows)
}
