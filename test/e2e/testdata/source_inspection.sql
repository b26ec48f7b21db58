-- Looking at a source: SHOW, DESCRIBE, EXPLAIN and remote_query.
\mask w_\w+\.ds_\w+
\use postgres
CREATE SCHEMA billing;
CREATE TABLE billing.invoices (id int);
CREATE TABLE orders (id int PRIMARY KEY, status varchar(8) NOT NULL, total numeric, parts numeric[], paid money, placed_at timestamptz);
COMMENT ON COLUMN orders.total IS 'With tax';
INSERT INTO orders VALUES (1, 'open', 10.5, NULL, 1, '2031-01-01 10:00+00'), (2, 'shipped', 20, NULL, 2, '2031-02-01 10:00+00');
CREATE VIEW open_orders AS SELECT id FROM orders WHERE status = 'open';
\attach postgres
SHOW SCHEMAS IN shop;
> catalog_name | schema_name
> shop | billing
> shop | public
> SHOW
SHOW TABLES IN shop;
> catalog_name | schema_name | table_name
> shop | billing | invoices
> shop | public | open_orders
> shop | public | orders
> SHOW
SHOW TABLES IN shop.billing;
> catalog_name | schema_name | table_name
> shop | billing | invoices
> SHOW
SHOW TABLES IN shop.biling;
> NOTICE: shop has no schema biling with a table that you can read
> HINT: SHOW SCHEMAS IN shop lists those that have one.
> catalog_name | schema_name | table_name
> SHOW
DESCRIBE shop.public.orders;
> column_name | type | source_type | iceberg_type | nullable | primary_key | default | comment
> id | integer | integer | int | f | t | \N | \N
> status | character varying(8) | character varying(8) | string | f | f | \N | \N
> total | numeric | numeric | decimal(38, s) if every value fits, else string | t | f | \N | With tax
> parts | numeric[] | numeric[] | list<decimal(38, s) if every value fits, else string> | t | f | \N | \N
> paid | numeric(19,2) | money | decimal(19, 2) | t | f | \N | \N
> placed_at | timestamp with time zone | timestamp with time zone | timestamptz | t | f | \N | \N
> DESCRIBE
DESCRIBE shop.public.order;
> ERROR 42P01: relation "shop.public."order"" does not exist
> HINT: Did you mean "orders"?
DESCRIBE shop.public.invoices;
> ERROR 42P01: relation "shop.public.invoices" does not exist
> HINT: Did you mean shop.billing.invoices?
CREATE TABLE orders AS SELECT * FROM shop.public.orders;
> SELECT 2
DESCRIBE orders;
> column_name | type | source_type | iceberg_type | nullable | primary_key | default | comment
> id | integer | \N | int | f | t | \N | \N
> status | character varying(8) | \N | string | f | f | \N | \N
> total | numeric | \N | decimal(38, 9) | t | f | \N | With tax
> parts | numeric[] | \N | list<decimal(38, 9)> | t | f | \N | \N
> paid | numeric(19,2) | \N | decimal(19, 2) | t | f | \N | \N
> placed_at | timestamp with time zone | \N | timestamptz | t | f | \N | \N
> DESCRIBE
SELECT * FROM shop.public.open_orders;
> id
> 1
> SELECT 1
DELETE FROM shop.public.orders;
> ERROR 42809: cannot change "shop.public.orders": the foreign catalog "shop" is read-only
> HINT: Copy the rows into a table of your own with CREATE TABLE ... AS SELECT.

