-- Reads that could miss or repeat rows.
\use postgres
CREATE TABLE tree (id int, g int, filler text) PARTITION BY LIST (g);
CREATE TABLE tree_0 PARTITION OF tree FOR VALUES IN (0) PARTITION BY HASH (id);
CREATE TABLE tree_00 PARTITION OF tree_0 FOR VALUES WITH (MODULUS 1, REMAINDER 0);
CREATE TABLE tree_rest PARTITION OF tree DEFAULT;
INSERT INTO tree SELECT i, i % 2, repeat('x', 1000) FROM generate_series(1, 20000) i;
CREATE TABLE parent (id int PRIMARY KEY);
CREATE TABLE child (extra text) INHERITS (parent);
INSERT INTO parent VALUES (1);
INSERT INTO child VALUES (1, 'again');
\attach postgres

-- The tree is large enough to be read in ranges, with statistics and without.
CREATE TABLE tree AS SELECT * FROM shop.public.tree;
> SELECT 20000
SELECT count(*), count(DISTINCT id), sum(id) FROM tree;
> count | count | sum
> 20000 | 20000 | 200010000
> SELECT 1
\use postgres
ANALYZE tree;
INSERT INTO tree SELECT i, 0, repeat('x', 1000) FROM generate_series(20001, 21000) i;
\use admin
SELECT count(*), count(DISTINCT id), sum(id) FROM shop.public.tree;
> count | count | sum
> 21000 | 21000 | 220510500
> SELECT 1
SELECT count(*), count(DISTINCT id) FROM shop.public.tree WHERE g = 0;
> count | count
> 11000 | 11000
> SELECT 1

-- A parent's key does not bind its children, so it is not carried over.
CREATE TABLE parent AS SELECT * FROM shop.public.parent;
> SELECT 2
\iceberg parent
> id int
> 1
> 1

-- Row-level security hides no row unless the connection asks for it.
\use postgres
CREATE ROLE ${pg_database} LOGIN PASSWORD 'loader-password';
CREATE TABLE guarded (id int PRIMARY KEY);
INSERT INTO guarded VALUES (1), (2), (3);
GRANT SELECT ON guarded TO ${pg_database};
ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
CREATE POLICY one ON guarded USING (id = 1);
\use admin
ALTER SECRET shop_password AS 'loader-password';
> ALTER SECRET
ALTER CONNECTION shop_db OPTIONS (user '${pg_database}');
> ALTER CONNECTION
\mask PostgreSQL 17\S*
VALIDATE CONNECTION shop_db;
> check | ok | detail | remedy
> connect | t | logged in to database ${pg_database} as ${pg_database} | \N
> version | t | * | \N
> tls | t | not encrypted, under sslmode 'prefer' | \N
> tables | t | 1 of 4 tables can be read; not public.child, public.parent, public.tree | GRANT USAGE ON SCHEMA public TO ${pg_database}; GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${pg_database};
> row security | f | policies may hide rows of public.guarded | ALTER ROLE ${pg_database} BYPASSRLS;
> VALIDATE CONNECTION
CREATE TABLE guarded AS SELECT * FROM shop.public.guarded;
> ERROR 42501: query would be affected by row-level security policy for table "guarded"
> HINT: The source of connection "shop_db" reported this. To read every row, run there: ALTER ROLE ${pg_database} BYPASSRLS. To read the rows that the policies show, ALTER CONNECTION shop_db OPTIONS (row_security 'filter').
SELECT * FROM shop.public.parent;
> ERROR 42501: permission denied for table parent
> HINT: The source of connection "shop_db" reported this. Grant the privilege there to ${pg_database}; VALIDATE CONNECTION shop_db prints the SQL.
ALTER CONNECTION shop_db OPTIONS (row_security 'filter');
> ALTER CONNECTION
SELECT * FROM shop.public.guarded;
> id
> 1
> SELECT 1
ALTER CONNECTION shop_db OPTIONS (row_security 'error');
> ALTER CONNECTION
\use postgres
ALTER ROLE ${pg_database} BYPASSRLS;
\use admin
CREATE TABLE guarded AS SELECT * FROM shop.public.guarded;
> SELECT 3
