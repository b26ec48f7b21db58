package fill

import (
	"slices"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

// CheckUnchanged fails if a table's columns are no longer those that its statement was planned with.
func CheckUnchanged(planned *plan.Table, now plan.Shape) error {
	if slices.EqualFunc(planned.Columns, now.Columns, func(a, b plan.TableColumn) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }) {
		return nil
	}
	return sqlerr.New(pgerrcode.SerializationFailure, "the columns of %s changed while the statement was starting", planned.Name).
		WithHint("Run the statement again.")
}
