-- Following a source with MERGE: the * forms, and the guards against deleting too much.
\use postgres
CREATE TABLE orders (id int PRIMARY KEY, status text, total numeric(10,2), stamp timestamptz);
INSERT INTO orders SELECT i, 'open', i, '2031-01-01'::timestamptz + i * interval '1 hour' FROM generate_series(1, 4) i;
\attach postgres
CREATE TABLE orders WITH (max_delete_fraction = 0.25) AS SELECT * FROM shop.public.orders;
> SELECT 4
\use postgres
UPDATE orders SET status = 'paid', stamp = '2031-01-02' WHERE id = 1;
DELETE FROM orders WHERE id = 2;
INSERT INTO orders VALUES (5, NULL, 5, '2031-01-02');
\use admin
SET headgate.tags = 'dag=nightly,run=17';
> SET
MERGE INTO orders t USING shop.public.orders s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 5
RESET headgate.tags;
> RESET
-- A second run writes nothing.
MERGE INTO orders t USING shop.public.orders s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 4
\iceberg orders
> id int required key | status string | total decimal(10, 2) | stamp timestamptz
> 1 | paid | 1.00 | 2031-01-02 00:00:00+00
> 3 | open | 3.00 | 2031-01-01 03:00:00+00
> 4 | open | 4.00 | 2031-01-01 04:00:00+00
> 5 | \N | 5.00 | 2031-01-02 00:00:00+00
\snapshots orders headgate.principal headgate.operation headgate.sources headgate.connection headgate.tags
> append headgate.principal=admin headgate.operation=CREATE TABLE AS headgate.sources=shop.public.orders headgate.connection=shop_db
> overwrite headgate.principal=admin headgate.operation=MERGE headgate.sources=shop.public.orders headgate.connection=shop_db headgate.tags=dag=nightly,run=17
SELECT e.action, e.object_name, e.outcome, e.row_count, e.snapshot_id = s.snapshot_id AS its_snapshot
  FROM system.snapshots s JOIN system.access_events e USING (statement_id) WHERE e.tags = 'dag=nightly,run=17';
> action | object_name | outcome | row_count | its_snapshot
> MERGE | main.public.orders | allowed | 5 | t
> READ | shop_password | allowed | \N | \N
> SELECT | shop.public.orders | allowed | \N | \N
> USE CONNECTION | shop_db | allowed | \N | \N
> SELECT 4

-- * matches by name, whatever the order, and ignores further columns.
MERGE INTO orders t USING (SELECT stamp, 'x' AS extra, 9.999::numeric(10,2) AS total, status, id FROM orders WHERE id = 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * RETURNING t.*;
> id | status | total | stamp
> 3 | open | 10.00 | 2031-01-01 03:00:00+00
> MERGE 1
MERGE INTO orders t USING (SELECT id, status AS staus FROM orders) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *;
> ERROR 42703: the source of MERGE has no column "status" for *
> HINT: Did you mean "staus"?
MERGE INTO orders t USING (SELECT id, status, status AS total, stamp FROM orders) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
> ERROR 42804: column "total" is of type numeric but expression is of type text
> HINT: You will need to rewrite or cast the expression.
MERGE INTO orders t USING orders s ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN UPDATE SET *;
> ERROR 42601: UPDATE SET * needs a source row
> HINT: In WHEN NOT MATCHED BY SOURCE, name the columns to set.

-- An incremental source must not drive deletes.
MERGE INTO orders t
  USING (SELECT * FROM shop.public.orders WHERE stamp > (SELECT coalesce(max(stamp), '-infinity') FROM orders) - interval '5 min') s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> WARNING 01000: the source is filtered, so NOT MATCHED BY SOURCE deletes every row of main.public.orders outside the filter
> HINT: Repeat the filter in WHEN NOT MATCHED BY SOURCE AND ..., or leave that clause out of an incremental load.
> ERROR 23000: MERGE would delete 2 of the 4 rows of main.public.orders
> DETAIL: The table's max_delete_fraction is 0.25. Nothing was committed.
> HINT: Check that the source is complete, or ALTER TABLE main.public.orders SET (max_delete_fraction = 1).
WITH s AS (SELECT * FROM shop.public.orders WHERE id > 0) MERGE INTO orders t USING s ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE;
> WARNING 01000: the source is filtered, so NOT MATCHED BY SOURCE deletes every row of main.public.orders outside the filter
> HINT: Repeat the filter in WHEN NOT MATCHED BY SOURCE AND ..., or leave that clause out of an incremental load.
> MERGE 0
MERGE INTO orders t USING (SELECT * FROM shop.public.orders WHERE id > 3) s ON t.id = s.id WHEN NOT MATCHED BY SOURCE AND t.id > 3 THEN DELETE;
> MERGE 0

-- An emptied source does not empty the table until its owner says so.
\use postgres
TRUNCATE orders;
\use admin
MERGE INTO orders t USING shop.public.orders s ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE;
> ERROR 23000: MERGE would delete 4 of the 4 rows of main.public.orders
> DETAIL: The table's max_delete_fraction is 0.25. Nothing was committed.
> HINT: Check that the source is complete, or ALTER TABLE main.public.orders SET (max_delete_fraction = 1).
SELECT count(*) FROM orders;
> count
> 4
> SELECT 1
ALTER TABLE orders SET (max_delete_fraction = 2);
> ERROR 22023: invalid value for table property "max_delete_fraction": "2"
> HINT: Give a number from 0 to 1, such as 0.2.
ALTER TABLE orders SET (max_delete_fraction = 1);
> ALTER TABLE
MERGE INTO orders t USING shop.public.orders s ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 4
\iceberg orders
> id int required key | status string | total decimal(10, 2) | stamp timestamptz
MERGE INTO shop.public.orders t USING orders s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *;
> ERROR 42809: cannot change "shop.public.orders": the foreign catalog "shop" is read-only
> HINT: Copy the rows into a table of your own with CREATE TABLE ... AS SELECT.
