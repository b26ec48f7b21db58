-- SQLite's declared types are believed only as far as each value bears them out.
\use sqlite
CREATE TABLE good (id integer PRIMARY KEY, n bigint, r real, price decimal(10,2), plain numeric, yes boolean, day date,
  at datetime, instant timestamptz, note varchar(3) NOT NULL, bytes blob, untyped);
INSERT INTO good VALUES
  (1, -9223372036854775808, 0.1, 19.99, 0.1, 1, '2031-01-01', '2031-01-01T10:00:00.123456Z', '2031-01-01 10:00+02:00', 'longer than 3', x'00ff', 7),
  (2, '42', 9e999, 5, 9007199254740993, 0, NULL, '2031-01-01', NULL, '', x'', 'seven');
CREATE TABLE loose (id integer PRIMARY KEY, qty integer, at datetime);
INSERT INTO loose VALUES (1, 4, '2031-01-01 10:00'), (2, 'n/a', 1925028000), (3, 2.5, NULL);
CREATE TABLE "Odd Names" ("a.b" text COLLATE NOCASE, "x y" decimal(4,1), raw text);
INSERT INTO "Odd Names" VALUES ('a', 1.25, 'fine'), ('A', 1, CAST(x'ff00' AS text));
CREATE VIEW totals AS SELECT id, n, n + 1 AS next FROM good WHERE id = 2;
\attach sqlite
VALIDATE CONNECTION lite_db;
> check | ok | detail | remedy
> connect | t | opened ${files}/lite.db for reading | \N
> tables | t | tables and views: 4 | \N
> VALIDATE CONNECTION
SHOW TABLES IN lite;
> catalog_name | schema_name | table_name
> lite | main | Odd Names
> lite | main | good
> lite | main | loose
> lite | main | totals
> SHOW
DESCRIBE lite.main.good;
> column_name | type | source_type | iceberg_type | nullable | primary_key | default | comment
> id | bigint | INTEGER | long | f | t | \N | \N
> n | bigint | bigint | long | t | f | \N | \N
> r | double precision | REAL | double | t | f | \N | \N
> price | numeric(10,2) | decimal(10,2) | decimal(10, 2) | t | f | \N | \N
> plain | numeric | numeric | decimal(38, s) if every value fits, else string | t | f | \N | \N
> yes | boolean | boolean | boolean | t | f | \N | \N
> day | date | date | date | t | f | \N | \N
> at | timestamp without time zone | datetime | timestamp | t | f | \N | \N
> instant | timestamp with time zone | timestamptz | timestamptz | t | f | \N | \N
> note | text | varchar(3) | string | f | f | \N | \N
> bytes | bytea | BLOB | binary | t | f | \N | \N
> untyped | text | \N | string | t | f | \N | \N
> DESCRIBE

CREATE TABLE good AS SELECT * FROM lite.main.good;
> SELECT 2
SELECT * FROM good;
> id | n | r | price | plain | yes | day | at | instant | note | bytes | untyped
> 1 | -9223372036854775808 | 0.1 | 19.99 | 0.1 | t | 2031-01-01 | 2031-01-01 10:00:00.123456 | 2031-01-01 08:00:00+00 | longer than 3 | \x00ff | 7
> 2 | 42 | Infinity | 5.00 | 9007199254740993 | f | \N | 2031-01-01 00:00:00 | \N |  | \x | seven
> SELECT 2
\iceberg good
> id long required key | n long | r double | price decimal(10, 2) | plain decimal(38, 9) | yes boolean | day date | at timestamp | instant timestamptz | note string required | bytes binary | untyped string
> 1 | -9223372036854775808 | 0.1 | 19.99 | 0.100000000 | t | 2031-01-01 | 2031-01-01 10:00:00.123456 | 2031-01-01 08:00:00+00 | longer than 3 | \x00ff | 7
> 2 | 42 | Infinity | 5.00 | 9007199254740993.000000000 | f | \N | 2031-01-01 00:00:00 | \N |  | \x | seven
CREATE TABLE joined AS SELECT s.* FROM lite.main.good s JOIN good USING (id);
> SELECT 2
\iceberg joined
> id long | n long | r double | price decimal(10, 2) | plain decimal(38, 9) | yes boolean | day date | at timestamp | instant timestamptz | note string | bytes binary | untyped string
> 1 | -9223372036854775808 | 0.1 | 19.99 | 0.100000000 | t | 2031-01-01 | 2031-01-01 10:00:00.123456 | 2031-01-01 08:00:00+00 | longer than 3 | \x00ff | 7
> 2 | 42 | Infinity | 5.00 | 9007199254740993.000000000 | f | \N | 2031-01-01 00:00:00 | \N |  | \x | seven
MERGE INTO good t USING lite.main.good s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 2
SELECT count(*) FROM system.snapshots WHERE table_name = 'good';
> count
> 1
> SELECT 1
SELECT * FROM lite.main.totals;
> id | n | next
> 2 | 42 | 43
> SELECT 1

