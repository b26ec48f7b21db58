package sqlite

import (
	"errors"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/mattn/go-sqlite3"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

var codes = map[sqlite3.ErrNo]string{
	sqlite3.ErrBusy:      pgerrcode.LockNotAvailable,
	sqlite3.ErrLocked:    pgerrcode.LockNotAvailable,
	sqlite3.ErrCorrupt:   pgerrcode.DataCorrupted,
	sqlite3.ErrIoErr:     pgerrcode.IOError,
	sqlite3.ErrFull:      pgerrcode.DiskFull,
	sqlite3.ErrNomem:     pgerrcode.OutOfMemory,
	sqlite3.ErrTooBig:    pgerrcode.ProgramLimitExceeded,
	sqlite3.ErrInterrupt: pgerrcode.QueryCanceled,
	sqlite3.ErrReadonly:  pgerrcode.ReadOnlySQLTransaction,
	sqlite3.ErrAuth:      pgerrcode.InsufficientPrivilege,
}

// codesByText tells apart the errors to which SQLite gives its one generic code.
var codesByText = []struct{ text, code string }{
	{"no such table", pgerrcode.UndefinedTable},
	{"no such column", pgerrcode.UndefinedColumn},
	{"no such function", pgerrcode.UndefinedFunction},
	{"not authorized", pgerrcode.InsufficientPrivilege},
	{"syntax error", pgerrcode.SyntaxError},
	{"incomplete input", pgerrcode.SyntaxError},
	{"unrecognized token", pgerrcode.SyntaxError},
}

// word gives one of the driver's errors a SQLSTATE and a hint.
func (s *source) word(err error) error {
	reported, ok := errors.AsType[sqlite3.Error](err)
	if !ok {
		return sqlerr.From(err)
	}
	message := strings.ToValidUTF8(reported.Error(), "?")
	if reported.Code == sqlite3.ErrCantOpen || reported.Code == sqlite3.ErrNotADB || reported.Code == sqlite3.ErrPerm {
		return s.cannotOpen(message)
	}
	return sqlerr.New(codeOf(reported), "%s", message).WithHint(`SQLite reported this for connection "%s".`, s.config.Name)
}

func codeOf(reported sqlite3.Error) string {
	if code, known := codes[reported.Code]; known {
		return code
	}
	for _, candidate := range codesByText {
		if strings.Contains(reported.Error(), candidate.text) {
			return candidate.code
		}
	}
	return pgerrcode.FDWError
}

func (s *source) cannotOpen(detail string) error {
	return sqlerr.New(pgerrcode.SQLClientUnableToEstablishSQLConnection, `could not open "%s" for connection "%s"`, s.config.Options["path"], s.config.Name).
		WithDetail("%s", detail).
		WithHint("Check the file and its permissions, or ALTER CONNECTION %s OPTIONS (path '...').", sqltype.QuoteIdent(s.config.Name))
}
