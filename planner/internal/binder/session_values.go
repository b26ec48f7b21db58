package binder

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

var clockKeywords = map[string]sqltype.Kind{
	"current_date":      sqltype.Date,
	"current_timestamp": sqltype.TimestampTZ,
	"localtimestamp":    sqltype.Timestamp,
	"localtime":         sqltype.Time,
}

// keywordFunction folds a function that is written with no brackets.
func (b *Binder) keywordFunction(function *pg.SQLValueFunction) (plan.Expr, error) {
	name := keywordName(function)
	if name == "current_time" {
		return nil, sqlerr.Unsupported("current_time").WithHint("Use localtime or current_timestamp.")
	}
	kind, isClock := clockKeywords[name]
	if !isClock {
		return constant(sqltype.Name, b.setting(name)), nil
	}
	t := sqltype.Of(kind)
	if function.Typmod >= 0 {
		t.Fraction = new(min(int(function.Typmod), 6))
	}
	return b.convert(constant(sqltype.TimestampTZ, b.env.Now.UnixMicro()), t, false)
}

func (b *Binder) setting(name string) sqltype.Value {
	switch name {
	case "version":
		return b.env.Version
	case "current_catalog", "current_database":
		return b.env.Catalog
	case "current_schema":
		if b.env.Schema == "" {
			return nil
		}
		return b.env.Schema
	}
	return b.env.User
}

func sessionValue(b *Binder, call *plan.Call) (plan.Expr, error) {
	return &plan.Const{Value: b.setting(call.Func), Of: call.Returns}, nil
}

func now(b *Binder, _ *plan.Call) (plan.Expr, error) {
	return constant(sqltype.TimestampTZ, b.env.Now.UnixMicro()), nil
}

func typeOf(_ *Binder, call *plan.Call) (plan.Expr, error) {
	return constant(sqltype.Text, typeLabel(call.Args[0].Type())), nil
}
