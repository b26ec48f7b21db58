-- Every statement leaves one event for each object that it touches.
\use postgres
CREATE TABLE orders (id int PRIMARY KEY, total int);
INSERT INTO orders VALUES (1, 10), (2, 0);
\attach postgres
SET headgate.tags = 'part=loads';
> SET
CREATE TABLE orders AS SELECT * FROM shop.public.orders;
> SELECT 2
MERGE INTO orders t USING shop.public.orders s ON t.id = s.id WHEN MATCHED THEN UPDATE SET total = s.total + 1 WHEN NOT MATCHED THEN INSERT *;
> MERGE 2
CREATE TABLE copied AS SELECT * FROM orders;
> SELECT 2
INSERT INTO copied SELECT id + 2, total FROM copied;
> INSERT 0 2
UPDATE copied SET total = 0 WHERE id = 1;
> UPDATE 1
DELETE FROM copied WHERE id = 2;
> DELETE 1
SELECT count(*) FROM orders a, orders b, copied;
> count
> 12
> SELECT 1
TRUNCATE orders, copied;
> TRUNCATE TABLE
-- These touch no object.
SELECT 1;
> ?column?
> 1
> SELECT 1
SHOW TABLES;
> catalog_name | schema_name | table_name
> main | public | copied
> main | public | orders
> SHOW
SELECT * FROM nowhere;
> ERROR 42P01: relation "nowhere" does not exist
> HINT: SHOW TABLES lists those that you may see.
-- An event's snapshot is the one that its statement added to its table.
SELECT e.action, e.object_name, e.outcome, e.row_count, s.table_name AS snapshot_of
FROM system.access_events e LEFT JOIN system.snapshots s USING (statement_id, snapshot_id)
WHERE tags = 'part=loads' ORDER BY event_id;
> action | object_name | outcome | row_count | snapshot_of
> CREATE TABLE AS | main.public.orders | allowed | 2 | orders
> SELECT | shop.public.orders | allowed | \N | \N
> USE CONNECTION | shop_db | allowed | \N | \N
> READ | shop_password | allowed | \N | \N
> MERGE | main.public.orders | allowed | 2 | orders
> SELECT | shop.public.orders | allowed | \N | \N
> USE CONNECTION | shop_db | allowed | \N | \N
> READ | shop_password | allowed | \N | \N
> CREATE TABLE AS | main.public.copied | allowed | 2 | copied
> SELECT | main.public.orders | allowed | \N | \N
> INSERT | main.public.copied | allowed | 2 | copied
> UPDATE | main.public.copied | allowed | 1 | copied
> DELETE | main.public.copied | allowed | 1 | copied
> SELECT | main.public.orders | allowed | 1 | \N
> SELECT | main.public.copied | allowed | 1 | \N
> TRUNCATE TABLE | main.public.orders | allowed | \N | orders
> TRUNCATE TABLE | main.public.copied | allowed | \N | copied
> SELECT 17

SET headgate.tags = 'part=objects';
> SET
CREATE CATALOG finance;
> CREATE CATALOG
CREATE SCHEMA finance.ledger;
> CREATE SCHEMA
CREATE TABLE finance.ledger.t (id int);
> CREATE TABLE
ALTER TABLE finance.ledger.t RENAME TO u;
> ALTER TABLE
CREATE ROLE staff;
> CREATE ROLE
CREATE USER ana PASSWORD 'ana-password' IN ROLE staff;
> CREATE ROLE
ALTER SCHEMA finance.ledger OWNER TO staff;
> ALTER SCHEMA
REASSIGN OWNED BY staff TO admin;
> REASSIGN OWNED
COMMENT ON CATALOG finance IS 'Money';
> COMMENT
GRANT SELECT, INSERT ON orders, copied TO staff;
> GRANT
REVOKE INSERT ON orders FROM staff;
> REVOKE
CREATE CONNECTION other TYPE POSTGRESQL OPTIONS (host '127.0.0.1', port ${pg_port}, user 'u', password 'literal');
> NOTICE: the value of "password" is stored as the secret other_password
> HINT: Others need READ on that secret to use the connection. Change it with ALTER SECRET other_password AS '...'.
> CREATE CONNECTION
DROP CONNECTION other;
> DROP CONNECTION
DROP CATALOG finance CASCADE;
> NOTICE: drop cascades to table finance.ledger.u
> NOTICE: drop cascades to schema finance.ledger
> NOTICE: drop cascades to schema finance.public
> DROP CATALOG
SELECT action, object_kind, object_name, outcome FROM system.access_events WHERE tags = 'part=objects' ORDER BY event_id;
> action | object_kind | object_name | outcome
> CREATE CATALOG | catalog | finance | allowed
> CREATE SCHEMA | schema | finance.ledger | allowed
> CREATE TABLE | table | finance.ledger.t | allowed
> ALTER TABLE | table | finance.ledger.t | allowed
> CREATE ROLE | role | staff | allowed
> CREATE ROLE | role | ana | allowed
> MANAGE ROLES | role | staff | allowed
> ALTER SCHEMA | schema | finance.ledger | allowed
> MEMBERSHIP | role | staff | allowed
> REASSIGN OWNED | role | staff | allowed
> REASSIGN OWNED | schema | finance.ledger | allowed
> MEMBERSHIP | role | admin | allowed
> COMMENT | catalog | finance | allowed
> GRANT | table | main.public.orders | allowed
> GRANT | table | main.public.copied | allowed
> REVOKE | table | main.public.orders | allowed
> CREATE CONNECTION | connection | other | allowed
> CREATE CONNECTION | secret | other_password | allowed
> DROP CONNECTION | connection | other | allowed
> DROP CONNECTION | secret | other_password | allowed
> DROP CATALOG | catalog | finance | allowed
> DROP CATALOG | table | finance.ledger.u | allowed
> DROP CATALOG | schema | finance.ledger | allowed
> DROP CATALOG | schema | finance.public | allowed
> SELECT 24

