package binder_test

import (
	"slices"
	"testing"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/planner/internal/binder"
)

func TestComparisonsWithConstantsLeaveColumnsBare(t *testing.T) {
	g, _ := newPair(t)
	root, _, err := g.bind(`select from people p, sales s where qty < 5 and 7 = s.id and price >= 1.5 and name = 'x' and person = 2.0
		and born between '2000-01-01' and timestamp '2001-01-01' and qty in (1, 2) and s.id = any('{1,2}') and weight > 1`, binder.Env{})
	if err != nil {
		t.Fatal(err)
	}
	for i, condition := range plan.Conjuncts(root.(*plan.Select).Where) {
		args := condition.(*plan.Call).Args
		for _, arg := range args {
			_, isColumn := arg.(*plan.Column)
			_, isConstant := arg.(*plan.Const)
			if (!isColumn && !isConstant) || arg.Type().Kind != args[0].Type().Kind {
				t.Errorf("condition %d has a %T of type %s", i+1, arg, arg.Type())
			}
		}
	}
}

func TestOutputsKnowTheirOrigins(t *testing.T) {
	g, _ := newPair(t)
	for sql, want := range map[string][]string{
		"select 1 from people": nil,
		"select upper(x) from (select name || team x from people) t":                                        {"people.name", "people.team"},
		"select id from people full join sales using (id)":                                                  {"people.id", "sales.id"},
		"with c as (select qty from sales) table c union select 1":                                          {"sales.qty"},
		"select (select max(price) from sales) + id from people":                                            {"people.id", "sales.price"},
		"select tag from people, unnest(tags) tag":                                                          {"people.tags"},
		"select case lower(name || 'x' || 'y') when 'a' then 1 end from people":                             {"people.name"},
		"with recursive r(a, b) as (select 0, id from people union all select b, a from r) select a from r": {"people.id"},
	} {
		root, _, err := g.bind(sql, binder.Env{})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, origin := range root.Columns()[0].Origins {
			got = append(got, origin.Table.Name.Table+"."+origin.Table.Columns[origin.Index].Name)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", sql, got, want)
		}
	}
}
