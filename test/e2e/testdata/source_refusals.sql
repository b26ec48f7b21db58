-- What Iceberg cannot hold is refused on both data paths, and each remedy works as its hint spells it.
\use postgres
CREATE TABLE amounts (id int PRIMARY KEY, d numeric(8,3) NOT NULL);
INSERT INTO amounts VALUES (1, 'NaN'), (2, 1.5);
CREATE TABLE leases (id int PRIMARY KEY, ends date, starts timestamptz);
INSERT INTO leases VALUES (1, 'infinity', '-infinity'), (2, '2031-01-01', '2030-01-01 00:00+00');
CREATE TABLE far (id int PRIMARY KEY, at timestamptz);
INSERT INTO far VALUES (4, '294276-12-31 00:00+00');
CREATE TABLE shops (name text, closes time);
INSERT INTO shops VALUES ('bar', '24:00'), ('bakery', '00:00');
CREATE TABLE grids (id int PRIMARY KEY, cells text[]);
INSERT INTO grids VALUES (1, '{p}'), (5, '{{p,q},{r,s}}'), (6, '[-1:0]={p,q}');
CREATE TABLE waits (id int PRIMARY KEY, span interval, days date[]);
INSERT INTO waits VALUES (1, 'infinity', '{infinity}');
\attach postgres
CREATE TABLE ids AS SELECT generate_series AS id FROM generate_series(1, 6);
> SELECT 6

CREATE TABLE t AS SELECT * FROM shop.public.amounts;
> ERROR 22003: cannot store shop.public.amounts.d = 'NaN' as numeric(8,3)
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: Use NULLIF(d, 'NaN') or d::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'null').
CREATE TABLE t AS SELECT * FROM shop.public.amounts JOIN ids USING (id);
> ERROR 22003: cannot store shop.public.amounts.d = 'NaN' as numeric(8,3)
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: Use NULLIF(d, 'NaN') or d::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'null').
CREATE TABLE t AS SELECT id, NULLIF(d, 'NaN') AS d, d::text AS spelled FROM shop.public.amounts;
> SELECT 2
SELECT * FROM t;
> id | d | spelled
> 1 | \N | NaN
> 2 | 1.500 | 1.500
> SELECT 2
SELECT id, NULLIF(d, 'NaN'), d::text FROM shop.public.amounts JOIN ids USING (id);
> id | nullif | d
> 1 | \N | NaN
> 2 | 1.500 | 1.500
> SELECT 2
MERGE INTO t USING (SELECT id, NULLIF(d, 'NaN') AS d, d::text AS spelled FROM shop.public.amounts) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
> MERGE 2

-- A query may show an infinite date; only storing it fails.
SELECT * FROM shop.public.leases;
> id | ends | starts
> 1 | infinity | -infinity
> 2 | 2031-01-01 | 2030-01-01 00:00:00+00
> SELECT 2
CREATE OR REPLACE TABLE t AS SELECT * FROM shop.public.leases;
> ERROR 22008: cannot store shop.public.leases.ends = 'infinity' as an Iceberg date
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: Use NULLIF(ends, 'infinity'), or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'clamp').
CREATE OR REPLACE TABLE t AS SELECT id, NULLIF(ends, 'infinity') AS ends, starts FROM shop.public.leases JOIN ids USING (id);
> ERROR 22008: cannot store shop.public.leases.starts = '-infinity' as an Iceberg timestamptz
> DETAIL: Row (1, null, -infinity). Nothing was committed.
> HINT: Use NULLIF(starts, '-infinity') or starts::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'clamp').
CREATE OR REPLACE TABLE t AS SELECT id, NULLIF(ends, 'infinity') AS ends, NULLIF(starts, '-infinity') AS starts FROM shop.public.leases;
> SELECT 2
SELECT * FROM t;
> id | ends | starts
> 1 | \N | \N
> 2 | 2031-01-01 | 2030-01-01 00:00:00+00
> SELECT 2
MERGE INTO t USING shop.public.leases s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
> ERROR 22008: cannot store shop.public.leases.ends = 'infinity' as an Iceberg date
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: Use NULLIF(ends, 'infinity') or ends::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'clamp').
MERGE INTO t USING shop.public.leases s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET ends = NULLIF(s.ends, 'infinity'), starts = NULLIF(s.starts, '-infinity');
> MERGE 2