-- Preparing a query of a source has events of its own, since it asks the source for its columns.
SET headgate.tags = 'part=reads';
> SET
SELECT * FROM shop.public.orders;
> id | total
> 1 | 10
> 2 | 0
> SELECT 2
SELECT * FROM remote_query('shop_db', query => 'select 1 AS one');
> one
> 1
> SELECT 1
DESCRIBE orders;
> column_name | type | source_type | iceberg_type | nullable | primary_key | default | comment
> id | integer | \N | int | f | t | \N | \N
> total | integer | \N | int | t | f | \N | \N
> DESCRIBE
SELECT action, object_name, outcome, row_count FROM system.access_events WHERE tags = 'part=reads' AND action <> 'PREPARE' ORDER BY event_id;
> action | object_name | outcome | row_count
> SELECT | shop.public.orders | allowed | 2
> USE CONNECTION | shop_db | allowed | 2
> READ | shop_password | allowed | 2
> REMOTE QUERY | shop_db | allowed | 1
> READ | shop_password | allowed | 1
> DESCRIBE | main.public.orders | allowed | 2
> SELECT 6

-- A write shares the fate of its transaction. A read has happened whatever follows.
SET headgate.tags = 'part=failures';
> SET
CREATE TABLE ratios AS SELECT 1 / total AS ratio FROM shop.public.orders;
> ERROR 22012: division by zero
BEGIN;
> BEGIN
INSERT INTO orders VALUES (3, 30);
> INSERT 0 1
SELECT count(*) FROM orders;
> count
> 1
> SELECT 1
ROLLBACK;
> ROLLBACK
BEGIN;
> BEGIN
INSERT INTO orders VALUES (4, 40);
> INSERT 0 1
ALTER TABLE orders RENAME TO renamed;
> ALTER TABLE
INSERT INTO renamed VALUES (5, 50);
> INSERT 0 1
COMMIT;
> COMMIT
BEGIN;
> BEGIN
DELETE FROM renamed;
> DELETE 2
\restart
SELECT action, object_name, outcome, reason, row_count, snapshot_id IS NOT NULL AS has_snapshot
FROM system.access_events WHERE tags = 'part=failures' ORDER BY event_id;
> action | object_name | outcome | reason | row_count | has_snapshot
> CREATE TABLE AS | main.public.ratios | failed | division by zero | \N | f
> SELECT | shop.public.orders | failed | division by zero | \N | f
> USE CONNECTION | shop_db | failed | division by zero | \N | f
> READ | shop_password | failed | division by zero | \N | f
> INSERT | main.public.orders | failed | the transaction was rolled back | \N | f
> SELECT | main.public.orders | allowed | \N | 1 | f
> INSERT | main.public.orders | allowed | \N | 1 | t
> ALTER TABLE | main.public.orders | allowed | \N | \N | f
> INSERT | main.public.renamed | allowed | \N | 1 | t
> DELETE | main.public.renamed | failed | the gateway stopped before the statement or its transaction ended | \N | f
> SELECT 10

-- A denied statement has events only for what was denied.
\connect ana wrong
> FATAL 28P01: password authentication failed for user "ana"
> HINT: Check the user name and the password. An administrator can set a new one with ALTER USER.
\connect nobody wrong
> FATAL 28P01: password authentication failed for user "nobody"
> HINT: Check the user name and the password. An administrator can set a new one with ALTER USER.
\connect ana ana-password
INSERT INTO copied SELECT * FROM shop.public.orders;
> ERROR 42501: permission denied for table shop.public.orders
> HINT: GRANT SELECT ON TABLE shop.public.orders TO ana; GRANT USE CONNECTION ON CONNECTION shop_db TO ana; GRANT READ ON SECRET shop_password TO ana;
\restart
SELECT principal, via, action, object_name, outcome, reason, statement, client_addr LIKE '127.0.0.1%' AS is_local
FROM system.access_events WHERE principal <> 'admin' ORDER BY event_id;
> principal | via | action | object_name | outcome | reason | statement | is_local
> ana | sql | LOGIN | main | denied | password authentication failed for user "ana" | \N | t
> nobody | sql | LOGIN | main | denied | password authentication failed for user "nobody" | \N | t
> ana | sql | LOGIN | main | allowed | \N | \N | t
> ana | sql | SELECT | shop.public.orders | denied | permission denied for table shop.public.orders | INSERT INTO copied SELECT * FROM shop.public.orders | t
> ana | sql | USE CONNECTION | shop_db | denied | permission denied for connection shop_db | INSERT INTO copied SELECT * FROM shop.public.orders | t
> ana | sql | READ | shop_password | denied | permission denied for secret shop_password | INSERT INTO copied SELECT * FROM shop.public.orders | t
> SELECT 6
