-- The system views and their columns.
\use sqlite
CREATE TABLE notes (body TEXT);
\attach sqlite
CREATE TABLE t AS SELECT 1 AS id;
> SELECT 1
INSERT INTO t VALUES (2), (3);
> INSERT 0 2
DELETE FROM t WHERE id = 1;
> DELETE 1
CREATE TABLE empty (id int);
> CREATE TABLE
SELECT * FROM system.access_events WHERE false;
> event_id | event_time | principal | via | action | object_kind | object_name | outcome | reason | statement_id | statement | client_addr | application_name | snapshot_id | row_count | tags
> SELECT 0
SELECT * FROM system.activity WHERE false;
> pid | principal | client_addr | application_name | state | statement_id | statement | statement_start | step | row_count | rows_per_second | percent
> SELECT 0
SELECT * FROM system.catalogs WHERE false;
> catalog_name | connection_name | owner | comment | created_at
> SELECT 0
SELECT * FROM system.connections WHERE false;
> connection_name | type | owner | options | comment | created_at | updated_at
> SELECT 0
SELECT * FROM system.grants WHERE false;
> grantee | privilege | object_kind | object_name
> SELECT 0
SELECT * FROM system.roles WHERE false;
> role_name | can_login | member_of | comment | created_at
> SELECT 0
SELECT * FROM system.schemas WHERE false;
> catalog_name | schema_name | owner | comment | created_at
> SELECT 0
SELECT * FROM system.secrets WHERE false;
> secret_name | owner | source | hosts | comment | created_at | updated_at
> SELECT 0
SELECT * FROM system.snapshots WHERE false;
> catalog_name | schema_name | table_name | snapshot_id | committed_at | operation | principal | statement_id | summary | parent_id | sequence_number
> SELECT 0
SELECT * FROM system.tables WHERE false;
> catalog_name | schema_name | table_name | owner | physical_namespace | physical_name | metadata_location | row_count | snapshot_id | comment | created_at
> SELECT 0

SELECT catalog_name, schema_name, table_name, owner, row_count,
  metadata_location LIKE '%/' || physical_namespace || '/' || physical_name || '/metadata/%' AS at_its_coordinate
FROM system.tables;
> catalog_name | schema_name | table_name | owner | row_count | at_its_coordinate
> main | public | empty | admin | 0 | t
> main | public | t | admin | 2 | t
> SELECT 2
SELECT sequence_number, operation, principal, summary ->> 'headgate.operation' AS statement, snapshot_id = (SELECT max(snapshot_id) FROM system.tables) AS is_current
FROM main.system.snapshots ORDER BY sequence_number;
> sequence_number | operation | principal | statement | is_current
> 1 | append | admin | CREATE TABLE AS | f
> 2 | append | admin | INSERT | f
> 3 | delete | admin | DELETE | t
> SELECT 3
SELECT connection_name, type, options FROM system.connections;
> connection_name | type | options
> lite_db | SQLITE | {"path": "${files}/lite.db"}
> SELECT 1
SELECT principal, state, statement FROM system.activity;
> principal | state | statement
> admin | active | SELECT principal, state, statement FROM system.activity
> SELECT 1

-- A view is a source like any other.
CREATE TABLE kept AS SELECT table_name FROM system.tables;
> SELECT 2
SELECT summary ->> 'headgate.sources' AS sources FROM system.snapshots WHERE table_name = 'kept';
> sources
> system.tables
> SELECT 1

SELECT * FROM system.table;
> ERROR 42P01: relation "system.table" does not exist
> HINT: Did you mean "tables"?
SELECT * FROM system.nothing;
> ERROR 42P01: relation "system.nothing" does not exist
> HINT: The system views are access_events, activity, catalogs, connections, grants, roles, schemas, secrets, snapshots, tables.
SHOW TABLES IN system;
> ERROR 42809: the schema system holds only the gateway's own views
> HINT: Everyone may SELECT from them, and sees only their own part: access_events, activity, catalogs, connections, grants, roles, schemas, secrets, snapshots, tables.