CREATE OR REPLACE TABLE t AS SELECT * FROM shop.public.far;
> ERROR 22008: cannot store shop.public.far.at = '294276-12-31 00:00:00+00' as an Iceberg timestamptz
> DETAIL: Row with id = 4. Nothing was committed.
> HINT: Use at::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'clamp').
CREATE OR REPLACE TABLE t AS SELECT id, at::text FROM shop.public.far JOIN ids USING (id);
> SELECT 1
SELECT * FROM t;
> id | at
> 4 | 294276-12-31 00:00:00+00
> SELECT 1

CREATE OR REPLACE TABLE t AS SELECT * FROM shop.public.shops;
> NOTICE: column main.public.t.closes is stored as Iceberg time, which Spark cannot read
> HINT: For Spark, select closes::text instead.
> ERROR 22008: cannot store shop.public.shops.closes = '24:00:00' as an Iceberg time
> DETAIL: Row with ctid = '(0,1)'. Nothing was committed.
> HINT: Use closes::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'clamp').
CREATE OR REPLACE TABLE t AS SELECT * FROM shop.public.shops ORDER BY name;
> NOTICE: column main.public.t.closes is stored as Iceberg time, which Spark cannot read
> HINT: For Spark, select closes::text instead.
> ERROR 22008: cannot store shop.public.shops.closes = '24:00:00' as an Iceberg time
> DETAIL: Row (bar, 24:00:00). Nothing was committed.
> HINT: Use NULLIF(closes, '24:00:00') or closes::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'clamp').
CREATE OR REPLACE TABLE t AS SELECT name, closes::text FROM shop.public.shops;
> SELECT 2
SELECT * FROM t;
> name | closes
> bakery | 00:00:00
> bar | 24:00:00
> SELECT 2

CREATE OR REPLACE TABLE t AS SELECT * FROM shop.public.grids;
> ERROR 2202E: cannot store shop.public.grids.cells = '{{p,q},{r,s}}' as an Iceberg list, which has one dimension and counts from 1
> DETAIL: Row with id = 5. Nothing was committed.
> HINT: Use cells::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'null').
SELECT * FROM shop.public.grids WHERE id <> 5;
> ERROR 2202E: cannot store shop.public.grids.cells = '[-1:0]={p,q}' as an Iceberg list, which has one dimension and counts from 1
> DETAIL: Row with id = 6. Nothing was committed.
> HINT: Use cells::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'null').
CREATE OR REPLACE TABLE t AS SELECT id, cells::text FROM shop.public.grids;
> SELECT 3
SELECT * FROM t;
> id | cells
> 1 | {p}
> 5 | {{p,q},{r,s}}
> 6 | [-1:0]={p,q}
> SELECT 3
-- The cast reaches the source from behind a WITH query, an outer join, a GROUP BY or a remote query.
WITH all_grids AS (SELECT * FROM shop.public.grids) SELECT id, cells::text FROM ids LEFT JOIN all_grids USING (id) WHERE id > 3;
> id | cells
> 4 | \N
> 5 | {{p,q},{r,s}}
> 6 | [-1:0]={p,q}
> SELECT 3
SELECT cells::text, count(*) FROM shop.public.grids GROUP BY 1;
> cells | count
> [-1:0]={p,q} | 1
> {p} | 1
> {{p,q},{r,s}} | 1
> SELECT 3
SELECT cells FROM remote_query('shop_db', query => 'select cells from grids order by id');
> ERROR 2202E: cannot store remote_query column cells = '{{p,q},{r,s}}' as an Iceberg list, which has one dimension and counts from 1
> DETAIL: Row 2 of the result. Nothing was committed.
> HINT: Use cells::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'null').
SELECT cells::text FROM remote_query('shop_db', query => 'select cells from grids');
> cells
> [-1:0]={p,q}
> {p}
> {{p,q},{r,s}}
> SELECT 3
-- A value that is not read is not refused.
SELECT count(*) FROM (SELECT * FROM shop.public.grids) g;
> count
> 3
> SELECT 1

