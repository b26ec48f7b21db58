-- A block sees its own changes, and commits all of them or none.
\oracle on
CREATE TABLE a (id int PRIMARY KEY, v int);
> CREATE TABLE
BEGIN;
> BEGIN
INSERT INTO a VALUES (1, 1), (2, 2);
> INSERT 0 2
UPDATE a SET v = v * 10;
> UPDATE 2
DELETE FROM a WHERE id = 1;
> DELETE 1
INSERT INTO a VALUES (1, 5), (2, 5) ON CONFLICT (id) DO UPDATE SET v = a.v + 1;
> INSERT 0 2
CREATE SCHEMA s;
> CREATE SCHEMA
CREATE TABLE s.b AS SELECT * FROM a;
> SELECT 2
UPDATE s.b SET v = -v RETURNING *;
> id | v
> 1 | -5
> 2 | -21
> UPDATE 2
\oracle off
\connect admin ${admin_password} as other
SELECT count(*) FROM a;
> count
> 0
> SELECT 1
SELECT table_name FROM system.tables;
> table_name
> a
> SELECT 1
\use admin
\oracle on
COMMIT;
> COMMIT
\iceberg a
> id int required key | v int
> 1 | 5
> 2 | 21
\iceberg s.b
> id int required key | v int
> 1 | -5
> 2 | -21

START TRANSACTION;
> START TRANSACTION
TRUNCATE a;
> TRUNCATE TABLE
DROP TABLE s.b;
> DROP TABLE
CREATE TABLE s.b (word text);
> CREATE TABLE
INSERT INTO s.b VALUES ('new');
> INSERT 0 1
SELECT * FROM s.b;
> word
> new
> SELECT 1
ROLLBACK;
> ROLLBACK
SELECT * FROM a JOIN s.b USING (id);
> id | v | v
> 1 | 5 | -5
> 2 | 21 | -21
> SELECT 2

-- Swapping in a new table.
BEGIN;
> BEGIN
CREATE TABLE a_new AS SELECT id, v + 1 AS v FROM a;
> SELECT 2
INSERT INTO a VALUES (9, 9);
> INSERT 0 1
ALTER TABLE a RENAME TO a_old;
> ALTER TABLE
ALTER TABLE a_new RENAME TO a;
> ALTER TABLE
INSERT INTO a VALUES (3, 3);
> INSERT 0 1
DROP TABLE a_old;
> DROP TABLE
CREATE TABLE brief AS SELECT 1;
> SELECT 1
DROP TABLE brief;
> DROP TABLE
END;
> COMMIT
\iceberg a
> id int required key | v int
> 1 | 6
> 2 | 22
> 3 | 3

-- After an error a block takes only its end, and COMMIT rolls back.
BEGIN;
> BEGIN
DELETE FROM a;
> DELETE 3
SELECT 1 / 0;
> ERROR 22012: division by zero
SELECT 1;
> ERROR 25P02: current transaction is aborted, commands ignored until end of transaction block
> HINT: Run ROLLBACK.
SET application_name = 'x';
> ERROR 25P02: current transaction is aborted, commands ignored until end of transaction block
> HINT: Run ROLLBACK.
BEGIN;
> ERROR 25P02: current transaction is aborted, commands ignored until end of transaction block
> HINT: Run ROLLBACK.
COMMIT;
> ROLLBACK
BEGIN;
> BEGIN
DELETE FROM a;
> DELETE 3
SELEC 1;
> ERROR 42601: syntax error at or near "SELEC"
> HINT: Did you mean "SELECT"? Write a statement such as SELECT, CREATE, MERGE or SHOW.
ABORT;
> ROLLBACK
SELECT count(*) FROM a;
> count
> 3
> SELECT 1

COMMIT;
> WARNING 25P01: there is no transaction in progress
> COMMIT
ROLLBACK;
> WARNING 25P01: there is no transaction in progress
> ROLLBACK
BEGIN;
> BEGIN
BEGIN;
> WARNING 25001: there is already a transaction in progress
> BEGIN
COMMIT;
> COMMIT

