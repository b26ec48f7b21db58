-- An incremental load keeps no cursor: its mark is the newest stamp in the table, less an overlap.
\mask w_\w+\.ds_\w+
\use postgres
CREATE TABLE events (id int PRIMARY KEY, updated_at timestamptz NOT NULL);
INSERT INTO events VALUES (0, '2031-01-01 09:00+00'), (2, '2031-01-01 10:01+00');
\attach postgres
CREATE TABLE events AS SELECT * FROM shop.public.events WHERE false;
> SELECT 0
EXPLAIN MERGE INTO events t USING (SELECT * FROM shop.public.events
    WHERE updated_at > (SELECT coalesce(max(updated_at), '-infinity') FROM events) - interval '5 min') s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> QUERY PLAN
> MERGE main.public.events
>   Coordinates: *
>   Path: embedded engine
>   First compute a constant for a source's filter
>     Read main.public.events
>       Coordinates: *
>       Columns: updated_at
>   Read main.public.events
>     Coordinates: *
>     Columns: id, updated_at
>   Read shop.public.events
>     Connection: shop_db
>     Pushed down: SELECT "id", "updated_at" FROM "public"."events"
>     Pushed down once its constant is known: the filter on updated_at
>   Types
>     id: integer -> int
>     updated_at: timestamp with time zone -> timestamptz
>   Privileges
>     UPDATE ON TABLE main.public.events
>     INSERT ON TABLE main.public.events
>     SELECT ON TABLE main.public.events
>     SELECT ON TABLE shop.public.events
>     USE CONNECTION ON CONNECTION shop_db
>     READ ON SECRET shop_password
> EXPLAIN
MERGE INTO events t USING (SELECT * FROM shop.public.events
    WHERE updated_at > (SELECT coalesce(max(updated_at), '-infinity') FROM events) - interval '5 min') s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> MERGE 2

-- A transaction that began before the newest stamp commits after the load. The overlap finds its row,
-- and row 0, now unreadable, proves that older rows stay at the source.
\use postgres
INSERT INTO events VALUES (1, '2031-01-01 10:00+00');
ALTER TABLE events ADD weight numeric(4,1);
UPDATE events SET weight = 'NaN' WHERE id = 0;
\use admin
SELECT * FROM shop.public.events WHERE updated_at > (SELECT max(updated_at) FROM events);
> id | updated_at | weight
> SELECT 0
WITH mark AS (SELECT max(updated_at) - interval '5 min' AS at FROM events), source AS (SELECT * FROM shop.public.events)
SELECT * FROM source WHERE updated_at > (SELECT at FROM mark);
> id | updated_at | weight
> 1 | 2031-01-01 10:00:00+00 | \N
> 2 | 2031-01-01 10:01:00+00 | \N
> SELECT 2
MERGE INTO events t USING (SELECT * FROM shop.public.events
    WHERE updated_at > (SELECT coalesce(max(updated_at), '-infinity') FROM events) - interval '5 min') s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> MERGE 2
\iceberg events
> id int required key | updated_at timestamptz required
> 0 | 2031-01-01 09:00:00+00
> 1 | 2031-01-01 10:00:00+00
> 2 | 2031-01-01 10:01:00+00

-- Following deletes from a filtered source deletes all that the filter leaves out.
MERGE INTO events t USING (SELECT * FROM shop.public.events WHERE updated_at > (SELECT max(updated_at) FROM events) - interval '5 min') s
  ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE;
> WARNING 01000: the source is filtered, so NOT MATCHED BY SOURCE deletes every row of main.public.events outside the filter
> HINT: Repeat the filter in WHEN NOT MATCHED BY SOURCE AND ..., or leave that clause out of an incremental load.
> MERGE 1
