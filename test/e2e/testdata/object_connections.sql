-- Connections and foreign catalogs.
\use postgres
CREATE TABLE orders (id int PRIMARY KEY);
INSERT INTO orders VALUES (1);
CREATE SCHEMA system;
CREATE TABLE system.tables AS SELECT 'of the source' AS found;
\attach postgres
DESCRIBE CONNECTION shop_db;
> option | value
> type | POSTGRESQL
> database | ${pg_database}
> host | 127.0.0.1
> password | secret('shop_password')
> port | ${pg_port}
> user | postgres
> DESCRIBE
CREATE CONNECTION shop_db TYPE POSTGRESQL OPTIONS (host '127.0.0.1', port ${pg_port}, user 'u', password 'unused');
> ERROR 42710: connection "shop_db" already exists
> HINT: Choose another name, or drop the existing connection first.
CREATE CONNECTION IF NOT EXISTS shop_db TYPE POSTGRESQL OPTIONS (host '127.0.0.1', port ${pg_port}, user 'u', password 'unused');
> NOTICE: connection "shop_db" already exists, skipping
> CREATE CONNECTION
SHOW SECRETS;
> name | owner | comment
> shop_password | admin | \N
> SHOW

-- ALTER changes only the options that it names.
ALTER CONNECTION shop_db OPTIONS (MAX_CONNECTIONS = 2, sslmode 'disable');
> ALTER CONNECTION
ALTER CONNECTION shop_db OPTIONS (DROP sslmode);
> ALTER CONNECTION
ALTER CONNECTION shop_db OPTIONS (DROP sslmode);
> ERROR 42704: option "sslmode" not found
> HINT: DESCRIBE CONNECTION lists the options that are set.
ALTER CONNECTION shop_db OPTIONS (DROP host);
> ERROR HV00J: connections of type POSTGRESQL need the option "host"
> HINT: Add host '...' to OPTIONS.
ALTER CONNECTION IF EXISTS gone OPTIONS (max_connections 1);
> NOTICE: connection "gone" does not exist, skipping
> ALTER CONNECTION
COMMENT ON CONNECTION shop_db IS 'The shop';
> COMMENT
SELECT connection_name, type, owner, options ->> 'max_connections' AS most, options ->> 'password' AS password, comment FROM system.connections;
> connection_name | type | owner | most | password | comment
> shop_db | POSTGRESQL | admin | 2 | secret('shop_password') | The shop
> SELECT 1

-- What refers to an object follows it through a rename.
ALTER SECRET shop_password RENAME TO store_password;
> ALTER SECRET
ALTER CONNECTION shop_db RENAME TO store_db;
> ALTER CONNECTION
ALTER FOREIGN CATALOG shop RENAME TO store;
> ALTER FOREIGN CATALOG
\restart
SELECT * FROM store.public.orders;
> id
> 1
> SELECT 1
SELECT catalog_name, connection_name FROM system.catalogs;
> catalog_name | connection_name
> main | \N
> store | store_db
> SELECT 2
SHOW FOREIGN CATALOGS;
> name | owner | comment
> store | admin | \N
> SHOW
SHOW SCHEMAS IN store;
> catalog_name | schema_name
> store | public
> store | system
> SHOW
SHOW TABLES IN store.public;
> catalog_name | schema_name | table_name
> store | public | orders
> SHOW
SELECT * FROM store.system.tables;
> found
> of the source
> SELECT 1

CREATE FOREIGN CATALOG store USING CONNECTION store_db;
> ERROR 42710: catalog "store" already exists
> HINT: Choose another name, or drop the existing catalog first.
CREATE FOREIGN CATALOG IF NOT EXISTS store USING CONNECTION store_db;
> NOTICE: catalog "store" already exists, skipping
> CREATE FOREIGN CATALOG
CREATE OR REPLACE FOREIGN CATALOG store USING CONNECTION store_db OPTIONS (database '${pg_database}');
> CREATE FOREIGN CATALOG
CREATE OR REPLACE FOREIGN CATALOG main USING CONNECTION store_db;
> ERROR 42809: "main" is not a foreign catalog
> HINT: Choose another name.
CREATE FOREIGN CATALOG other USING CONNECTION store_db OPTIONS (host '127.0.0.1');
> ERROR HV00D: a foreign catalog cannot set the option "host"
> HINT: Set it on the connection, with ALTER CONNECTION or on a new one.
DROP FOREIGN CATALOG main;
> ERROR 42809: "main" is not a foreign catalog
> HINT: Leave out the word FOREIGN.

-- A foreign catalog is read-only.
CREATE SCHEMA store.mine;
> ERROR 42809: foreign catalog "store" is read-only
> HINT: Use a catalog that Headgate stores, such as main.
CREATE TABLE store.public.mine (id int);
> ERROR 42809: cannot change "store.public.mine": the foreign catalog "store" is read-only
> HINT: Copy the rows into a table of your own with CREATE TABLE ... AS SELECT.
DELETE FROM store.public.orders;
> ERROR 42809: cannot change "store.public.orders": the foreign catalog "store" is read-only
> HINT: Copy the rows into a table of your own with CREATE TABLE ... AS SELECT.
DROP TABLE IF EXISTS store.public.orders;
> ERROR 42809: cannot change "store.public.orders": the foreign catalog "store" is read-only
> HINT: Copy the rows into a table of your own with CREATE TABLE ... AS SELECT.
COMMENT ON SCHEMA store.public IS 'no';
> ERROR 42809: cannot change "store.public": the foreign catalog "store" is read-only
> HINT: Copy the rows into a table of your own with CREATE TABLE ... AS SELECT.

-- OR REPLACE keeps a connection's catalogs.
\use sqlite
CREATE TABLE notes (body TEXT); INSERT INTO notes VALUES ('from SQLite');
\use admin
CREATE OR REPLACE FOREIGN CATALOG store USING CONNECTION store_db;
> CREATE FOREIGN CATALOG
BEGIN;
> BEGIN
CREATE OR REPLACE CONNECTION store_db TYPE SQLITE OPTIONS (path '${files}/lite.db');
> CREATE CONNECTION
SELECT * FROM store.main.notes;
> body
> from SQLite
> SELECT 1
ROLLBACK;
> ROLLBACK

DROP SECRET store_password;
> ERROR 2BP01: cannot drop secret store_password because other objects depend on it
> DETAIL: connection store_db depends on secret store_password
> HINT: Use DROP ... CASCADE to drop the dependent objects too.
DROP CONNECTION store_db;
> ERROR 2BP01: cannot drop connection store_db because other objects depend on it
> DETAIL: catalog store depends on connection store_db
> HINT: Use DROP ... CASCADE to drop the dependent objects too.
DROP SECRET store_password CASCADE;
> NOTICE: drop cascades to catalog store
> NOTICE: drop cascades to connection store_db
> DROP SECRET
SHOW CONNECTIONS;
> name | owner | comment
> SHOW
SHOW CATALOGS;
> name | owner | comment
> main | admin | \N
> SHOW
