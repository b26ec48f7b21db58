-- A block reads one snapshot, holds up nobody, and gets 40001 if it loses a race.
CREATE TABLE counter (id int PRIMARY KEY, n int);
> CREATE TABLE
CREATE TABLE log (n int);
> CREATE TABLE
INSERT INTO counter VALUES (1, 0);
> INSERT 0 1
\connect admin ${admin_password} as rival
BEGIN;
> BEGIN
UPDATE counter SET n = n + 1;
> UPDATE 1
INSERT INTO log VALUES (1);
> INSERT 0 1
\use admin
UPDATE counter SET n = n + 10;
> UPDATE 1
\use rival
SELECT n FROM counter;
> n
> 1
> SELECT 1
COMMIT;
> ERROR 40001: could not serialize access due to concurrent update
> DETAIL: Another transaction changed table main.public.counter after this one read it.
> HINT: Nothing was committed. Run the transaction again.
SELECT n, (SELECT count(*) FROM log) AS logged FROM counter;
> n | logged
> 10 | 0
> SELECT 1
SELECT statement, outcome, reason FROM system.access_events WHERE outcome = 'failed' AND action <> 'SELECT';
> statement | outcome | reason
> INSERT INTO log VALUES (1) | failed | could not serialize access due to concurrent update
> UPDATE counter SET n = n + 1 | failed | could not serialize access due to concurrent update
> SELECT 2

-- All tables are read as of the first that was.
BEGIN;
> BEGIN
SELECT count(*) FROM log;
> count
> 0
> SELECT 1
\use admin
UPDATE counter SET n = 20;
> UPDATE 1
\use rival
SELECT n FROM counter;
> n
> 10
> SELECT 1
COMMIT;
> COMMIT

-- A key stays unique across transactions.
BEGIN;
> BEGIN
INSERT INTO counter VALUES (2, 0);
> INSERT 0 1
\use admin
INSERT INTO counter VALUES (2, 0);
> INSERT 0 1
\use rival
COMMIT;
> ERROR 40001: could not serialize access due to concurrent update
> DETAIL: Another transaction changed table main.public.counter after this one read it.
> HINT: Nothing was committed. Run the transaction again.

-- Plain appends both land.
BEGIN;
> BEGIN
INSERT INTO log VALUES (1);
> INSERT 0 1
\use admin
INSERT INTO log VALUES (2);
> INSERT 0 1
DELETE FROM log WHERE n = 1;
> DELETE 0
\use rival
COMMIT;
> COMMIT
\iceberg log
> n int
> 1
> 2

-- An append that read its own table is not plain.
BEGIN;
> BEGIN
INSERT INTO log SELECT max(n) + 1 FROM log;
> INSERT 0 1
\use admin
INSERT INTO log SELECT max(n) + 1 FROM log;
> INSERT 0 1
\use rival
COMMIT;
> ERROR 40001: could not serialize access due to concurrent update
> DETAIL: Another transaction changed table main.public.log after this one read it.
> HINT: Nothing was committed. Run the transaction again.

-- Nor does one land in a table that has other columns by now, or is gone.
BEGIN;
> BEGIN
INSERT INTO log VALUES (4);
> INSERT 0 1
\use admin
CREATE OR REPLACE TABLE log AS SELECT 'word' AS n;
> SELECT 1
\use rival
COMMIT;
> ERROR 40001: could not serialize access due to concurrent update
> HINT: Run the transaction again.
BEGIN;
> BEGIN
INSERT INTO log VALUES ('late');
> INSERT 0 1
\use admin
DROP TABLE log;
> DROP TABLE
CREATE TABLE log (n text);
> CREATE TABLE
\use rival
COMMIT;
> ERROR 40001: could not serialize access due to concurrent update
> DETAIL: Another transaction dropped table main.public.log.
> HINT: Nothing was committed. Run the transaction again.
SELECT count(*) FROM log;
> count
> 0
> SELECT 1

-- Replacing a table loses a race as well, and a name has one winner.
BEGIN;
> BEGIN
CREATE OR REPLACE TABLE counter AS SELECT * FROM counter;
> SELECT 2
\use admin
DELETE FROM counter WHERE id = 2;
> DELETE 1
\use rival
COMMIT;
> ERROR 40001: could not serialize access due to concurrent update
> DETAIL: Another transaction changed table main.public.counter after this one read it.
> HINT: Nothing was committed. Run the transaction again.
BEGIN;
> BEGIN
CREATE TABLE prize AS SELECT 'rival' AS winner;
> SELECT 1
\use admin
CREATE TABLE prize AS SELECT 'admin' AS winner;
> SELECT 1
\use rival
COMMIT;
> ERROR 42P07: relation "prize" already exists
> DETAIL: Another transaction took the name first.
> HINT: Choose another name, or drop the existing table first.
SELECT winner, id FROM prize, counter;
> winner | id
> admin | 1
> SELECT 1
