package fill

import (
	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

// FailedCheck turns an error into a row of VALIDATE CONNECTION.
func FailedCheck(name string, err error) connections.Check {
	failure := sqlerr.From(err)
	check := connections.Check{Name: name, Detail: failure.Message, Remedy: failure.Hint}
	if failure.Detail != "" {
		check.Detail += ": " + failure.Detail
	}
	return check
}
