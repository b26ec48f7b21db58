# Decides one need of one principal. policy.Facts describes input.principal and input.object;
# input.privilege is what is needed, and input.grantable what GRANT can give on such an object.
package headgate.access

default allow := false

allow if {
	input.principal.id != ""
	input.object.kind != ""
	permitted
}

# Owning an object, or anything above it, gives every privilege on it.
permitted if {
	input.privilege in input.grantable
	owner
}

permitted if {
	input.privilege in {"OWNERSHIP", "ANY"}
	input.object.kind != "role"
	owner
}

# A grant covers everything below the object that it is on.
permitted if {
	input.privilege in input.grantable
	input.privilege in granted
}

# A listing shows what the principal has a privilege on, and the way down to it.
permitted if {
	input.privilege == "ANY"
	some privilege in input.grantable
	privilege in granted
}

permitted if {
	input.privilege == "ANY"
	some link in input.object.inside
	holds_something(link)
}

permitted if {
	input.privilege in {"MEMBERSHIP", "ANY"}
	input.object.kind == "role"
	acts_as_role
}

permitted if {
	input.privilege in {"MANAGE ROLES", "SET PASSWORD", "OWNERSHIP"}
	input.object.kind in {"workspace", "role"}
	admin
	not above_principal
}

permitted if {
	input.privilege == "SET PASSWORD"
	input.object.id == input.principal.id
}

permitted if {
	input.privilege == "OPERATOR"
	input.principal.operator
}

owner if {
	some link in input.object.chain
	link.owner in input.principal.roles
}

admin if {
	some link in input.object.chain
	link.kind == "workspace"
	link.owner in input.principal.roles
}

granted contains grant.privilege if {
	some link in input.object.chain
	some grant in link.grants
	reaches_principal(grant)
}

reaches_principal(grant) if grant.grantee in input.principal.roles

reaches_principal(grant) if grant.grantee == "public"

holds_something(link) if link.owner in input.principal.roles

holds_something(link) if {
	some grant in link.grants
	reaches_principal(grant)
}

acts_as_role if input.object.id in input.principal.roles

acts_as_role if admin

# Membership in the operator's role makes an admin, but no operator; nor may such an admin become
# one by changing that role.
above_principal if {
	input.object.operator
	not input.principal.operator
}
