-- current_schema() is the first schema of the search path that exists.
\oracle on
SELECT current_schema();
> current_schema
> public
> SELECT 1
CREATE SCHEMA sales;
> CREATE SCHEMA
SET search_path = missing, sales, public;
> SET
SELECT current_schema();
> current_schema
> sales
> SELECT 1
SET search_path = missing;
> SET
SELECT current_schema();
> current_schema
> \N
> SELECT 1
