-- GRANT and REVOKE. After a denial, the admin runs its hint as it was given.
\use postgres
CREATE TABLE orders AS SELECT 1 AS id;
CREATE TABLE "Pay Roll" AS SELECT 2 AS id;
\attach postgres
CREATE USER "Ana" PASSWORD 'ana-password';
> CREATE ROLE
\connect Ana ana-password as ana
CREATE TABLE copied AS SELECT * FROM shop.public."Pay Roll";
> ERROR 42501: permission denied for schema main.public
> HINT: GRANT CREATE ON SCHEMA main.public TO "Ana"; GRANT SELECT ON TABLE shop.public."Pay Roll" TO "Ana"; GRANT USE CONNECTION ON CONNECTION shop_db TO "Ana"; GRANT READ ON SECRET shop_password TO "Ana";
\use admin
GRANT CREATE ON SCHEMA main.public TO "Ana";
> GRANT
GRANT SELECT ON TABLE shop.public."Pay Roll" TO "Ana";
> GRANT
GRANT USE CONNECTION ON CONNECTION shop_db TO "Ana";
> GRANT
GRANT READ ON SECRET shop_password TO "Ana";
> GRANT
\use ana
CREATE TABLE copied AS SELECT * FROM shop.public."Pay Roll";
> SELECT 1
SELECT * FROM shop.public.orders;
> ERROR 42501: permission denied for table shop.public.orders
> HINT: GRANT SELECT ON TABLE shop.public.orders TO "Ana";
WITH orders AS (SELECT 1) SELECT * FROM orders, (SELECT count(*) FROM shop.public.orders) AS counted;
> ERROR 42501: permission denied for table shop.public.orders
> HINT: GRANT SELECT ON TABLE shop.public.orders TO "Ana";
SELECT * FROM remote_query('shop_db', query => 'select * from orders');
> ERROR 42501: permission denied for connection shop_db
> HINT: GRANT REMOTE QUERY ON CONNECTION shop_db TO "Ana";
CREATE FOREIGN CATALOG mine USING CONNECTION shop_db;
> ERROR 42501: permission denied for connection shop_db
> HINT: GRANT CREATE FOREIGN CATALOG ON CONNECTION shop_db TO "Ana";
CREATE SCHEMA mine;
> ERROR 42501: permission denied for catalog main
> HINT: GRANT CREATE ON CATALOG main TO "Ana";
CREATE CATALOG mine;
> ERROR 42501: permission denied for workspace "default"
> HINT: GRANT CREATE CATALOG ON WORKSPACE TO "Ana";
CREATE SECRET mine AS 'value';
> ERROR 42501: permission denied for workspace "default"
> HINT: GRANT CREATE SECRET ON WORKSPACE TO "Ana";
CREATE CONNECTION mine TYPE POSTGRESQL OPTIONS (host '127.0.0.1', port ${pg_port}, user 'u');
> ERROR 42501: permission denied for workspace "default"
> HINT: GRANT CREATE CONNECTION ON WORKSPACE TO "Ana";
-- Holding a privilege is not owning.
GRANT SELECT ON shop.public."Pay Roll" TO PUBLIC;
> ERROR 42501: must be owner of catalog shop
> HINT: Ask its owner to run the statement, or to run: ALTER CATALOG shop OWNER TO "Ana";
GRANT AUDIT ON WORKSPACE TO CURRENT_USER;
> ERROR 42501: must be the admin of workspace "default"
> HINT: Ask the workspace's admin to run the statement.
\use admin
GRANT REMOTE QUERY ON CONNECTION shop_db TO "Ana";
> GRANT
GRANT CREATE FOREIGN CATALOG ON CONNECTION shop_db TO "Ana";
> GRANT
GRANT CREATE ON CATALOG main TO "Ana";
> GRANT
GRANT CREATE CATALOG ON WORKSPACE TO "Ana";
> GRANT
GRANT CREATE SECRET ON WORKSPACE TO "Ana";
> GRANT
GRANT CREATE CONNECTION ON WORKSPACE TO "Ana";
> GRANT
\use ana
SELECT * FROM remote_query('shop_db', query => 'select * from orders');
> id
> 1
> SELECT 1
CREATE FOREIGN CATALOG mine USING CONNECTION shop_db;
> CREATE FOREIGN CATALOG
CREATE SCHEMA mine;
> CREATE SCHEMA
CREATE CATALOG ours;
> CREATE CATALOG
CREATE SECRET mine AS 'value';
> CREATE SECRET
CREATE CONNECTION mine TYPE POSTGRESQL OPTIONS (host '127.0.0.1', port ${pg_port}, user 'u');
> CREATE CONNECTION
SELECT privilege, object_kind, object_name FROM system.grants;
> privilege | object_kind | object_name
> CREATE CATALOG | workspace | "default"
> CREATE CONNECTION | workspace | "default"
> CREATE FOREIGN CATALOG | connection | shop_db
> CREATE SECRET | workspace | "default"
> CREATE | catalog | main
> CREATE | schema | main.public
> READ | secret | shop_password
> REMOTE QUERY | connection | shop_db
> SELECT | table | shop.public."Pay Roll"
> USE CONNECTION | connection | shop_db
> SELECT 10

