-- CREATE TABLE ... AS, OR REPLACE, TRUNCATE and DROP.
\oracle on
CREATE TABLE items (id int PRIMARY KEY, name text NOT NULL, tags text[]);
> CREATE TABLE
INSERT INTO items VALUES (1, 'nut', '{a,b}'), (2, 'bolt', '{c}');
> INSERT 0 2
CREATE TABLE copied (n) AS SELECT id, name FROM items;
> SELECT 2
CREATE TABLE hollow AS TABLE items WITH NO DATA;
> CREATE TABLE AS
CREATE TABLE unmatched AS SELECT * FROM items WHERE false;
> SELECT 0
CREATE TABLE tagged AS SELECT id, unnest(tags) AS tag FROM items;
> SELECT 3
CREATE TABLE computed AS SELECT 'x' AS word, NULL AS nothing, 1.50 AS price, 7 / 2 AS half, sum(id) AS total FROM items;
> SELECT 1
CREATE TABLE listed AS VALUES (1, 'a'), (2, NULL);
> SELECT 2
CREATE TABLE IF NOT EXISTS copied AS SELECT 1 / 0;
> NOTICE: relation "copied" already exists, skipping
> CREATE TABLE AS
CREATE TABLE copied AS SELECT 1;
> ERROR 42P07: relation "copied" already exists
> HINT: Use CREATE OR REPLACE TABLE to load it anew, or MERGE to bring it up to date.
CREATE TABLE bad AS SELECT id, id FROM items;
> ERROR 42701: column "id" specified more than once
> HINT: Give each column its own name.
CREATE TABLE bad (a, b) AS SELECT 1;
> ERROR 42601: too many column names were specified
> HINT: The query has 1 columns.
CREATE TABLE bad AS SELECT 1 / (id - 2) FROM items;
> ERROR 22012: division by zero
SELECT * FROM bad;
> ERROR 42P01: relation "bad" does not exist
> HINT: SHOW TABLES lists those that you may see.
\oracle off
-- Only a plain projection carries the key.
\iceberg copied
> n int required key | name string required
> 1 | nut
> 2 | bolt
\iceberg hollow
> id int required key | name string required | tags list<string>
\iceberg tagged
> id int | tag string
> 1 | a
> 1 | b
> 2 | c
\iceberg computed
> word string | nothing string | price decimal(38, 9) | half int | total long
> x | \N | 1.500000000 | 3 | 3
\snapshots unmatched headgate.operation headgate.sources total-records
> append headgate.operation=CREATE TABLE AS headgate.sources=main.public.items total-records=0
CREATE TABLE bad AS SELECT 'infinity'::date AS due, 7 AS id;
> ERROR 22008: cannot store main.public.bad.due = 'infinity' as an Iceberg date
> DETAIL: Row (infinity, 7). Nothing was committed.
> HINT: Use NULLIF(due, 'infinity') or due::text.

-- OR REPLACE may read the table that it replaces, and keeps its grants and history.
CREATE USER ana PASSWORD 'ana-password';
> CREATE ROLE
GRANT SELECT ON items TO ana;
> GRANT
DELETE FROM items WHERE id = 2;
> DELETE 1
CREATE OR REPLACE TABLE items AS SELECT name AS id, id * 10 AS name, id / 4.0 AS share FROM items;
> SELECT 1
CREATE OR REPLACE TABLE items AS SELECT 1 / (name - 10) FROM items;
> ERROR 22012: division by zero
\connect ana ana-password
SELECT id, name FROM items;
> id | name
> nut | 10
> SELECT 1
CREATE OR REPLACE TABLE items (a int);
> ERROR 42501: must be owner of table main.public.items
> HINT: Ask its owner to run the statement, or to run: ALTER TABLE main.public.items OWNER TO ana;
\use admin
\iceberg items
> id string required | name int | share decimal(38, 9)
> nut | 10 | 0.250000000
CREATE OR REPLACE TABLE items (id int DEFAULT 5);
> CREATE TABLE
INSERT INTO items DEFAULT VALUES;
> INSERT 0 1
INSERT INTO items DEFAULT VALUES;
> INSERT 0 1
\iceberg items
> id int
> 5
> 5
\snapshots items headgate.operation total-records
> append headgate.operation=INSERT total-records=2
> delete headgate.operation=DELETE total-records=2
> overwrite headgate.operation=CREATE OR REPLACE TABLE AS total-records=1
> delete headgate.operation=CREATE OR REPLACE TABLE total-records=0
> append headgate.operation=INSERT total-records=1
> append headgate.operation=INSERT total-records=2
CREATE OR REPLACE TABLE fresh AS SELECT 1 AS id;
> SELECT 1

\oracle on
TRUNCATE copied, tagged, copied;
> TRUNCATE TABLE
INSERT INTO copied VALUES (1, 'again');
> INSERT 0 1
SELECT (SELECT count(*) FROM copied) AS copied, (SELECT count(*) FROM tagged) AS tagged;
> copied | tagged
> 1 | 0
> SELECT 1
TRUNCATE copied, missing;
> ERROR 42P01: relation "missing" does not exist
> HINT: SHOW TABLES lists those that you may see.
DROP TABLE copied, missing;
> ERROR 42P01: relation "missing" does not exist
> HINT: SHOW TABLES lists those that you may see.
SELECT * FROM copied;
> n | name
> 1 | again
> SELECT 1
DROP TABLE IF EXISTS copied, missing, items;
> NOTICE: table "missing" does not exist, skipping
> DROP TABLE
SELECT * FROM copied;
> ERROR 42P01: relation "copied" does not exist
> HINT: Did you mean "computed"?
CREATE TABLE items AS SELECT 'new' AS word;
> SELECT 1
\oracle off
\iceberg tagged
> id int | tag string
-- A name that is made again is a new table.
\snapshots items headgate.operation
> append headgate.operation=CREATE TABLE AS
\use ana
SELECT * FROM items;
> ERROR 42501: permission denied for table main.public.items
> HINT: GRANT SELECT ON TABLE main.public.items TO ana;