BEGIN READ ONLY;
> BEGIN
SHOW transaction_read_only;
> transaction_read_only
> on
> SHOW
DELETE FROM a;
> ERROR 25006: cannot execute DELETE in a read-only transaction
> HINT: Run it in a transaction that is not READ ONLY.
ROLLBACK;
> ROLLBACK
BEGIN;
> BEGIN
SET TRANSACTION READ ONLY;
> SET
RESET ALL;
> RESET
CREATE TABLE c (id int);
> ERROR 25006: cannot execute CREATE TABLE in a read-only transaction
> HINT: Run it in a transaction that is not READ ONLY.
ROLLBACK;
> ROLLBACK
BEGIN READ ONLY;
> BEGIN
SELECT count(*) FROM a;
> count
> 3
> SELECT 1
SET TRANSACTION READ WRITE;
> ERROR 25001: transaction read-write mode must be set before any query
> HINT: Run SET TRANSACTION right after BEGIN.
ROLLBACK;
> ROLLBACK
SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY;
> SET
TRUNCATE a;
> ERROR 25006: cannot execute TRUNCATE TABLE in a read-only transaction
> HINT: Run it in a transaction that is not READ ONLY.
BEGIN;
> BEGIN
SET TRANSACTION READ WRITE;
> SET
DELETE FROM a WHERE id = 3;
> DELETE 1
COMMIT;
> COMMIT
SET default_transaction_read_only = off;
> SET
SET TRANSACTION READ ONLY;
> WARNING 25P01: SET LOCAL and SET TRANSACTION can only be used in transaction blocks
> SET
SHOW transaction_read_only;
> transaction_read_only
> off
> SHOW
\oracle off

-- Every level up to REPEATABLE READ runs as that.
SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ COMMITTED;
> SET
BEGIN ISOLATION LEVEL READ COMMITTED;
> BEGIN
SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED;
> SET
SHOW TRANSACTION ISOLATION LEVEL;
> transaction_isolation
> repeatable read
> SHOW
SAVEPOINT here;
> ERROR 0A000: SAVEPOINT is not supported
> HINT: ROLLBACK the whole transaction and run it again.
ROLLBACK;
> ROLLBACK
BEGIN ISOLATION LEVEL SERIALIZABLE;
> ERROR 0A000: ISOLATION LEVEL SERIALIZABLE is not supported
> HINT: Use REPEATABLE READ.
SET default_transaction_isolation = 'serializable';
> ERROR 0A000: default_transaction_isolation = 'serializable' is not supported
> HINT: Available values: read uncommitted, read committed, repeatable read.

-- A write's event shares the fate of its transaction.
CREATE TABLE log (n int);
> CREATE TABLE
BEGIN;
> BEGIN
INSERT INTO log VALUES (1);
> INSERT 0 1
ROLLBACK;
> ROLLBACK
BEGIN;
> BEGIN
INSERT INTO log VALUES (2);
> INSERT 0 1
INSERT INTO log VALUES (3), (4);
> INSERT 0 2
COMMIT;
> COMMIT
SELECT e.statement, e.outcome, e.reason, e.row_count, s.operation
  FROM system.access_events e LEFT JOIN system.snapshots s USING (snapshot_id, statement_id)
  WHERE e.action = 'INSERT' AND e.object_name = 'main.public.log' ORDER BY event_id;
> statement | outcome | reason | row_count | operation
> INSERT INTO log VALUES (1) | failed | the transaction was rolled back | \N | \N
> INSERT INTO log VALUES (2) | allowed | \N | 1 | append
> INSERT INTO log VALUES (3), (4) | allowed | \N | 2 | append
> SELECT 3

-- A crash ends an open block.
BEGIN;
> BEGIN
DELETE FROM log;
> DELETE 3
CREATE TABLE lost AS SELECT 1;
> SELECT 1
\restart
SELECT count(*) FROM log;
> count
> 3
> SELECT 1
SELECT * FROM lost;
> ERROR 42P01: relation "lost" does not exist
> HINT: Did you mean "log"?

-- BEGIN READ WRITE overrides the session's default.
\oracle on
SET default_transaction_read_only = on;
> SET
BEGIN READ WRITE;
> BEGIN
CREATE TABLE despite_default (id int);
> CREATE TABLE
COMMIT;
> COMMIT
RESET default_transaction_read_only;
> RESET
