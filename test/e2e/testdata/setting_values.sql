-- What drivers and tools set on connecting.
\oracle on
SET DATESTYLE TO 'ISO';
> SET
SET DateStyle = ISO, MDY;
> SET
SET extra_float_digits = 3;
> SET
SET NAMES 'utf-8';
> SET
SET standard_conforming_strings = true;
> SET
SET intervalstyle = postgres;
> SET
SET lock_timeout = 0;
> SET
SET idle_in_transaction_session_timeout = 0;
> SET
SET transaction_timeout = '0s';
> SET
SET jit = off;
> SET
SET application_name = 'loader';
> SET
SHOW application_name;
> application_name
> loader
> SHOW
SHOW datestyle;
> DateStyle
> ISO, MDY
> SHOW
SHOW client_encoding;
> client_encoding
> UTF8
> SHOW
SHOW in_hot_standby;
> in_hot_standby
> off
> SHOW
SET statement_timeout = 90000;
> SET
SHOW statement_timeout;
> statement_timeout
> 90s
> SHOW
SET statement_timeout TO DEFAULT;
> SET
SET statement_timeout = 'soon';
> ERROR 22023: invalid value for parameter "statement_timeout": "soon"
> HINT: Valid units are "ms", "s", "min", "h" and "d"; 0 turns it off.
SET statement_timeout = -1;
> ERROR 22023: invalid value for parameter "statement_timeout": "-1"
> HINT: Valid units are "ms", "s", "min", "h" and "d"; 0 turns it off.
SET application_name = a, b;
> ERROR 22023: SET application_name takes only one argument
> HINT: Quote the whole value.
SET server_version = '9';
> ERROR 55P02: parameter "server_version" cannot be changed
SET statment_timeout = 0;
> ERROR 42704: unrecognized configuration parameter "statment_timeout"
> HINT: Did you mean "statement_timeout"?

SET TIME ZONE 'europe/madrid';
> SET
SHOW TIME ZONE;
> TimeZone
> Europe/Madrid
> SHOW
CREATE TABLE moments (at timestamptz, fixed timestamptz DEFAULT '2031-07-01 12:00');
> CREATE TABLE
INSERT INTO moments VALUES ('2031-01-01 12:00');
> INSERT 0 1
SET TIME ZONE -3;
> SET
INSERT INTO moments VALUES ('2031-01-01 12:00'::timestamp);
> INSERT 0 1
SELECT * FROM moments;
> at | fixed
> 2031-01-01 08:00:00-03 | 2031-07-01 07:00:00-03
> 2031-01-01 12:00:00-03 | 2031-07-01 07:00:00-03
> SELECT 2
SET TIME ZONE 'Mars/Olympus';
> ERROR 22023: invalid value for parameter "TimeZone": "Mars/Olympus"
> HINT: Use a name such as 'Europe/Madrid' or 'UTC'.
RESET timezone;
> RESET

-- A rollback undoes SET, and any end undoes SET LOCAL.
BEGIN;
> BEGIN
SET application_name = 'undone';
> SET
ROLLBACK;
> ROLLBACK
SHOW application_name;
> application_name
> loader
> SHOW
BEGIN;
> BEGIN
SET application_name = 'kept';
> SET
SET LOCAL application_name = 'brief';
> SET
SHOW application_name;
> application_name
> brief
> SHOW
COMMIT;
> COMMIT
SET LOCAL application_name = 'lost';
> WARNING 25P01: SET LOCAL and SET TRANSACTION can only be used in transaction blocks
> SET
SHOW application_name;
> application_name
> kept
> SHOW

CREATE SCHEMA "Raw";
> CREATE SCHEMA
SET search_path = missing, "Raw", public;
> SET
SHOW search_path;
> search_path
> missing, "Raw", public
> SHOW
CREATE TABLE moments (n int);
> CREATE TABLE
INSERT INTO moments VALUES (1);
> INSERT 0 1
SELECT * FROM "Raw".moments;
> n
> 1
> SELECT 1
SET search_path = '';
> SET
CREATE TABLE homeless (n int);
> ERROR 3F000: no schema has been selected to create in
> HINT: Name the schema, or SET search_path to one that exists.
RESET ALL;
> RESET
SHOW search_path;
> search_path
> "$user", public
> SHOW

SET client_min_messages = warning;
> SET
DROP TABLE IF EXISTS missing;
> DROP TABLE
RESET client_min_messages;
> RESET
\oracle off

-- A value that would not be honoured is refused.
SET client_encoding = 'LATIN1';
> ERROR 0A000: client_encoding = 'LATIN1' is not supported
> HINT: Available values: UTF8, SQL_ASCII.
SET DateStyle = 'German';
> ERROR 0A000: DateStyle = 'German' is not supported
> HINT: Available values: ISO, MDY.
SET intervalstyle = iso_8601;
> ERROR 0A000: IntervalStyle = 'iso_8601' is not supported
> HINT: Available values: postgres.
SET lock_timeout = '5s';
> ERROR 0A000: lock_timeout other than 0 is not supported
> HINT: Use statement_timeout, which also bounds the wait for a lock.
SET headgate.engine = 'spark';
> ERROR 0A000: headgate.engine = 'spark' is not supported
> HINT: Available values: embedded.
SET headgate.idempotency = 'x';
> ERROR 42704: unrecognized configuration parameter "headgate.idempotency"
> HINT: Did you mean "headgate.idempotency_key"?
SET headgate.tags = 'nightly';
> ERROR 22023: invalid value for parameter "headgate.tags": "nightly"
> HINT: Write pairs with distinct keys, as in 'dag=nightly,run=17'.
SET headgate.tags = 'a=1,a=2';
> ERROR 22023: invalid value for parameter "headgate.tags": "a=1,a=2"
> HINT: Write pairs with distinct keys, as in 'dag=nightly,run=17'.
SHOW SESSION AUTHORIZATION;
> session_authorization
> admin
> SHOW