CREATE TABLE loose AS SELECT * FROM lite.main.loose;
> ERROR 22P02: cannot store lite.main.loose.qty = 'n/a' as bigint
> DETAIL: Row with id = 2, rowid = 2. Nothing was committed.
> HINT: Use qty::text, or ALTER CONNECTION lite_db OPTIONS (on_unrepresentable 'null').
CREATE TABLE loose AS SELECT id, qty::text, at FROM lite.main.loose ORDER BY id;
> ERROR 22007: cannot store lite.main.loose.at = 1925028000 as timestamp without time zone
> DETAIL: Row with id = 2, rowid = 2. Nothing was committed.
> HINT: Use at::text, or ALTER CONNECTION lite_db OPTIONS (on_unrepresentable 'null').
-- A filter does not judge a stray value by SQLite's rules either.
SELECT id FROM lite.main.loose WHERE qty < 3;
> ERROR 22P02: cannot store lite.main.loose.qty = 'n/a' as bigint
> DETAIL: Row with id = 2, rowid = 2. Nothing was committed.
> HINT: Use qty::text, or ALTER CONNECTION lite_db OPTIONS (on_unrepresentable 'null').
CREATE TABLE loose AS SELECT id, qty::text, CAST(at AS text) FROM lite.main.loose;
> SELECT 3
\iceberg loose
> id long required key | qty string | at string
> 1 | 4 | 2031-01-01 10:00:00
> 2 | n/a | 1925028000
> 3 | 2.5 | \N
MERGE INTO loose t USING (SELECT id, qty::text, at::text FROM lite.main.loose) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 3
SELECT id, qty::varchar, at::varchar(10) FROM lite.main.loose;
> id | qty | at
> 1 | 4 | 2031-01-01
> 2 | n/a | 1925028000
> 3 | 2.5 | \N
> SELECT 3
SELECT qty FROM remote_query('lite_db', query => 'select qty from loose');
> ERROR 22P02: cannot store remote_query column qty = 'n/a' as bigint
> DETAIL: Row 2 of the result. Nothing was committed.
> HINT: Use qty::text, or ALTER CONNECTION lite_db OPTIONS (on_unrepresentable 'null').
SELECT qty::text, kind FROM remote_query('lite_db', query => 'select qty, typeof(qty) as kind from loose');
> qty | kind
> 2.5 | real
> 4 | integer
> n/a | text
> SELECT 3

SELECT "a.b" FROM lite.main."Odd Names" WHERE "a.b" = 'a';
> a.b
> a
> SELECT 1
SELECT "x y" FROM lite.main."Odd Names";
> ERROR 22003: cannot store lite.main."Odd Names"."x y" = '1.25' as numeric(4,1)
> DETAIL: Row with rowid = 1. Nothing was committed.
> HINT: Use "x y"::text, or ALTER CONNECTION lite_db OPTIONS (on_unrepresentable 'clamp').
SELECT raw FROM lite.main."Odd Names";
> ERROR 22021: cannot store lite.main."Odd Names".raw = '\xff00' as UTF-8 text
> DETAIL: Row with rowid = 2. Nothing was committed.
> HINT: Use hex(raw) in a remote_query, or ALTER CONNECTION lite_db OPTIONS (on_unrepresentable 'null').
SELECT * FROM remote_query('lite_db', query => 'select hex(raw) from "Odd Names"');
> hex(raw)
> 66696E65
> FF00
> SELECT 2
SELECT * FROM lite.main."odd names";
> ERROR 42P01: relation "lite.main."odd names"" does not exist
> HINT: Did you mean "Odd Names"?
SELECT * FROM remote_query('lite_db', query => 'delete from loose');
> ERROR 25006: a remote query can only read
> HINT: remote_query takes one SELECT, WITH or VALUES statement.

-- A key carries over unless the rows at hand break it, as SQLite allows.
\use sqlite
CREATE TABLE coded (code text PRIMARY KEY);
INSERT INTO coded VALUES ('a');
CREATE TABLE hashed (hash blob NOT NULL PRIMARY KEY);
INSERT INTO hashed VALUES ('a'), (x'61');
\use admin
CREATE TABLE coded AS SELECT * FROM lite.main.coded;
> SELECT 1
INSERT INTO coded SELECT * FROM lite.main.coded ON CONFLICT (code) DO NOTHING;
> INSERT 0 0
DESCRIBE lite.main.hashed;
> column_name | type | source_type | iceberg_type | nullable | primary_key | default | comment
> hash | bytea | BLOB | binary | f | f | \N | \N
> DESCRIBE
\use sqlite
INSERT INTO coded VALUES (NULL);
\use admin
DESCRIBE lite.main.coded;
> column_name | type | source_type | iceberg_type | nullable | primary_key | default | comment
> code | text | TEXT | string | t | f | \N | \N
> DESCRIBE

ALTER CONNECTION lite_db OPTIONS (on_unrepresentable 'null');
> ALTER CONNECTION
SELECT * FROM lite.main.loose;
> WARNING 01000: on_unrepresentable replaced values of lite.main.loose.qty: 2
> WARNING 01000: on_unrepresentable replaced values of lite.main.loose.at: 1
> id | qty | at
> 1 | 4 | 2031-01-01 10:00:00
> 2 | \N | \N
> 3 | \N | \N
> SELECT 3
SELECT id FROM lite.main.loose WHERE qty IS NULL;
> WARNING 01000: on_unrepresentable replaced values of lite.main.loose.qty: 2
> id
> 2
> 3
> SELECT 2
ALTER CONNECTION lite_db OPTIONS (on_unrepresentable 'clamp');
> ALTER CONNECTION
SELECT "x y" FROM lite.main."Odd Names";
> WARNING 01000: on_unrepresentable replaced values of lite.main."Odd Names"."x y": 1
> x y
> 1.0
> 1.3
> SELECT 2
