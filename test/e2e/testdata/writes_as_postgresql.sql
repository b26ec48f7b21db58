-- Every statement here also runs on PostgreSQL, which must give the same answer.
\oracle on
CREATE TABLE balances (client text PRIMARY KEY, balance numeric(20,10));
> CREATE TABLE
INSERT INTO balances VALUES ('ana', 0.0123456789), ('bo', -12.5), ('cy', NULL);
> INSERT 0 3
MERGE INTO balances t USING (VALUES ('ana', 1), ('di', 2)) s(client, amount) ON t.client = s.client
  WHEN MATCHED THEN UPDATE SET balance = balance + amount
  WHEN NOT MATCHED THEN INSERT VALUES (client, amount)
  WHEN NOT MATCHED BY SOURCE AND t.balance IS NULL THEN DELETE;
> MERGE 3
SELECT * FROM balances;
> client | balance
> ana | 1.0123456789
> bo | -12.5000000000
> di | 2.0000000000
> SELECT 3
\iceberg balances
> client string required key | balance decimal(20, 10)
> ana | 1.0123456789
> bo | -12.5000000000
> di | 2.0000000000

-- A dropped name starts afresh.
DROP TABLE balances;
> DROP TABLE
CREATE TABLE balances AS SELECT 1 AS id;
> SELECT 1
\restart
SELECT * FROM balances;
> id
> 1
> SELECT 1
