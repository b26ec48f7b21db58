-- Names keep their dots, spaces, quotes and case, and those that other programs confuse stay apart.
\use postgres
CREATE TABLE "Q1.sales" (id int PRIMARY KEY, "net.eur" int, "ship to" text, "9größe" text, "say ""hi""" text);
INSERT INTO "Q1.sales" VALUES (1, 5, 'a/b=c', 'x', 'y'), (2, 6, NULL, 'x', 'y'), (3, 7, 'null', 'x', 'y');
CREATE TABLE alike (id int PRIMARY KEY, "Total" int, total int, "a b" int, a_b int, a_x20b int, file_row_number int, filename int);
INSERT INTO alike VALUES (1, 1, 2, 3, 4, 5, 6, 7), (2, 0, 0, 0, 0, 0, 0, 0);
CREATE TYPE pair AS ("V" int, v int, "a.b" int);
CREATE TABLE keys ("k.1" text, "K 2" float8, p pair, PRIMARY KEY ("K 2", "k.1"));
INSERT INTO keys VALUES ('a', 0.5, (1, 2, 3));
\attach postgres
CREATE TABLE "Q1.sales" AS SELECT * FROM shop.public."Q1.sales";
> SELECT 3
CREATE TABLE alike AS SELECT * FROM shop.public.alike;
> SELECT 2
CREATE TABLE keys AS SELECT * FROM shop.public.keys;
> SELECT 1

\use postgres
UPDATE "Q1.sales" SET "net.eur" = 50, "ship to" = NULL WHERE id = 1;
UPDATE alike SET "a b" = 30, "Total" = 10 WHERE id = 1;
INSERT INTO keys VALUES ('b', 'NaN', (4, 5, 6));
\use admin
MERGE INTO "Q1.sales" t USING shop.public."Q1.sales" s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 3
SELECT * FROM "Q1.sales";
> id | net.eur | ship to | 9größe | say "hi"
> 1 | 50 | \N | x | y
> 2 | 6 | \N | x | y
> 3 | 7 | null | x | y
> SELECT 3
\iceberg Q1.sales
> id int required key | net.eur int | ship to string | 9größe string | say "hi" string
> 1 | 50 | \N | x | y
> 2 | 6 | \N | x | y
> 3 | 7 | null | x | y
MERGE INTO alike t USING shop.public.alike s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 2
SELECT * FROM alike WHERE "a b" = 30 OR a_x20b = 0;
> id | Total | total | a b | a_b | a_x20b | file_row_number | filename
> 1 | 10 | 2 | 30 | 4 | 5 | 6 | 7
> 2 | 0 | 0 | 0 | 0 | 0 | 0 | 0
> SELECT 2
\iceberg alike
> id int required key | Total int | total int | a b int | a_b int | a_x20b int | file_row_number int | filename int
> 1 | 10 | 2 | 30 | 4 | 5 | 6 | 7
> 2 | 0 | 0 | 0 | 0 | 0 | 0 | 0
INSERT INTO keys SELECT * FROM shop.public.keys ON CONFLICT DO NOTHING;
> INSERT 0 1
SELECT *, (p)."V", (p).v FROM keys;
> k.1 | K 2 | p | V | v
> a | 0.5 | (1,2,3) | 1 | 2
> b | NaN | (4,5,6) | 4 | 5
> SELECT 2
\iceberg keys
> k.1 string required | K 2 double required | p struct<V: int, v: int, a.b: int>
> a | 0.5 | (1,2,3)
> b | NaN | (4,5,6)

SELECT * FROM shop.public."q1.sales";
> ERROR 42P01: relation "shop.public."q1.sales"" does not exist
> HINT: Did you mean "Q1.sales"?
SELECT "TOTAL" FROM shop.public.alike;
> ERROR 42703: column "TOTAL" does not exist
> HINT: Did you mean "Total"?
