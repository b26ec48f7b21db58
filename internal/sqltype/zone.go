package sqltype

import (
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype/datetime"
)

// LoadZone reads a value of the TimeZone setting: an IANA name in any case, hours east of UTC such as -7, or a
// POSIX offset such as UTC+7, which counts west. The zone's String is what SHOW prints, and loads the same zone.
func LoadZone(name string) (*time.Location, error) {
	zone, ok := datetime.LoadZone(name)
	if !ok {
		return nil, sqlerr.New(pgerrcode.InvalidParameterValue, `invalid value for parameter "TimeZone": "%s"`, name).
			WithHint("Use a name such as 'Europe/Madrid' or 'UTC', or a number of hours east of UTC.")
	}
	return zone, nil
}