-- Each write takes its own privilege, and SELECT as well if it names a column.
\use admin
CREATE USER bo PASSWORD 'bo-password';
> CREATE ROLE
CREATE SCHEMA sales;
> CREATE SCHEMA
CREATE TABLE sales.t (id int PRIMARY KEY, v int);
> CREATE TABLE
\connect bo bo-password
INSERT INTO sales.t VALUES (1, 1);
> ERROR 42501: permission denied for table main.sales.t
> HINT: GRANT INSERT ON TABLE main.sales.t TO bo;
INSERT INTO sales.t VALUES (1, 1) ON CONFLICT (id) DO UPDATE SET v = 2;
> ERROR 42501: permission denied for table main.sales.t
> HINT: GRANT INSERT ON TABLE main.sales.t TO bo; GRANT UPDATE ON TABLE main.sales.t TO bo; GRANT SELECT ON TABLE main.sales.t TO bo;
UPDATE sales.t SET v = 2;
> ERROR 42501: permission denied for table main.sales.t
> HINT: GRANT UPDATE ON TABLE main.sales.t TO bo;
DELETE FROM sales.t WHERE id = 1;
> ERROR 42501: permission denied for table main.sales.t
> HINT: GRANT DELETE ON TABLE main.sales.t TO bo; GRANT SELECT ON TABLE main.sales.t TO bo;
TRUNCATE sales.t;
> ERROR 42501: permission denied for table main.sales.t
> HINT: GRANT TRUNCATE ON TABLE main.sales.t TO bo;
\use admin
GRANT INSERT, UPDATE ON sales.t TO bo;
> GRANT
\use bo
INSERT INTO sales.t VALUES (1, 1);
> INSERT 0 1
UPDATE sales.t SET v = 2;
> UPDATE 1
UPDATE sales.t SET v = v + 1;
> ERROR 42501: permission denied for table main.sales.t
> HINT: GRANT SELECT ON TABLE main.sales.t TO bo;
INSERT INTO sales.t VALUES (2, 2) RETURNING id;
> ERROR 42501: permission denied for table main.sales.t
> HINT: GRANT SELECT ON TABLE main.sales.t TO bo;
\use admin
GRANT ALL PRIVILEGES ON TABLE sales.t TO bo;
> GRANT
\use bo
DROP TABLE sales.t;
> ERROR 42501: must be owner of table main.sales.t
> HINT: Ask its owner to run the statement, or to run: ALTER TABLE main.sales.t OWNER TO bo;
CREATE OR REPLACE TABLE sales.t (id int);
> ERROR 42501: must be owner of table main.sales.t
> HINT: Ask its owner to run the statement, or to run: ALTER TABLE main.sales.t OWNER TO bo;
ALTER TABLE sales.t RENAME TO u;
> ERROR 42501: must be owner of table main.sales.t
> HINT: Ask its owner to run the statement, or to run: ALTER TABLE main.sales.t OWNER TO bo;
ALTER TABLE sales.t OWNER TO bo;
> ERROR 42501: must be owner of table main.sales.t
> HINT: Ask its owner to run the statement, or to run: ALTER TABLE main.sales.t OWNER TO bo;
COMMENT ON TABLE sales.t IS 'mine';
> ERROR 42501: must be owner of table main.sales.t
> HINT: Ask its owner to run the statement, or to run: ALTER TABLE main.sales.t OWNER TO bo;

-- Grants follow the table through OR REPLACE, a rename and a restart, but do not pass to a new one.
\use admin
CREATE OR REPLACE TABLE sales.t AS SELECT 7 AS id;
> SELECT 1
ALTER TABLE sales.t RENAME TO u;
> ALTER TABLE
\restart
\connect bo bo-password
SELECT * FROM sales.u;
> id
> 7
> SELECT 1
\use admin
DROP TABLE sales.u;
> DROP TABLE
CREATE TABLE sales.u AS SELECT 8 AS id;
> SELECT 1
\use bo
SELECT * FROM sales.u;
> ERROR 42501: permission denied for table main.sales.u
> HINT: GRANT SELECT ON TABLE main.sales.u TO bo;

