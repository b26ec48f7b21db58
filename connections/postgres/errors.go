package postgres

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

var errMalformed = sqlerr.New(pgerrcode.ProtocolViolation, "the source sent a malformed row")

// connectError words a failure to open a session.
func connectError(config *connections.Config, err error) error {
	if _, fromServer := errors.AsType[*pgconn.PgError](err); fromServer {
		return queryError(config, err)
	}
	name := sqltype.QuoteIdent(config.Name)
	hint := fmt.Sprintf("Check that the server is running and reachable, or change host, port or sslmode with ALTER CONNECTION %s OPTIONS (...).", name)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		hint = fmt.Sprintf("Check that host is a name in the server's certificate, and give its authority with ALTER CONNECTION %s OPTIONS (sslrootcert secret('name')).", name)
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	// The driver writes a line for each address and transport that it tried.
	lastAttempt := err.Error()[strings.LastIndexByte(err.Error(), '\n')+1:]
	return sqlerr.New(pgerrcode.SQLClientUnableToEstablishSQLConnection, `could not connect to %s for connection "%s"`,
		net.JoinHostPort(config.Options["host"], config.Options["port"]), config.Name).
		WithDetail("%s", strings.TrimSpace(lastAttempt)).WithHint("%s", hint)
}

// queryError words what a server or the network reported, and keeps the server's SQLSTATE.
func queryError(config *connections.Config, err error) error {
	if err == nil {
		return nil
	}
	if worded, ok := errors.AsType[*sqlerr.Error](err); ok {
		return worded
	}
	reported, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return sqlerr.New(pgerrcode.ConnectionFailure, `lost the session of connection "%s": %v`, config.Name, err).
			WithHint("Run the statement again. VALIDATE CONNECTION %s checks the source.", sqltype.QuoteIdent(config.Name))
	}
	return &sqlerr.Error{
		Code:    reported.Code,
		Message: strings.ToValidUTF8(reported.Message, "?"),
		Detail:  strings.ToValidUTF8(reported.Detail, "?"),
		Hint:    fmt.Sprintf(`The source of connection "%s" reported this. %s`, config.Name, remedy(config, reported)),
	}
}

func remedy(config *connections.Config, reported *pgconn.PgError) string {
	name, user := sqltype.QuoteIdent(config.Name), sqltype.QuoteIdent(config.Options["user"])
	switch {
	case reported.Code == pgerrcode.InvalidPassword:
		return fmt.Sprintf("Correct the secret with ALTER SECRET, or ALTER CONNECTION %s OPTIONS (user '...', password secret('name')).", name)
	case reported.Code == pgerrcode.InvalidAuthorizationSpecification:
		return "Check the options user and sslmode against the server's roles and its pg_hba.conf."
	case reported.Code == pgerrcode.InvalidCatalogName:
		return fmt.Sprintf("Correct the foreign catalog's database, or ALTER CONNECTION %s OPTIONS (database '...').", name)
	case reported.Routine == "check_enable_rls":
		return fmt.Sprintf("To read every row, run there: ALTER ROLE %s BYPASSRLS. To read the rows that the policies show, "+
			"ALTER CONNECTION %s OPTIONS (row_security 'filter').", user, name)
	case reported.Code == pgerrcode.InsufficientPrivilege:
		return fmt.Sprintf("Grant the privilege there to %s; VALIDATE CONNECTION %s prints the SQL.", user, name)
	case reported.Hint != "":
		return strings.ToValidUTF8(reported.Hint, "?")
	case pgerrcode.IsSyntaxErrororAccessRuleViolation(reported.Code), pgerrcode.IsFeatureNotSupported(reported.Code), pgerrcode.IsDataException(reported.Code):
		return "Correct the remote query, or the view that the statement reads."
	}
	return fmt.Sprintf("VALIDATE CONNECTION %s checks the source.", name)
}
