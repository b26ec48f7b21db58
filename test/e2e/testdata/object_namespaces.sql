-- Catalogs, schemas and tables: making, naming, renaming and dropping them.
CREATE CATALOG finance;
> CREATE CATALOG
CREATE CATALOG finance;
> ERROR 42710: catalog "finance" already exists
> HINT: Choose another name, or drop the existing catalog first.
CREATE CATALOG IF NOT EXISTS finance;
> NOTICE: catalog "finance" already exists, skipping
> CREATE CATALOG
CREATE SCHEMA finance.ledger;
> CREATE SCHEMA
CREATE SCHEMA finance.ledger;
> ERROR 42P06: schema "ledger" already exists
> HINT: Choose another name, or drop the existing schema first.
CREATE SCHEMA IF NOT EXISTS finance.ledger;
> NOTICE: schema "ledger" already exists, skipping
> CREATE SCHEMA
CREATE SCHEMA finanse.other;
> ERROR 3D000: catalog "finanse" does not exist
> HINT: Did you mean "finance"?
CREATE SCHEMA a.b.c;
> ERROR 42601: improper qualified name (too many dotted names): a.b.c
> HINT: Put a name that contains a dot in double quotes.
CREATE SCHEMA system;
> ERROR 42939: unacceptable schema name "system"
> HINT: The names "system" and "information_schema" and the prefix "pg_" are reserved.
CREATE SCHEMA pg_mine;
> ERROR 42939: unacceptable schema name "pg_mine"
> HINT: The names "system" and "information_schema" and the prefix "pg_" are reserved.
ALTER SCHEMA finance.ledger RENAME TO information_schema;
> ERROR 42939: unacceptable schema name "information_schema"
> HINT: The names "system" and "information_schema" and the prefix "pg_" are reserved.
CREATE TABLE finance.ledger.entries AS SELECT 1 AS id;
> SELECT 1
COMMENT ON CATALOG finance IS 'Money';
> COMMENT
COMMENT ON SCHEMA finance.ledger IS 'The books';
> COMMENT
COMMENT ON TABLE finance.ledger.entries IS 'One row an entry';
> COMMENT
SHOW CATALOGS;
> name | owner | comment
> finance | admin | Money
> main | admin | \N
> SHOW
SHOW SCHEMAS IN finance;
> catalog_name | schema_name
> finance | ledger
> finance | public
> SHOW
SHOW TABLES IN finance;
> catalog_name | schema_name | table_name
> finance | ledger | entries
> SHOW

-- A rename changes the name alone.
CREATE TABLE before AS SELECT physical_name, metadata_location FROM system.tables;
> SELECT 1
ALTER TABLE finance.ledger.entries RENAME TO "Entries 2.0";
> ALTER TABLE
ALTER SCHEMA finance.ledger RENAME TO books;
> ALTER SCHEMA
ALTER CATALOG finance RENAME TO money;
> ALTER CATALOG
SELECT * FROM money.books."Entries 2.0";
> id
> 1
> SELECT 1
SELECT catalog_name, schema_name, table_name, comment FROM system.tables JOIN before USING (physical_name, metadata_location);
> catalog_name | schema_name | table_name | comment
> money | books | Entries 2.0 | One row an entry
> SELECT 1
SELECT * FROM finance.ledger.entries;
> ERROR 42P01: relation "finance.ledger.entries" does not exist
> DETAIL: The catalog "finance" does not exist.
> HINT: SHOW CATALOGS lists those that you may see.
ALTER SCHEMA money.books RENAME TO public;
> ERROR 42P06: schema "public" already exists
> HINT: Choose another name, or drop the existing schema first.
ALTER TABLE IF EXISTS gone RENAME TO other;
> NOTICE: table "gone" does not exist, skipping
> ALTER TABLE
ALTER CATALOG main RENAME TO other;
> ERROR 55006: catalog "main" is in use by this session
> HINT: Connect with another catalog first.
COMMENT ON SCHEMA money.books IS NULL;
> COMMENT
SELECT catalog_name, schema_name, owner, comment FROM system.schemas;
> catalog_name | schema_name | owner | comment
> main | public | admin | \N
> money | books | admin | \N
> money | public | admin | \N
> SELECT 3

