// Package postgres reads PostgreSQL databases.
package postgres

import (
	"errors"
	"net/netip"
	"regexp"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

// Kind returns the connection type POSTGRESQL.
func Kind() connections.Kind {
	return connections.Kind{
		Name: "POSTGRESQL",
		Options: []connections.Option{
			{Name: "host", Required: true, Points: true, Check: checkHost},
			{Name: "port", Default: "5432", Points: true, Check: connections.IntegerBetween(1, 65535)},
			{Name: "database", Points: true, PerCatalog: true},
			{Name: "user", Required: true, Points: true},
			{Name: "password", Credential: true},
			{Name: "sslmode", Default: "prefer", Points: true, Allowed: []string{"disable", "allow", "prefer", "require", "verify-ca", "verify-full"}},
			{Name: "sslrootcert", Credential: true, Points: true},
			{Name: "sslcert", Credential: true},
			{Name: "sslkey", Credential: true},
			{Name: "connect_timeout", Default: "10", Check: connections.IntegerBetween(1, 3600)},
			{Name: "row_security", Default: "error", Allowed: []string{"error", "filter"}},
		},
		HostOption: "host",
		Check:      checkCertificates,
		Open:       func(config connections.Config) connections.Source { return newSource(config) },
	}
}

var hostName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`)

func checkHost(host string) error {
	if address, err := netip.ParseAddr(host); hostName.MatchString(host) || err == nil && address.Zone() == "" {
		return nil
	}
	return errors.New("one host name or IP address, not a list, a URL or a socket directory")
}

func checkCertificates(definition connections.Definition) error {
	has := func(option string) bool {
		_, given := definition.Secrets[option]
		return given
	}
	if has("sslcert") != has("sslkey") {
		return sqlerr.New(pgerrcode.FDWOptionNameNotFound, `the options "sslcert" and "sslkey" go together`).
			WithHint("Give both, each as a secret that holds PEM text.")
	}
	// Against the public authorities, a chain check without a name check accepts anyone's certificate.
	if strings.EqualFold(definition.Options["sslmode"], "verify-ca") && !has("sslrootcert") {
		return sqlerr.New(pgerrcode.FDWOptionNameNotFound, `sslmode 'verify-ca' needs the option "sslrootcert"`).
			WithHint("Add sslrootcert secret('name'), or use sslmode 'verify-full' with the system's authorities.")
	}
	return nil
}
