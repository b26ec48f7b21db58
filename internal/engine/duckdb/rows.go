package duckdb

import (
	"context"
	"io"
	"strings"
	"sync"
	"time"

	capi "github.com/duckdb/duckdb-go-bindings"
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const interruptInterval = time.Millisecond

// anyOrderSettings hand rows over as they are found: the engine fills its buffer before it yields the first.
const anyOrderSettings = `SET SESSION preserve_insertion_order = false; SET SESSION streaming_buffer_size = '256KB'`

var errRowsClosed = sqlerr.New(pgerrcode.QueryCanceled, "the query was closed before its last row")

// rows is a running query.
type rows struct {
	engine *Engine
	id     uint64
	// The cause of ctx says why the query ended: it is io.EOF after the last row.
	ctx    context.Context
	cancel context.CancelCauseFunc
	batch  *sqltype.Batch

	// busy is held around each use of the handles. Only stop frees them, after it has ended ctx.
	busy       sync.Mutex
	stopOnce   sync.Once
	connection capi.Connection
	statement  capi.PreparedStatement
	result     *capi.Result
}

// run streams the result of one SELECT, which a printer must have written: users' text never comes here.
// Each column must have the engine's type for the one asked; with no types, only rows are counted.
// When ctx ends, so does the query, with the context's cause as its error.
func (e *Engine) run(ctx context.Context, sql string, types []sqltype.Type, anyOrder bool) (engine.Rows, error) {
	r := &rows{engine: e, batch: sqltype.NewBatch(types)}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	if err := e.admit(r); err != nil {
		r.cancel(err)
		return nil, err
	}
	context.AfterFunc(r.ctx, r.Close)
	if err := r.use(func() error { return r.start(sql, types, anyOrder) }); err != nil {
		return nil, err
	}
	return r, nil
}

// use runs a step on the handles. A step that fails ends the query.
func (r *rows) use(step func() error) error {
	err := func() error {
		r.busy.Lock()
		defer r.busy.Unlock()
		if r.ctx.Err() != nil {
			return r.ctx.Err()
		}
		return step()
	}()
	if err == nil {
		return nil
	}
	r.stop(err)
	return context.Cause(r.ctx)
}

func (r *rows) start(sql string, types []sqltype.Type, anyOrder bool) error {
	if strings.IndexByte(sql, 0) >= 0 {
		return sqltype.CheckEncoding("\x00")
	}
	if anyOrder {
		if err := execute(r.connection, anyOrderSettings); err != nil {
			return err
		}
	}
	if capi.Prepare(r.connection, sql, &r.statement) == capi.StateError {
		return translate(capi.PrepareError(r.statement))
	}
	if capi.PreparedStatementType(r.statement) != capi.StatementTypeSelect {
		return sqlerr.New(pgerrcode.InternalError, "the query engine runs only SELECT")
	}
	if r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	r.result = new(capi.Result)
	if capi.ExecutePreparedStreaming(r.statement, r.result) == capi.StateError {
		return translate(capi.ResultError(r.result))
	}
	return checkColumns(r.result, types)
}

func (r *rows) Next() (*sqltype.Batch, error) {
	for r.batch.Reset(); r.batch.Rows == 0; {
		if err := r.use(r.fetch); err != nil {
			return nil, err
		}
	}
	return r.batch, nil
}

func (r *rows) fetch() error {
	chunk := capi.FetchChunk(*r.result)
	if chunk.Ptr == nil {
		// A failure also ends the chunks.
		if message := capi.ResultError(r.result); message != "" {
			return translate(message)
		}
		return io.EOF
	}
	defer capi.DestroyDataChunk(&chunk)
	return readChunk(chunk, r.batch)
}

// Close may also be called from another goroutine, during Next.
func (r *rows) Close() { r.stop(errRowsClosed) }

// stop ends the query for a reason, unless it has one already, and returns once its memory is free.
func (r *rows) stop(cause error) {
	r.cancel(cause)
	r.stopOnce.Do(func() {
		// DuckDB forgets an interrupt whenever it starts on a statement, so one is not enough.
		for capi.Interrupt(r.connection); !r.busy.TryLock(); capi.Interrupt(r.connection) {
			time.Sleep(interruptInterval)
		}
		defer r.busy.Unlock()
		if r.result != nil {
			capi.DestroyResult(r.result)
		}
		capi.DestroyPrepare(&r.statement)
		capi.Disconnect(&r.connection)
		r.engine.forget(r)
	})
}
