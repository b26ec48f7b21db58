-- A statement under a committed key is skipped, and the key then clears.
\mask [0-9a-f]{32}|[0-9a-f-]{36}
CREATE TABLE log (n int, note text);
> CREATE TABLE
SET headgate.idempotency_key = 'batch-1';
> SET
SELECT count(*) FROM log;
> count
> 0
> SELECT 1
INSERT INTO log VALUES (1, 'a');
> INSERT 0 1
SHOW headgate.idempotency_key;
> headgate.idempotency_key
>
> SHOW
\restart
SET headgate.idempotency_key = 'batch-1';
> SET
/* try 2 */ insert into LOG
  values(1,'a');
> NOTICE: skipped: statement * already committed this under the idempotency key 'batch-1'
> INSERT 0 0
SHOW headgate.idempotency_key;
> headgate.idempotency_key
>
> SHOW
SET headgate.idempotency_key = 'batch-1';
> SET
INSERT INTO log VALUES (1, 'A');
> ERROR 23505: idempotency key 'batch-1' was already used for a different statement
> DETAIL: It was committed by statement *.
> HINT: Use a new key, or repeat the same statements with the same parameters.
SHOW headgate.idempotency_key;
> headgate.idempotency_key
>
> SHOW
SELECT outcome, row_count, reason FROM system.access_events WHERE action = 'INSERT' ORDER BY event_id;
> outcome | row_count | reason
> allowed | 1 | \N
> allowed | 0 | skipped: statement * already committed this under the idempotency key 'batch-1'
> failed | \N | idempotency key 'batch-1' was already used for a different statement
> SELECT 3

-- A key that committed nothing covers the retry.
SET headgate.idempotency_key = 'batch-2';
> SET
INSERT INTO log SELECT 1 / (n - 1) FROM log;
> ERROR 22012: division by zero
BEGIN;
> BEGIN
DELETE FROM log;
> DELETE 1
ROLLBACK;
> ROLLBACK
INSERT INTO log VALUES (2, 'b') RETURNING n;
> n
> 2
> INSERT 0 1
SET headgate.idempotency_key = 'batch-2';
> SET
INSERT INTO log VALUES (2, 'b') RETURNING n;
> NOTICE: skipped: statement * already committed this under the idempotency key 'batch-2'
> n
> INSERT 0 0

-- EXPLAIN writes only with ANALYZE.
\mask \d+\.\d+ ms|w_\S+
SET headgate.idempotency_key = 'batch-3';
> SET
EXPLAIN INSERT INTO log VALUES (3, 'c');
> QUERY PLAN
> INSERT main.public.log
>   Coordinates: *
>   Path: embedded engine
>   Types
>     n: integer -> int
>     note: text -> string
>   Privileges
>     INSERT ON TABLE main.public.log
> EXPLAIN
EXPLAIN ANALYZE INSERT INTO log VALUES (3, 'c');
> QUERY PLAN
> INSERT main.public.log
>   Coordinates: *
>   Path: embedded engine
>   Types
>     n: integer -> int
>     note: text -> string
>   Privileges
>     INSERT ON TABLE main.public.log
> Rows: 1
> Execution Time: *
> EXPLAIN
SET headgate.idempotency_key = 'batch-3';
> SET
EXPLAIN ANALYZE INSERT INTO log VALUES (3, 'c');
> NOTICE: skipped: statement * already committed this under the idempotency key 'batch-3'
> QUERY PLAN
> EXPLAIN

-- A key covers a whole transaction, which must be repeated whole.
BEGIN;
> BEGIN
SET LOCAL headgate.idempotency_key = 'batch-4';
> SET
CREATE TABLE staging AS SELECT 4 AS n;
> SELECT 1
INSERT INTO log SELECT n FROM staging;
> INSERT 0 1
DROP TABLE staging;
> DROP TABLE
COMMIT;
> COMMIT
BEGIN;
> BEGIN
SET LOCAL headgate.idempotency_key = 'batch-4';
> SET
CREATE TABLE staging AS SELECT 4 AS n;
> NOTICE: skipped: statement * already committed this under the idempotency key 'batch-4'
> SELECT 0
INSERT INTO log SELECT n FROM staging;
> NOTICE: skipped: statement * already committed this under the idempotency key 'batch-4'
> INSERT 0 0
DROP TABLE staging;
> NOTICE: skipped: statement * already committed this under the idempotency key 'batch-4'
> DROP TABLE
COMMIT;
> COMMIT
BEGIN;
> BEGIN
SET LOCAL headgate.idempotency_key = 'batch-4';
> SET
CREATE TABLE staging AS SELECT 4 AS n;
> NOTICE: skipped: statement * already committed this under the idempotency key 'batch-4'
> SELECT 0
COMMIT;
> ERROR 23505: idempotency key 'batch-4' was already used for a different statement
> DETAIL: It was committed by statement *.
> HINT: Use a new key, or repeat the same statements with the same parameters.
BEGIN;
> BEGIN
DELETE FROM log;
> DELETE 4
SET headgate.idempotency_key = 'late';
> SET
DELETE FROM log;
> ERROR 25001: headgate.idempotency_key changed after the transaction's first write
> HINT: A key covers a whole transaction. Set it before the first write, and COMMIT before setting another.
ROLLBACK;
> ROLLBACK

-- A write that changed nothing has used its key too.
SET headgate.idempotency_key = 'batch-5';
> SET
DELETE FROM log WHERE n = 5;
> DELETE 0
INSERT INTO log VALUES (5);
> INSERT 0 1
SET headgate.idempotency_key = 'batch-5';
> SET
DELETE FROM log WHERE n = 5;
> NOTICE: skipped: statement * already committed this under the idempotency key 'batch-5'
> DELETE 0

-- Of two open transactions under one key, the second to commit is told to retry, and is then skipped.
\connect admin ${admin_password} as rival
SET headgate.idempotency_key = 'batch-6';
> SET
BEGIN;
> BEGIN
INSERT INTO log VALUES (6);
> INSERT 0 1
\use admin
SET headgate.idempotency_key = 'batch-6';
> SET
INSERT INTO log VALUES (6);
> INSERT 0 1
\use rival
COMMIT;
> ERROR 40001: could not serialize access due to concurrent update
> DETAIL: Another transaction committed under the idempotency key "batch-6" first.
> HINT: Nothing was committed. Run the transaction again.
INSERT INTO log VALUES (6);
> NOTICE: skipped: statement * already committed this under the idempotency key 'batch-6'
> INSERT 0 0
\iceberg log
> n int | note string
> 1 | a
> 2 | b
> 3 | c
> 4 | \N
> 5 | \N
> 6 | \N

-- A key is no way round a privilege.
CREATE USER ana PASSWORD 'ana-password';
> CREATE ROLE
\connect ana ana-password
SET headgate.idempotency_key = 'batch-6';
> SET
INSERT INTO log VALUES (6);
> ERROR 42501: permission denied for table main.public.log
> HINT: GRANT INSERT ON TABLE main.public.log TO ana;