-- A grant on a schema covers tables made later, and only a REVOKE on the schema takes it away.
\use admin
GRANT USAGE ON SCHEMA sales TO bo;
> NOTICE: USAGE has no effect: a privilege on a table needs none on its schema
> GRANT
GRANT SELECT ON ALL TABLES IN SCHEMA sales TO bo;
> GRANT
CREATE TABLE sales.later AS SELECT 9 AS id;
> SELECT 1
REVOKE SELECT ON sales.later FROM bo;
> WARNING 01006: no privileges could be revoked
> HINT: A privilege may come from ownership, a role, or a grant on a schema or catalog: see system.grants.
> REVOKE
GRANT SELECT ON sales.u TO bo;
> GRANT
\use bo
BEGIN;
> BEGIN
SELECT * FROM sales.later;
> id
> 9
> SELECT 1
\use admin
REVOKE ALL ON ALL TABLES IN SCHEMA sales FROM bo;
> REVOKE
-- A revocation reaches into an open transaction.
\use bo
SELECT * FROM sales.later;
> ERROR 42501: permission denied for table main.sales.later
> HINT: GRANT SELECT ON TABLE main.sales.later TO bo;
ROLLBACK;
> ROLLBACK
SELECT * FROM sales.u;
> ERROR 42501: permission denied for table main.sales.u
> HINT: GRANT SELECT ON TABLE main.sales.u TO bo;

\use admin
BEGIN;
> BEGIN
GRANT SELECT ON CATALOG main TO PUBLIC;
> GRANT
\use bo
SELECT * FROM sales.u;
> ERROR 42501: permission denied for table main.sales.u
> HINT: GRANT SELECT ON TABLE main.sales.u TO bo;
\use admin
COMMIT;
> COMMIT
\use bo
SELECT * FROM sales.u;
> id
> 8
> SELECT 1

-- Other spellings, and mistakes.
\use admin
GRANT USAGE ON CONNECTION shop_db TO bo;
> GRANT
GRANT ALL ON SECRET shop_password TO USER bo;
> GRANT
GRANT SELECT, SELECT ON SCHEMA shop.public, shop.public TO bo, bo;
> GRANT
GRANT CREATE SECRET TO bo;
> GRANT
GRANT AUDIT ON WORKSPACE default TO bo;
> GRANT
SELECT privilege, object_kind, object_name FROM system.grants WHERE grantee = 'bo';
> privilege | object_kind | object_name
> AUDIT | workspace | "default"
> CREATE SECRET | workspace | "default"
> READ | secret | shop_password
> REFERENCES | secret | shop_password
> SELECT | schema | shop.public
> USE CONNECTION | connection | shop_db
> SELECT 6
GRANT AUDIT TO bo;
> ERROR 42704: role "audit" does not exist
> HINT: For the privilege, write AUDIT ON WORKSPACE.
GRANT AUDIT ON WORKSPACE other TO bo;
> ERROR 42704: workspace "other" does not exist
> HINT: Write ON WORKSPACE without a name.
GRANT SELECT ON SECRET shop_password TO bo;
> ERROR 0LP01: invalid privilege type SELECT for secret
> HINT: The privileges on a secret are READ, REFERENCES.
GRANT CREATE ON sales.u TO bo;
> ERROR 0LP01: invalid privilege type CREATE for table
> HINT: The privileges on a table are SELECT, INSERT, UPDATE, DELETE, TRUNCATE.
GRANT SELECT ON sales.u TO bob;
> ERROR 42704: role "bob" does not exist
> HINT: Did you mean "bo"?
GRANT SELECT ON system.access_events TO bo;
> ERROR 42809: the schema system holds only the gateway's own views
> HINT: Everyone may SELECT from them, and sees only their own part: access_events, activity, catalogs, connections, grants, roles, schemas, secrets, snapshots, tables.
GRANT SELECT ON sales.u TO bo WITH GRANT OPTION;
> ERROR 0A000: GRANT ... WITH GRANT OPTION is not supported
> HINT: Have the owner or an administrator make each grant.
DROP USER bo;
> DROP ROLE
CREATE USER bo;
> CREATE ROLE
SELECT count(*) FROM system.grants WHERE grantee = 'bo';
> count
> 0
> SELECT 1
