-- PostgreSQL runs these. Headgate refuses them, with 0A000 or 42883.
select to_char(date '2025-06-07', 'MM')
select format('%s!', 'hi')
select age(timestamp '2025-05-01', timestamp '2025-01-31')
select regexp_matches('xyz', 'y')
select 'pg_type'::regclass
select percentile_cont(0.25) within group (order by id) from people
select stddev(id) from people
select ln(2.0)
select b'101'
select array[[1], [2]]
select array(select 1)
select txt::text[] from kinds where false
select 'aa' ~ '(a)\1'
select 'ab' ~ 'a(?=b)'
select regexp_replace('aab', 'a+?', '')
select regexp_replace('abc', 'b*', '-', 'g')
select current_time
select now() at time zone 'EST'
select extract(year from d) from edges
select extract(timezone from now())
select date_trunc('century', now())
select date_trunc(x, now()) from (values ('day')) t(x)
select interval '1-2' year to month
select jb || jb from kinds
select jb @> '{}' from kinds
select jb['k'] from kinds
select n from kinds order by jb
select json_object('a': 1)
select team from people group by rollup (team)
select id from people for update
select id from people order by id fetch first 1 row with ties
select * from people tablesample system (50)
select generate_series(1, 2), generate_series(1, 3)
select generate_series(1.0, 2.0)
select (select max(p.id)) from people p
select (1, 2) < any (select 1, 3)
select make_date(year => 2024, month => 1, day => 1)
with recursive r(x) as (select 1.0 union select x from r) select * from r
with gone as (delete from nothing returning id) select * from gone
