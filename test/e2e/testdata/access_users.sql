-- Users, roles, passwords and ownership.
CREATE USER ana PASSWORD 'ana-password';
> CREATE ROLE
CREATE USER ana;
> ERROR 42710: role "ana" already exists
> HINT: Choose another name, or drop the existing role first.
CREATE USER IF NOT EXISTS ana PASSWORD 'ignored';
> NOTICE: role "ana" already exists, skipping
> CREATE ROLE
CREATE USER public;
> ERROR 42939: role name "public" is reserved
> HINT: The names "public" and "none" and the prefix "pg_" are reserved.
CREATE USER bo PASSWORD '';
> ERROR 22023: empty string is not a valid password
> HINT: Give a password, or use PASSWORD NULL for a role that cannot log in.
CREATE ROLE loaders PASSWORD 'role-password';
> CREATE ROLE
CREATE ROLE staff;
> CREATE ROLE
CREATE USER bo PASSWORD 'bo-password' IN ROLE loaders;
> CREATE ROLE
GRANT staff TO loaders;
> GRANT ROLE
GRANT staff TO loaders;
> NOTICE: role loaders is already a member of role staff
> GRANT ROLE
GRANT bo TO staff;
> ERROR 0LP01: role "bo" is a member of role "staff"
> HINT: A role cannot be a member of itself, directly or through others.
GRANT loders TO ana;
> ERROR 42704: role "loders" does not exist
> HINT: Did you mean "loaders"?
COMMENT ON ROLE staff IS 'Everyone who works here';
> COMMENT
SHOW USERS;
> name | owner | comment
> admin | \N | \N
> ana | \N | \N
> bo | \N | \N
> SHOW
SELECT role_name, can_login, member_of, comment FROM system.roles;
> role_name | can_login | member_of | comment
> admin | t | {} | \N
> ana | t | {} | \N
> bo | t | {loaders} | \N
> loaders | f | {staff} | \N
> staff | f | {} | Everyone who works here
> SELECT 5

-- A refusal does not tell a wrong password from a name that cannot log in.
\connect ana ignored
> FATAL 28P01: password authentication failed for user "ana"
> HINT: Check the user name and the password. An administrator can set a new one with ALTER USER.
\connect nobody ana-password
> FATAL 28P01: password authentication failed for user "nobody"
> HINT: Check the user name and the password. An administrator can set a new one with ALTER USER.
\connect loaders role-password
> FATAL 28P01: password authentication failed for user "loaders"
> HINT: Check the user name and the password. An administrator can set a new one with ALTER USER.

-- Users manage only their own password.
\connect ana ana-password
CREATE USER eve;
> ERROR 42501: permission denied to manage users and roles
> HINT: Ask the workspace's admin to run the statement.
GRANT admin TO ana;
> ERROR 42501: permission denied for role admin
> HINT: Only the operator may change the operator's role.
ALTER USER bo PASSWORD 'mine';
> ERROR 42501: permission denied to manage users and roles
> HINT: Ask the workspace's admin to run the statement.
ALTER USER ana RENAME TO queen;
> ERROR 42501: permission denied to manage users and roles
> HINT: Ask the workspace's admin to run the statement.
DROP USER ana;
> ERROR 42501: permission denied to manage users and roles
> HINT: Ask the workspace's admin to run the statement.
ALTER USER CURRENT_USER PASSWORD 'new-password';
> ALTER ROLE
\connect ana ana-password
> FATAL 28P01: password authentication failed for user "ana"
> HINT: Check the user name and the password. An administrator can set a new one with ALTER USER.
\connect ana new-password

-- Privileges pass down through memberships.
\use admin
GRANT CREATE ON SCHEMA public TO staff;
> GRANT
\connect bo bo-password
CREATE TABLE notes AS SELECT 1 AS id;
> SELECT 1
SHOW ROLES;
> name | owner | comment
> bo | \N | \N
> loaders | \N | \N
> staff | \N | Everyone who works here
> SHOW
ALTER TABLE notes OWNER TO ana;
> ERROR 42501: must be a member of role ana
> HINT: GRANT ana TO bo;
ALTER TABLE notes OWNER TO loaders;
> ALTER TABLE
CREATE TABLE drafts AS SELECT 1 AS id;
> SELECT 1
\use admin
REVOKE loaders FROM bo;
> REVOKE ROLE
REVOKE loaders FROM bo;
> NOTICE: role bo is not a member of role loaders
> REVOKE ROLE
\use bo
SELECT * FROM notes;
> ERROR 42501: permission denied for table main.public.notes
> HINT: GRANT SELECT ON TABLE main.public.notes TO bo;
SELECT * FROM drafts;
> id
> 1
> SELECT 1

\use admin
DROP USER bo;
> ERROR 2BP01: role "bo" cannot be dropped because some objects depend on it
> DETAIL: owner of table main.public.drafts
> HINT: Give them to another role first: REASSIGN OWNED BY bo TO ...;
REASSIGN OWNED BY bo TO ana;
> REASSIGN OWNED
DROP USER bo;
> DROP ROLE
DROP USER IF EXISTS bo;
> NOTICE: user "bo" does not exist, skipping
> DROP ROLE
SELECT table_name, owner FROM system.tables;
> table_name | owner
> drafts | ana
> notes | loaders
> SELECT 2
-- A session belongs to the user who logged in, not to a later one of the same name.
CREATE USER bo PASSWORD 'bo-password';
> CREATE ROLE
\use bo
SELECT 1;
> ERROR 42501: permission denied: role "bo" has been dropped
> HINT: Connect as another user.

\use admin
ALTER USER ana RENAME TO anna;
> ALTER ROLE
\restart
\connect anna new-password
SELECT current_user, * FROM drafts;
> current_user | id
> anna | 1
> SELECT 1

-- A member of admin administers, but cannot take the operator's place.
\use admin
GRANT admin TO anna;
> GRANT ROLE
\use anna
ALTER USER bo PASSWORD NULL;
> ALTER ROLE
ALTER USER admin PASSWORD 'mine';
> ERROR 42501: permission denied for role admin
> HINT: Only the operator may change the operator's role.
GRANT admin TO bo;
> ERROR 42501: permission denied for role admin
> HINT: Only the operator may change the operator's role.
DROP USER admin;
> ERROR 42501: permission denied for role admin
> HINT: Only the operator may change the operator's role.
CREATE SECRET s FROM FILE 'name';
> ERROR 42501: permission denied: only the operator may do this
> HINT: Connect as the admin of the first workspace.
\connect bo bo-password
> FATAL 28P01: password authentication failed for user "bo"
> HINT: Check the user name and the password. An administrator can set a new one with ALTER USER.

-- The admin cannot be locked out.
\use admin
DROP USER admin;
> ERROR 55006: role "admin" is in use by this session
> HINT: Connect with another role first.
ALTER USER admin PASSWORD NULL;
> ERROR 22023: the workspace's admin must have a password
> HINT: Nobody could give it one again. Set a new password instead.