CREATE OR REPLACE TABLE t AS SELECT id, days FROM shop.public.waits;
> ERROR 22008: cannot store shop.public.waits.days = 'infinity' as an Iceberg date
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: Use days::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'clamp').
CREATE OR REPLACE TABLE t AS SELECT id, days FROM shop.public.waits JOIN ids USING (id);
> ERROR 22008: cannot store shop.public.waits.days = '{infinity}' as an Iceberg list<date>
> DETAIL: Row (1, {infinity}). Nothing was committed.
> HINT: Use days::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'clamp').
CREATE OR REPLACE TABLE t AS SELECT id, span FROM shop.public.waits;
> ERROR 22008: cannot store shop.public.waits.span = 'infinity' as a finite interval
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: Use span::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'null').
CREATE OR REPLACE TABLE t AS SELECT id, span::text, days::text FROM shop.public.waits;
> SELECT 1
SELECT * FROM t;
> id | span | days
> 1 | infinity | {infinity}
> SELECT 1
MERGE INTO t USING shop.public.waits s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
> MERGE 1

-- Each replacement is counted, filters see it, and NOT NULL is not carried over where it could break.
ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'null');
> ALTER CONNECTION
CREATE TABLE amounts AS SELECT * FROM shop.public.amounts;
> WARNING 01000: on_unrepresentable replaced values of shop.public.amounts.d: 1
> SELECT 2
\iceberg amounts
> id int required key | d decimal(8, 3)
> 1 | \N
> 2 | 1.500
MERGE INTO amounts t USING shop.public.amounts s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> WARNING 01000: on_unrepresentable replaced values of shop.public.amounts.d: 1
> MERGE 2
SELECT * FROM shop.public.grids;
> WARNING 01000: on_unrepresentable replaced values of shop.public.grids.cells: 2
> id | cells
> 1 | {p}
> 5 | \N
> 6 | \N
> SELECT 3
SELECT id FROM shop.public.leases WHERE ends IS NULL;
> id
> 1
> SELECT 1

ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'clamp');
> ALTER CONNECTION
CREATE TABLE leases AS SELECT * FROM shop.public.leases;
> WARNING 01000: on_unrepresentable replaced values of shop.public.leases.ends: 1
> WARNING 01000: on_unrepresentable replaced values of shop.public.leases.starts: 1
> SELECT 2
\iceberg leases
> id int required key | ends date | starts timestamptz
> 1 | 9999-12-31 | 0001-01-01 00:00:00+00
> 2 | 2031-01-01 | 2030-01-01 00:00:00+00
MERGE INTO leases t USING shop.public.leases s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> WARNING 01000: on_unrepresentable replaced values of shop.public.leases.ends: 1
> WARNING 01000: on_unrepresentable replaced values of shop.public.leases.starts: 1
> MERGE 2
SELECT * FROM shop.public.far, shop.public.shops;
> WARNING 01000: on_unrepresentable replaced values of shop.public.far.at: 1
> WARNING 01000: on_unrepresentable replaced values of shop.public.shops.closes: 1
> id | at | name | closes
> 4 | 9999-12-31 23:59:59.999999+00 | bakery | 00:00:00
> 4 | 9999-12-31 23:59:59.999999+00 | bar | 23:59:59.999999
> SELECT 2
SELECT id FROM shop.public.leases WHERE ends = '9999-12-31';
> id
> 1
> SELECT 1
SELECT * FROM shop.public.amounts;
> ERROR 22003: cannot store shop.public.amounts.d = 'NaN' as numeric(8,3)
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: Use NULLIF(d, 'NaN') or d::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'null').
SELECT table_name, count(*) FROM system.snapshots WHERE table_name IN ('amounts', 'leases') GROUP BY 1;
> table_name | count
> amounts | 1
> leases | 1
> SELECT 2
