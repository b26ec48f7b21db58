-- UPDATE and DELETE.
\oracle on
CREATE TABLE accounts (id int PRIMARY KEY, owner text NOT NULL, balance numeric(10,2));
> CREATE TABLE
INSERT INTO accounts VALUES (1, 'ana', 10), (2, 'bo', 20), (3, 'cy', NULL);
> INSERT 0 3
INSERT INTO accounts VALUES (4, 'di', 40);
> INSERT 0 1
CREATE TABLE payments AS SELECT * FROM (VALUES (1, 1.005), (4, 5), (4, 5), (9, 9)) p(id, amount);
> SELECT 4

-- A row that joins twice is changed once.
UPDATE accounts a SET balance = balance + p.amount FROM payments p WHERE p.id = a.id RETURNING a.id, balance;
> id | balance
> 1 | 11.01
> 4 | 45.00
> UPDATE 2
UPDATE accounts SET balance = (SELECT count(*) FROM payments p WHERE p.id = accounts.id) WHERE balance IS NULL RETURNING *;
> id | owner | balance
> 3 | cy | 0.00
> UPDATE 1
WITH mean AS (SELECT avg(balance) FROM accounts) UPDATE accounts SET owner = upper(owner) FROM mean WHERE balance > avg RETURNING owner;
> owner
> BO
> DI
> UPDATE 2
UPDATE accounts SET balance = b.balance FROM accounts b WHERE b.id = accounts.id + 1 RETURNING *;
> id | owner | balance | id | owner | balance
> 1 | ana | 20.00 | 2 | BO | 20.00
> 2 | BO | 0.00 | 3 | cy | 0.00
> 3 | cy | 45.00 | 4 | DI | 45.00
> UPDATE 3
UPDATE accounts SET id = id + 10 WHERE id > 2;
> UPDATE 2
UPDATE accounts SET balance = 1 / (id - 1) WHERE id = 2;
> UPDATE 1
UPDATE accounts SET balance = 0 WHERE false RETURNING id;
> id
> UPDATE 0

UPDATE accounts SET id = 1 WHERE id = 2;
> ERROR 23505: duplicate key value violates unique constraint "accounts_pkey"
> DETAIL: Key (id)=(1) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
UPDATE accounts SET id = 7;
> ERROR 23505: duplicate key value violates unique constraint "accounts_pkey"
> DETAIL: Key (id)=(7) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
UPDATE accounts SET owner = NULL WHERE id = 1;
> ERROR 23502: null value in column "owner" of relation "accounts" violates not-null constraint
> DETAIL: Failing row contains (1, null, 20.00).
> HINT: Give owner a value, for example with COALESCE, or leave the row out.
UPDATE accounts SET balance = 1 / (id - 14);
> ERROR 22012: division by zero
UPDATE accounts SET balance = 1, balance = 2;
> ERROR 42601: multiple assignments to same column "balance"
UPDATE accounts SET balanse = 1;
> ERROR 42703: column "balanse" of relation "accounts" does not exist
> HINT: Did you mean "balance"?
UPDATE accounts a SET a.balance = 1;
> ERROR 42703: column "a" of relation "accounts" does not exist
> HINT: SET target columns cannot be qualified with the relation name.
UPDATE accounts SET balance = sum(balance);
> ERROR 42803: aggregate functions are not allowed in UPDATE
UPDATE accounts SET balance = 1 FROM accounts;
> ERROR 42712: table name "accounts" specified more than once
> HINT: Give one of them an alias.
UPDATE accounts SET balance = 1 WHERE id;
> ERROR 42804: argument of WHERE must be type boolean, not type integer
UPDATE accounts SET balance = 1 RETURNING count(*);
> ERROR 42803: aggregate functions are not allowed in RETURNING
SELECT * FROM accounts;
> id | owner | balance
> 1 | ana | 20.00
> 13 | cy | 45.00
> 14 | DI | 45.00
> 2 | BO | 1.00
> SELECT 4

DELETE FROM accounts a USING payments p WHERE p.id + 10 = a.id RETURNING *;
> id | owner | balance | id | amount
> 14 | DI | 45.00 | 4 | 5
> DELETE 1
DELETE FROM accounts WHERE id NOT IN (SELECT id FROM payments UNION SELECT NULL);
> DELETE 0
DELETE FROM accounts a WHERE NOT EXISTS (SELECT FROM payments p WHERE p.id = a.id) AND id > 2 RETURNING a;
> a
> (13,cy,45.00)
> DELETE 1
\iceberg accounts
> id int required key | owner string required | balance decimal(10, 2)
> 1 | ana | 20.00
> 2 | BO | 1.00
-- A deleted key is free again.
INSERT INTO accounts VALUES (13, 'ed', 0);
> INSERT 0 1

-- Equal rows are told apart, and a row stays deleted when its file loses another.
DELETE FROM payments WHERE id = 1;
> DELETE 1
UPDATE payments SET amount = 6 WHERE id = 4;
> UPDATE 2
DELETE FROM payments WHERE amount = 9;
> DELETE 1
SELECT id, amount::int FROM payments;
> id | amount
> 4 | 6
> 4 | 6
> SELECT 2
DELETE FROM payments;
> DELETE 2
\iceberg payments
> id int | amount decimal(38, 9)

-- What changes nothing is counted, and writes nothing.
CREATE TABLE flags AS SELECT 1 AS id, NULL::text AS note;
> SELECT 1
UPDATE flags SET id = 1, note = NULL RETURNING *;
> id | note
> 1 | \N
> UPDATE 1
DELETE FROM flags WHERE id = 2;
> DELETE 0
\snapshots flags
> append

-- A volatile value is computed once for each row.
CREATE TABLE dice AS SELECT i, 0::float8 AS roll FROM generate_series(1, 5000) i;
> SELECT 5000
UPDATE dice SET roll = random() + 1;
> UPDATE 5000
SELECT count(DISTINCT roll) FROM dice;
> count
> 5000
> SELECT 1
