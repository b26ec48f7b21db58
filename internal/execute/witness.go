package execute

import (
	"errors"
	"slices"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const (
	// witnessSample is how many updated rows must all differ in a column.
	witnessSample = 1024
	// witnessRatio is how much larger than all else a table must be for a second start to pay.
	witnessRatio = 8
)

// errStartOver says that the comparisons have changed, so the write's query must run again.
var errStartOver = errors.New("start the write's query again")

// witnessSearch saves an upsert from reading a large table's every column just to learn which
// updates change nothing. If the first updates all differ in one column, the witness, the query starts
// over and compares only that. A row that then looks unchanged may differ elsewhere, so the query
// starts over once more with all comparisons. The result is the same either way.
type witnessSearch struct {
	comparisons []plan.Comparison
	// candidates are the indexes of the comparisons that have failed in every update so far.
	candidates []int
	sampled    int
	found      bool
}

func newWitnessSearch(write *plan.Write, query engine.Query) *witnessSearch {
	search := &witnessSearch{comparisons: write.Comparisons}
	var table, others int64
	for relation, input := range query.Inputs {
		if relation == plan.Relation(write.Scan) {
			table += input.Rows
		} else {
			others += input.Rows
		}
	}
	if len(write.Comparisons) > 1 && len(write.Returning) == 0 && table > others*witnessRatio {
		for i := range write.Comparisons {
			search.candidates = append(search.candidates, i)
		}
	}
	return search
}

// watch sees each batch of the write's query before it is used.
func (s *witnessSearch) watch(batch *sqltype.Batch) error {
	if len(s.candidates) == 0 {
		return nil
	}
	trailing := batch.Columns[len(batch.Columns)-len(s.comparisons)-2:]
	for row, code := range trailing[len(s.comparisons)].Int32s {
		switch action := plan.Action(code); {
		case s.found && action == plan.KeepRow:
			s.candidates = nil
			return s.compareOnly(func(int) bool { return true })
		case !s.found && (action == plan.KeepRow || action == plan.UpdateRow):
			s.sampled++
			s.candidates = slices.DeleteFunc(s.candidates, func(i int) bool { return trailing[i].Bools[row] })
		}
	}
	if s.found || s.sampled < witnessSample || len(s.candidates) == 0 {
		return nil
	}
	// Values of a fixed width are the cheapest to read.
	fixed := slices.IndexFunc(s.candidates, func(i int) bool { return s.comparisons[i].Type.Layout() < sqltype.LayoutBytes })
	witness := s.candidates[max(fixed, 0)]
	s.found = true
	return s.compareOnly(func(i int) bool { return i == witness })
}

func (s *witnessSearch) compareOnly(wanted func(index int) bool) error {
	for i, comparison := range s.comparisons {
		comparison.Skipped.Value = !wanted(i)
	}
	return errStartOver
}
