package policy

// Target names an object by its id. A schema or table inside a foreign catalog has no id of its
// own: it is named by the catalog's id and its names at the source.
type Target struct {
	ID     string
	Schema string
	Table  string
}

// Need is a privilege that a statement needs on an object.
type Need struct {
	Privilege Privilege
	On        Target
}

// FactSource knows the principals, objects and grants of a workspace.
type FactSource interface {
	// Facts returns what bears on one need of one principal. The part about a principal or an
	// object that does not exist is zero.
	Facts(principalID string, need Need) Facts
}

// Facts is what the rules see of a principal and an object.
type Facts struct {
	Principal Principal `json:"principal"`
	Object    Object    `json:"object"`
}

// Principal is who asks.
type Principal struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Roles holds the principal's own id and that of every role it is a member of, however indirectly.
	Roles    []string `json:"roles"`
	Operator bool     `json:"operator"`
}

// Object is what is asked for.
type Object struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	// Name is the full name, as a user would type it.
	Name string `json:"name"`
	// Operator is set if the object is the operator's own role.
	Operator bool `json:"operator"`
	// Chain runs from the object up to its workspace.
	Chain []Link `json:"chain"`
	// Inside is gathered only for Any: objects below this one that the principal's roles own or hold
	// a grant on. One is enough.
	Inside []Link `json:"inside"`
}

// Link is one object's owner and grants. Grants to roles that the principal lacks may be left out.
type Link struct {
	Kind   Kind    `json:"kind"`
	Owner  string  `json:"owner"`
	Grants []Grant `json:"grants"`
}

// Grant gives a privilege to a role, by its id, or to Public.
type Grant struct {
	Grantee   string    `json:"grantee"`
	Privilege Privilege `json:"privilege"`
}
