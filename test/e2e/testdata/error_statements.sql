-- Mistakes get their SQLSTATE and a way forward.
CREATE TABLE orders (id int);
> CREATE TABLE
SELEC 1;
> ERROR 42601: syntax error at or near "SELEC"
> HINT: Did you mean "SELECT"? Write a statement such as SELECT, CREATE, MERGE or SHOW.
SELECT * FORM orders;
> ERROR 42601: syntax error at or near "FORM"
> HINT: Did you mean "FROM"?
SELECT (1;
> ERROR 42601: syntax error at or near ";"
> HINT: Look for a missing comma, bracket or keyword before this point. A reserved word needs double quotes to be a name.
SELECT 'open;
> ERROR 42601: unterminated quoted string
> HINT: Close what opens here. A quote inside quotes is written twice.
CREATE TABEL t (id int);
> ERROR 42601: syntax error at or near "TABEL"
> HINT: Did you mean "TABLE"? Write CREATE and then TABLE, SCHEMA, CATALOG, FOREIGN CATALOG, CONNECTION, SECRET, USER or ROLE.
CREATE SECRET s 'value';
> ERROR 42601: syntax error at or near a string literal
> HINT: Write CREATE SECRET name AS 'value' | FROM ENV 'name' | FROM FILE 'name' [FOR HOSTS ('host', ...)].
CREATE CONNECTION c OPTIONS (host '127.0.0.1', port ${pg_port});
> ERROR 42601: syntax error
> HINT: Write CREATE CONNECTION name TYPE type OPTIONS (host 'name', password secret('name'), ...).
CREATE FOREIGN CATALOG c CONNECTION d;
> ERROR 42601: syntax error
> HINT: Write CREATE FOREIGN CATALOG name USING CONNECTION name [OPTIONS (database 'name')].
GRANT SELCT ON orders TO admin;
> ERROR 42601: unrecognized privilege type at or near "SELCT"
> HINT: Did you mean "SELECT"?
DROP TABLE;
> ERROR 42601: syntax error at or near ";"
> HINT: Write DROP TABLE [IF EXISTS] name, ... [CASCADE].
SELECT * FROM a.b.c.d;
> ERROR 42601: improper qualified name (too many dotted names): a.b.c.d
> HINT: A table's full name is catalog.schema.table.
DROP TABLE a.b.c.d;
> ERROR 42601: improper qualified name (too many dotted names): a.b.c.d
> HINT: Put a name that contains a dot in double quotes.
CREATE TABLE a_name_that_goes_on_for_more_than_the_sixty_three_bytes_of_a_name (id int);
> ERROR 42622: identifier is 65 bytes long
> HINT: A name has at most 63 bytes. Text values go in single quotes.

-- Unknown names.
SELECT * FROM order_s;
> ERROR 42P01: relation "order_s" does not exist
> HINT: Did you mean "orders"?
SELECT * FROM pubic.orders;
> ERROR 42P01: relation "pubic.orders" does not exist
> DETAIL: The schema "pubic" does not exist.
> HINT: Did you mean "public"?
SELECT * FROM main.orders;
> ERROR 42P01: relation "main.orders" does not exist
> DETAIL: The schema "main" does not exist.
> HINT: main is a catalog. Name the schema too: catalog.schema.table.
SELECT * FROM mian.public.orders;
> ERROR 42P01: relation "mian.public.orders" does not exist
> DETAIL: The catalog "mian" does not exist.
> HINT: Did you mean "main"?
SELECT di FROM orders;
> ERROR 42703: column "di" does not exist
CREATE TABLE nowhere.t (id int);
> ERROR 3F000: schema "nowhere" does not exist
> HINT: SHOW SCHEMAS lists those that you may see.
CREATE FOREIGN CATALOG c USING CONNECTION nothing;
> ERROR 42704: connection "nothing" does not exist
> HINT: SHOW CONNECTIONS lists those that you may see.
SELECT * FROM remote_query('nothing', query => 'select 1');
> ERROR 42704: connection "nothing" does not exist
> HINT: SHOW CONNECTIONS lists those that you may see.
SELECT * FROM remote_query('nothing');
> ERROR 22023: remote_query takes two string constants
> HINT: Write remote_query('connection', query => 'select ...').
SHOW TABLES IN nowhere;
> ERROR 3F000: schema "nowhere" does not exist
> HINT: SHOW SCHEMAS lists those that you may see.

-- Options.
CREATE CONNECTION c TYPE POSTGRES OPTIONS (host '127.0.0.1', port ${pg_port}, user 'u');
> ERROR 42704: connection type "POSTGRES" does not exist
> HINT: Did you mean "POSTGRESQL"?
CREATE CONNECTION c TYPE POSTGRESQL OPTIONS (hots '127.0.0.1', port ${pg_port}, user 'u');
> ERROR HV00D: connections of type POSTGRESQL have no option "hots"
> HINT: Did you mean "host"?
CREATE CONNECTION c TYPE POSTGRESQL OPTIONS (host '127.0.0.1', port ${pg_port});
> ERROR HV00J: connections of type POSTGRESQL need the option "user"
> HINT: Add user '...' to OPTIONS.
CREATE CONNECTION c TYPE POSTGRESQL OPTIONS (host '127.0.0.1', user 'u', port 70000);
> ERROR 22023: invalid value for option "port"
> HINT: The value must be a whole number from 1 to 65535.
CREATE CONNECTION c TYPE POSTGRESQL OPTIONS (host '127.0.0.1', port ${pg_port}, user 'u', USER 'v');
> ERROR 42601: option "user" provided more than once
> HINT: Give each option once.
CREATE CONNECTION c TYPE SQLITE OPTIONS (path '${data_dir}/metastore.db');
> ERROR 42501: permission denied for path "${data_dir}/metastore.db"
> HINT: The file must lie in a directory that the operator named with --allow-path, and outside the data directory.

-- What Headgate does not do.
CREATE STREAMING TABLE t AS SELECT * FROM STREAM shop.public.orders;
> ERROR 0A000: CREATE STREAMING TABLE is not supported
> HINT: Load with CREATE TABLE ... AS, and follow changes with MERGE.
CREATE SCHEDULE nightly CRON '0 2 * * *' AS DELETE FROM orders;
> ERROR 0A000: CREATE SCHEDULE is not supported
> HINT: Run the statement from an outside scheduler.
SYNC SCHEMA raw FROM shop.public;
> ERROR 0A000: SYNC SCHEMA is not supported
> HINT: Load each table with CREATE TABLE ... AS or MERGE.
VERIFY TABLE orders;
> ERROR 0A000: VERIFY TABLE is not supported
> HINT: Compare the tables with EXCEPT ALL.
SELECT * FROM orders FOR VERSION AS OF 1;
> ERROR 0A000: time travel (VERSION AS OF) is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
RESTORE TABLE orders TO VERSION AS OF 1;
> ERROR 0A000: RESTORE TABLE is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
UNDROP TABLE orders;
> ERROR 0A000: UNDROP TABLE is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
OPTIMIZE orders;
> ERROR 0A000: OPTIMIZE is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
CREATE VIEW v AS SELECT 1;
> ERROR 0A000: CREATE VIEW is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
CREATE TABLE t PARTITIONED BY (id) AS SELECT 1 AS id;
> ERROR 0A000: CREATE TABLE ... PARTITIONED BY is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
ALTER TABLE orders ADD COLUMN note text;
> ERROR 0A000: ALTER TABLE ... ADD COLUMN is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
ALTER TABLE orders ALTER COLUMN id SET TAGS ('pii');
> ERROR 0A000: ALTER TABLE ... ALTER COLUMN is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
CREATE MASK hide ON TAG 'pii' USING (NULL);
> ERROR 0A000: CREATE MASK is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
CREATE WORKSPACE acme ADMIN bo PASSWORD 'value';
> ERROR 0A000: CREATE WORKSPACE is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
CREATE CATALOG prod USING CONNECTION lakekeeper;
> ERROR 0A000: CREATE CATALOG ... USING CONNECTION is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
CREATE CONNECTION c TYPE MYSQL OPTIONS (host '127.0.0.1', port ${pg_port});
> ERROR 0A000: connection type MYSQL is not supported
> HINT: The types are: POSTGRESQL, SQLITE.
SELECT * FROM read_files('landing', 'orders/*.csv');
> ERROR 0A000: read_files() in a query is not supported
> HINT: Load the files into PostgreSQL or SQLite, and read them through a connection.
SELECT * FROM pg_catalog.pg_class;
> ERROR 0A000: the schema pg_catalog is not supported
> HINT: Use SHOW TABLES, DESCRIBE or system.tables.
COPY orders FROM STDIN;
> ERROR 0A000: COPY is not supported
> HINT: Load with INSERT or CREATE TABLE ... AS, and read with SELECT.
CREATE USER root SUPERUSER;
> ERROR 0A000: CREATE USER ... SUPERUSER is not supported
> HINT: GRANT the privileges that the user needs.
ALTER USER admin NOLOGIN;
> ERROR 0A000: ALTER USER ... NOLOGIN is not supported
> HINT: PASSWORD NULL keeps a user from logging in.
ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO admin;
> ERROR 0A000: ALTER DEFAULT PRIVILEGES is not supported
> HINT: A grant on a schema or catalog also covers the tables made later.
DROP OWNED BY admin;
> ERROR 0A000: DROP OWNED is not supported
> HINT: Use REASSIGN OWNED. DROP ROLE removes a role's grants with it.
DESCRIBE SECRET s;
> ERROR 0A000: DESCRIBE SECRET is not supported
> HINT: Query system.secrets.
SHOW DATABASES;
> ERROR 0A000: SHOW DATABASES is not supported
> HINT: A database is a catalog here: write CATALOGS.
