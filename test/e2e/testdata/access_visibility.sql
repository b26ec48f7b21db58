-- What a user learns of objects on which she has no privilege.
\use postgres
CREATE TABLE orders (id int);
CREATE TABLE salaries (id int);
\attach postgres
CREATE CATALOG finance;
> CREATE CATALOG
CREATE SCHEMA finance.hidden;
> CREATE SCHEMA
CREATE TABLE finance.hidden.bonuses AS SELECT 1 AS amount;
> SELECT 1
CREATE TABLE finance.public.budget AS SELECT 1 AS amount;
> SELECT 1
CREATE ROLE board;
> CREATE ROLE
GRANT SELECT ON CATALOG finance TO board;
> GRANT
CREATE USER ana PASSWORD 'ana-password';
> CREATE ROLE
\connect ana ana-password
SHOW CATALOGS;
> name | owner | comment
> SHOW
SHOW SCHEMAS IN finance;
> catalog_name | schema_name
> SHOW
SHOW TABLES IN finance;
> catalog_name | schema_name | table_name
> SHOW
SHOW CONNECTIONS;
> name | owner | comment
> SHOW
SHOW SECRETS;
> name | owner | comment
> SHOW
SHOW ROLES;
> name | owner | comment
> ana | \N | \N
> SHOW
SELECT (SELECT count(*) FROM system.catalogs) + (SELECT count(*) FROM system.schemas) + (SELECT count(*) FROM system.tables)
  + (SELECT count(*) FROM system.snapshots) + (SELECT count(*) FROM system.connections) + (SELECT count(*) FROM system.secrets)
  + (SELECT count(*) FROM system.grants) AS rows_in_all_views;
> rows_in_all_views
> 0
> SELECT 1
SELECT principal FROM system.access_events UNION SELECT principal FROM system.activity;
> principal
> ana
> SELECT 1

-- No suggestion names them, and no error gets as far as their columns.
SELECT * FROM finance.hidden.bonusses;
> ERROR 42P01: relation "finance.hidden.bonusses" does not exist
> HINT: SHOW TABLES lists those that you may see.
SELECT * FROM bonuses;
> ERROR 42P01: relation "bonuses" does not exist
> HINT: SHOW TABLES lists those that you may see.
SELECT * FROM finance.hiden.bonuses;
> ERROR 42P01: relation "finance.hiden.bonuses" does not exist
> DETAIL: The schema "finance.hiden" does not exist.
> HINT: SHOW SCHEMAS lists those that you may see.
VALIDATE CONNECTION shop_bd;
> ERROR 42704: connection "shop_bd" does not exist
> HINT: SHOW CONNECTIONS lists those that you may see.
SELECT amont FROM finance.hidden.bonuses;
> ERROR 42501: permission denied for table finance.hidden.bonuses
> HINT: GRANT SELECT ON TABLE finance.hidden.bonuses TO ana;
DESCRIBE finance.hidden.bonuses;
> ERROR 42501: permission denied for table finance.hidden.bonuses
> HINT: GRANT SELECT ON TABLE finance.hidden.bonuses TO ana;
EXPLAIN SELECT * FROM finance.hidden.bonuses;
> ERROR 42501: permission denied for table finance.hidden.bonuses
> HINT: GRANT SELECT ON TABLE finance.hidden.bonuses TO ana;
DESCRIBE CONNECTION shop_db;
> ERROR 42501: permission denied for connection shop_db
> HINT: GRANT USE CONNECTION ON CONNECTION shop_db TO ana;
ALTER CONNECTION shop_db OPTIONS (DROP sslkey);
> ERROR 42501: must be owner of connection shop_db
> HINT: Ask its owner to run the statement, or to run: ALTER CONNECTION shop_db OWNER TO ana;

-- Nor do her own events list what a denied statement would have reached.
DROP CATALOG finance CASCADE;
> ERROR 42501: must be owner of catalog finance
> HINT: Ask its owner to run the statement, or to run: ALTER CATALOG finance OWNER TO ana;
DROP CATALOG main;
> ERROR 42501: must be owner of catalog main
> HINT: Ask its owner to run the statement, or to run: ALTER CATALOG main OWNER TO ana;
REASSIGN OWNED BY admin TO ana;
> ERROR 42501: must be a member of role admin
> HINT: GRANT admin TO ana;
SELECT action, object_name, outcome FROM system.access_events WHERE action IN ('DROP CATALOG', 'REASSIGN OWNED') ORDER BY event_id;
> action | object_name | outcome
> DROP CATALOG | finance | denied
> DROP CATALOG | main | denied
> REASSIGN OWNED | admin | denied
> SELECT 3

-- One privilege shows its object and the way down to it.
\use admin
GRANT INSERT ON finance.public.budget TO ana;
> GRANT
GRANT SELECT ON shop.public.orders TO ana;
> GRANT
GRANT USE CONNECTION ON CONNECTION shop_db TO ana;
> GRANT
GRANT READ ON SECRET shop_password TO ana;
> GRANT
\use ana
SHOW CATALOGS;
> name | owner | comment
> finance | admin | \N
> shop | admin | \N
> SHOW
SHOW SCHEMAS IN finance;
> catalog_name | schema_name
> finance | public
> SHOW
SHOW TABLES IN finance;
> catalog_name | schema_name | table_name
> finance | public | budget
> SHOW
SHOW TABLES IN shop;
> catalog_name | schema_name | table_name
> shop | public | orders
> SHOW
DESCRIBE finance.public.budget;
> column_name | type | source_type | iceberg_type | nullable | primary_key | default | comment
> amount | integer | \N | int | t | f | \N | \N
> DESCRIBE
SELECT * FROM finance.public.budgte;
> ERROR 42P01: relation "finance.public.budgte" does not exist
> HINT: Did you mean "budget"?
SELECT * FROM budget;
> ERROR 42P01: relation "budget" does not exist
> HINT: Did you mean finance.public.budget?
SELECT * FROM shop.public.salarys;
> ERROR 42501: permission denied for table shop.public.salarys
> HINT: GRANT SELECT ON TABLE shop.public.salarys TO ana;
SELECT grantee, privilege, object_name FROM system.grants;
> grantee | privilege | object_name
> ana | INSERT | finance.public.budget
> ana | READ | shop_password
> ana | SELECT | shop.public.orders
> ana | USE CONNECTION | shop_db
> SELECT 4

\use admin
GRANT AUDIT ON WORKSPACE TO ana;
> GRANT
\use ana
SELECT principal FROM system.access_events UNION SELECT principal FROM system.activity;
> principal
> admin
> ana
> SELECT 2
SELECT table_name FROM system.tables;
> table_name
> budget
> SELECT 1