EXPLAIN CREATE TABLE copy AS SELECT id, paid, total FROM shop.public.orders WHERE status = 'open' AND placed_at >= '2031-01-01';
> QUERY PLAN
> CREATE TABLE AS main.public.copy
>   Coordinates: assigned when the table is created
>   Path: direct load
>   Read shop.public.orders
>     Connection: shop_db
>     Pushed down: SELECT "id", "paid"::numeric, "total" FROM "public"."orders" WHERE (("status" = 'open'::varchar) AND ("placed_at" >= '2031-01-01 00:00:00+00'::timestamptz))
>   Types
>     id: integer -> int
>     paid: money -> decimal(19, 2)
>     total: numeric -> decimal(38, s) if every value fits, else string
>   Privileges
>     CREATE ON SCHEMA main.public
>     SELECT ON TABLE shop.public.orders
>     USE CONNECTION ON CONNECTION shop_db
>     READ ON SECRET shop_password
> EXPLAIN
EXPLAIN WITH source AS (SELECT * FROM shop.public.orders) SELECT id FROM source WHERE status LIKE 'o%' LIMIT 5 OFFSET 2;
> QUERY PLAN
> SELECT
>   Path: embedded engine
>   Read shop.public.orders
>     Connection: shop_db
>     Pushed down: SELECT "id" FROM "public"."orders" WHERE (("status" COLLATE "C") LIKE 'o%'::text) LIMIT 7
>   Privileges
>     SELECT ON TABLE shop.public.orders
>     USE CONNECTION ON CONNECTION shop_db
>     READ ON SECRET shop_password
> EXPLAIN
-- What the source does not compute stays in the gateway, and then so does the limit.
EXPLAIN SELECT id FROM shop.public.orders WHERE id > 1 AND upper(status) = 'OPEN' LIMIT 5;
> QUERY PLAN
> SELECT
>   Path: embedded engine
>   Read shop.public.orders
>     Connection: shop_db
>     Pushed down: SELECT "id", "status" FROM "public"."orders" WHERE ("id" > '1'::integer)
>   Privileges
>     SELECT ON TABLE shop.public.orders
>     USE CONNECTION ON CONNECTION shop_db
>     READ ON SECRET shop_password
> EXPLAIN
-- Only ON may thin the optional side of an outer join.
EXPLAIN SELECT o.id FROM orders o LEFT JOIN shop.public.orders s ON s.id = o.id AND s.status = 'open' WHERE s.id IS NULL;
> QUERY PLAN
> SELECT
>   Path: embedded engine
>   Read main.public.orders
>     Coordinates: *
>     Columns: id
>   Read shop.public.orders
>     Connection: shop_db
>     Pushed down: SELECT "id" FROM "public"."orders" WHERE ("status" = 'open'::varchar)
>   Privileges
>     SELECT ON TABLE main.public.orders
>     SELECT ON TABLE shop.public.orders
>     USE CONNECTION ON CONNECTION shop_db
>     READ ON SECRET shop_password
> EXPLAIN
EXPLAIN SELECT id FROM shop.public.orders WHERE 1 = 0;
> QUERY PLAN
> SELECT
>   Path: embedded engine
>   Read shop.public.orders
>     Connection: shop_db
>     Pushed down: SELECT "id" FROM "public"."orders" WHERE ('1'::integer = '0'::integer)
>   Privileges
>     SELECT ON TABLE shop.public.orders
>     USE CONNECTION ON CONNECTION shop_db
>     READ ON SECRET shop_password
> EXPLAIN

SELECT * FROM remote_query('shop_db', query => 'select status, sum(total), array_agg(id) from orders group by 1;');
> status | sum | array_agg
> open | 10.5 | {1}
> shipped | 20 | {2}
> SELECT 2
EXPLAIN SELECT n FROM remote_query('shop_db', query => 'select 1 as n') WHERE n = 1;
> QUERY PLAN
> SELECT
>   Path: embedded engine
>   Read remote_query
>     Connection: shop_db
>     Pushed down: SELECT c1 FROM (select 1 as n ) AS remote_query(c1)
>   Privileges
>     REMOTE QUERY ON CONNECTION shop_db
>     USE CONNECTION ON CONNECTION shop_db
>     READ ON SECRET shop_password
> EXPLAIN
CREATE TABLE thirds AS SELECT * FROM remote_query('shop_db', query => 'select id, total / 3 as third from orders');
> SELECT 2
SELECT * FROM thirds;
> id | third
> 1 | 3.5
> 2 | 6.6666666666666667
> SELECT 2
SELECT * FROM remote_query('shop_db', query => 'delete from orders');
> ERROR 25006: a remote query can only read
> HINT: remote_query takes one SELECT, WITH, VALUES or TABLE statement.
SELECT * FROM remote_query('shop_db', query => 'with gone as (delete from orders returning id) select * from gone');
> ERROR 0A000: WITH clause containing a data-modifying statement must be at the top level
> HINT: The source of connection "shop_db" reported this. Correct the remote query, or the view that the statement reads.
SELECT * FROM remote_query('shop_db', query => 'select 1; select 2');
> ERROR 42601: a remote query must be exactly one statement
> HINT: remote_query takes one SELECT, WITH, VALUES or TABLE statement.
SELECT * FROM remote_query('shop_db', query => 'select * from nowhere');
> ERROR 42P01: relation "nowhere" does not exist
> HINT: The source of connection "shop_db" reported this. Correct the remote query, or the view that the statement reads.
SELECT * FROM remote_query('shop', query => 'select 1');
> ERROR 42704: connection "shop" does not exist
> HINT: SHOW CONNECTIONS lists those that you may see.