-- A table's name is looked for along the search path, and a new one goes in its first schema.
CREATE SCHEMA raw;
> CREATE SCHEMA
CREATE TABLE public.t AS SELECT 'public' AS found;
> SELECT 1
SET search_path = nowhere, raw, public;
> SET
SELECT * FROM t;
> found
> public
> SELECT 1
CREATE TABLE t AS SELECT 'raw' AS found;
> SELECT 1
SELECT * FROM t;
> found
> raw
> SELECT 1
SET search_path = nowhere;
> SET
SELECT * FROM t;
> ERROR 42P01: relation "t" does not exist
> HINT: Did you mean main.public.t?
CREATE TABLE u (id int);
> ERROR 3F000: no schema has been selected to create in
> HINT: Name the schema, or SET search_path to one that exists.
SET search_path = raw, system;
> SET
SELECT count(*) FROM catalogs;
> count
> 2
> SELECT 1
CREATE TABLE catalogs AS SELECT 'mine' AS found;
> SELECT 1
SELECT * FROM catalogs;
> found
> mine
> SELECT 1
RESET search_path;
> RESET

-- The schema system is nobody's to change.
CREATE TABLE system.mine (id int);
> ERROR 42809: the schema system holds only the gateway's own views
> HINT: Everyone may SELECT from them, and sees only their own part: access_events, activity, catalogs, connections, grants, roles, schemas, secrets, snapshots, tables.
DELETE FROM system.access_events;
> ERROR 42809: the schema system holds only the gateway's own views
> HINT: Everyone may SELECT from them, and sees only their own part: access_events, activity, catalogs, connections, grants, roles, schemas, secrets, snapshots, tables.
DROP TABLE system.access_events;
> ERROR 42809: the schema system holds only the gateway's own views
> HINT: Everyone may SELECT from them, and sees only their own part: access_events, activity, catalogs, connections, grants, roles, schemas, secrets, snapshots, tables.
DROP SCHEMA system CASCADE;
> ERROR 42809: the schema system holds only the gateway's own views
> HINT: Everyone may SELECT from them, and sees only their own part: access_events, activity, catalogs, connections, grants, roles, schemas, secrets, snapshots, tables.

-- Names take part in transactions.
BEGIN;
> BEGIN
CREATE CATALOG draft;
> CREATE CATALOG
CREATE TABLE draft.public.t AS SELECT 1 AS id;
> SELECT 1
DROP SCHEMA raw CASCADE;
> NOTICE: drop cascades to table main.raw.catalogs
> NOTICE: drop cascades to table main.raw.t
> DROP SCHEMA
\connect admin ${admin_password} as other
SELECT * FROM draft.public.t;
> ERROR 42P01: relation "draft.public.t" does not exist
> DETAIL: The catalog "draft" does not exist.
> HINT: SHOW CATALOGS lists those that you may see.
SELECT * FROM raw.t;
> found
> raw
> SELECT 1
\use admin
ROLLBACK;
> ROLLBACK
SHOW CATALOGS;
> name | owner | comment
> main | admin | \N
> money | admin | Money
> SHOW
BEGIN;
> BEGIN
CREATE SCHEMA contested;
> CREATE SCHEMA
\use other
CREATE SCHEMA contested;
> CREATE SCHEMA
\use admin
COMMIT;
> ERROR 42P06: schema "contested" already exists
> DETAIL: Another transaction took the name first.
> HINT: Choose another name, or drop the existing schema first.

\restart
SHOW TABLES IN money;
> catalog_name | schema_name | table_name
> money | books | Entries 2.0
> SHOW
DROP SCHEMA money.books;
> ERROR 2BP01: cannot drop schema money.books because other objects depend on it
> DETAIL: table money.books."Entries 2.0" depends on schema money.books
> HINT: Use DROP ... CASCADE to drop the dependent objects too.
DROP CATALOG money;
> ERROR 2BP01: cannot drop catalog money because other objects depend on it
> DETAIL: schema money.books depends on catalog money
> schema money.public depends on catalog money
> HINT: Use DROP ... CASCADE to drop the dependent objects too.
DROP CATALOG money CASCADE;
> NOTICE: drop cascades to table money.books."Entries 2.0"
> NOTICE: drop cascades to schema money.books
> NOTICE: drop cascades to schema money.public
> DROP CATALOG
DROP CATALOG IF EXISTS money;
> NOTICE: catalog "money" does not exist, skipping
> DROP CATALOG
DROP SCHEMA IF EXISTS money.books, gone;
> NOTICE: schema "money.books" does not exist, skipping
> NOTICE: schema "gone" does not exist, skipping
> DROP SCHEMA
DROP TABLE t, gone;
> ERROR 42P01: relation "gone" does not exist
> HINT: SHOW TABLES lists those that you may see.
DROP TABLE IF EXISTS t, gone;
> NOTICE: table "gone" does not exist, skipping
> DROP TABLE
CREATE CATALOG unused;
> CREATE CATALOG
DROP CATALOG unused;
> DROP CATALOG
DROP CATALOG main CASCADE;
> ERROR 55006: catalog "main" is in use by this session
> HINT: Connect with another catalog first.
SHOW TABLES;
> catalog_name | schema_name | table_name
> main | public | before
> main | raw | catalogs
> main | raw | t
> SHOW
