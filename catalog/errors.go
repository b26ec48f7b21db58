package catalog

import (
	"fmt"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/policy"
)

const maxListedDependents = 100

var errEnded = sqlerr.New(pgerrcode.NoActiveSQLTransaction, "the transaction has already ended")

func conflict(detailFormat string, args ...any) *sqlerr.Error {
	return sqlerr.New(pgerrcode.SerializationFailure, "could not serialize access due to concurrent update").
		WithDetail(detailFormat, args...).WithHint("Nothing was committed. Run the transaction again.")
}

func missing(id string) *sqlerr.Error {
	return sqlerr.New(pgerrcode.UndefinedObject, "object %s does not exist", id)
}

func nameTaken(object *Object) *sqlerr.Error {
	code, noun := pgerrcode.DuplicateObject, string(object.Kind)
	switch object.Kind {
	case policy.Table:
		code, noun = pgerrcode.DuplicateTable, "relation"
	case policy.Schema:
		code = pgerrcode.DuplicateSchema
	}
	return sqlerr.New(code, `%s "%s" already exists`, noun, object.Name).
		WithHint("Choose another name, or drop the existing %s first.", object.Kind)
}

// IsReservedSchema reports whether a schema's name is kept for the gateway's own views.
func IsReservedSchema(name string) bool {
	return name == SystemSchema || name == "information_schema" || strings.HasPrefix(name, "pg_")
}

func checkName(kind policy.Kind, name string) error {
	if name == "" {
		return sqlerr.New(pgerrcode.InvalidName, "the name of a %s must not be empty", kind)
	}
	switch {
	case kind == policy.Schema && IsReservedSchema(name):
		return sqlerr.New(pgerrcode.ReservedName, `unacceptable schema name "%s"`, name).
			WithHint(`The names "system" and "information_schema" and the prefix "pg_" are reserved.`)
	case kind == policy.Role && (name == policy.Public || name == "none" || strings.HasPrefix(name, "pg_")):
		return sqlerr.New(pgerrcode.ReservedName, `role name "%s" is reserved`, name).
			WithHint(`The names "public" and "none" and the prefix "pg_" are reserved.`)
	}
	return nil
}

func (s *state) stillNeeded(object *Object, dependents []*Object) *sqlerr.Error {
	name := s.fullName(object)
	failure := sqlerr.New(pgerrcode.DependentObjectsStillExist, "cannot drop %s %s because other objects depend on it", object.Kind, name).
		WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
	if object.Kind == policy.Role {
		failure = sqlerr.New(pgerrcode.DependentObjectsStillExist, `role "%s" cannot be dropped because some objects depend on it`, object.Name).
			WithHint("Give them to another role first: REASSIGN OWNED BY %s TO ...;", name)
	}
	var lines []string
	for i, dependent := range dependents {
		if i == maxListedDependents {
			lines = append(lines, fmt.Sprintf("and %d other objects", len(dependents)-i))
			break
		}
		if object.Kind == policy.Role {
			lines = append(lines, fmt.Sprintf("owner of %s %s", dependent.Kind, s.fullName(dependent)))
		} else {
			lines = append(lines, fmt.Sprintf("%s %s depends on %s %s", dependent.Kind, s.fullName(dependent), object.Kind, name))
		}
	}
	return failure.WithDetail("%s", strings.Join(lines, "\n"))
}
