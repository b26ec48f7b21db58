-- Integers
select 9/4, -9/4, 9%4, -9%4, 1+2*3, +4, 2147483648, -2147483648, 0x1F, 1_000, 9223372036854775808
select qty+qty, qty+person, qty*id, -qty, qty/2, id%2, abs(qty), qty&3, id|8, person#1, mod(qty, 2) from sales
select x % -1 from (values (-2147483648), (5)) t(x)
select qty/null, null/0, case when qty <> 0 then 100/qty end from sales
select 2 operator(pg_catalog.*) 3, 2^10, 2.0^3, '4'+1
-- Decimals
select 9.0/4, 1/3.0, 1e4, 1.5e-3, 0.10+0.200, 1.10*2.500, 7.5%2, 0.000, -0.5, 100000000000000000000.0/3
select price+1, price*qty, price-0.001, price*price*price, price/3, price%4, -price, abs(price), price*id from sales
select round(price), round(price,1), round(price,4), round(price,-1), trunc(price,1), trunc(price), ceil(price), floor(price), sign(price) from sales
select rate+1, rate*price, rate/7, -rate, round(rate,2), round(rate), trunc(rate,qty), ceiling(rate), scale(rate), trim_scale(rate), div(rate,2) from sales
select 2.5::numeric(38,20)*2.5::numeric(38,20), power(3::numeric,60), sqrt(2::numeric), 99999999999999999999999999999999999999+1
select wide, wide+1, big, tiny, big+tiny, tiny*tiny, frac, frac::text, frac*frac, frac+1, big%tiny from kinds
select big > tiny, big = tiny, tiny < 1000000000000, big in (1.5, 1e-30), coalesce(tiny, big), greatest(tiny, big), nullif(big, tiny) from kinds
select coalesce(price, 0), case when id < 3 then price else 0.12345 end, coalesce(price, 0.00), coalesce(price, 0) > 1, coalesce(price, 0)::int from sales
select x from (values (1), (1.5), (2.25), (null)) t(x) order by x desc
select price from sales union all select 1.5 union all select null
select v, v + 1, v > 1, v::float8 from edges order by 1
select id from sales where rate = 1 or rate > 9.75
select id, rate from sales order by rate desc, id
select id from sales where qty < 2.5 and price <> 10.501 and id < 3000000000 and qty < 100000 and price < 1e20
select a.id, b.id from sales a join sales b on a.rate = b.rate
select a.id, b.id from sales a full join sales b on a.rate = b.id
select count(distinct rate), min(rate), max(rate), count(*) filter (where rate in (1, 10.0)) from sales
select rate = 1, count(*) from sales group by rate
select greatest(1.0, 1.00), least(1.00, 1.0, 2), greatest(1, null, 3), least(null::int, null), nullif(1.0, 1), nullif(1, 2.5), nullif(2, 2::int8)
-- Casts
select 0.5::int, 1.5::int, -2.5::int, 0.5::float8::int, 1.5::float8::int, 6.54321::numeric, 6.555::numeric(3,2), '12'::int2, 1::bool, true::int
select price::int, price::float8, price::float4, price::numeric(12,1), price::numeric, price::text, weight::numeric, weight::int8, rate::numeric(6,3), rate::int, qty::numeric(4,1), person::bool from sales
select f4, f4::float8, f4::numeric, f4::text, f8::text, f8::float4, big::float8, tiny::float8, txt::int, txt::numeric(5,1), txt::float8, o, o::int8, o::int, n::oid from kinds
select x::int, x::float8::int, x::numeric(2,0) from (values (0.5), (1.5), (2.5), (-2.5), (9.5)) t(x)
select pg_typeof(1::float), pg_typeof(2e2), pg_typeof(5.0/2), pg_typeof('a'), pg_typeof(1::int2+1::float4), pg_typeof(array[1]), int8(3), text(4)
-- Floats
select weight+1, weight*price, weight/4, -weight, round(weight), trunc(weight), ceil(weight), floor(weight), sign(weight), abs(weight), sqrt(abs(weight)) from sales
select f4+f4, f4*2, f4 = 0.1, f4 = 0.1::float4, f4 = '0.1', f8/2, f8 = f8, f8 > 1e308, -f8, greatest(f8, 0), round(f8), sign(f8) from kinds
select n from kinds where f8 > 5
select n from kinds where f8 <> 1
select n from kinds where f8 = 'NaN'
select max(f8), min(f8) from kinds
select exp(1::float8), ln(10::float8), log(100::float8), pi(), power(2, 0.5::float8), round(3.5::float8), round(7), 'inf'::float8 + 1, 'nan'::float8/0
select random() between 0 and 1, count(distinct r) from (select random() r from generate_series(1, 50)) t
select bool_and(case random() < 0.5 when true then true when false then true else false end) from generate_series(1, 200)
select x * y, x + y, x - y, x * x from (values (999999999999999999::numeric(18,0), 0.999999999999999999::numeric(18,18)), (1, 0)) t(x, y)
select round(x), ceil(x), floor(-x), round(x, 1), trunc(x), x::int, -x, x::numeric(4,1) from (values (0.999::numeric(3,3)), (0.050::numeric(3,3))) t(x)
select x::float8, x::float4, x::numeric(38,19)::float8 from (values (9007199254740993), (16777217), (9223372036854775807)) t(x)
select ceil(x), round(x), trunc(x), sign(x), abs(x), x * 0 from (values (-0.4::float8), (-0.5), (0.49999999999999994), (4503599627370497)) t(x)
select price % qty, price % 0.007, 7 % price, big % 0.3 from sales, kinds where qty <> 0 and n = 1
select weight * 0::float8, weight * '-0'::float8, weight * -(0::float8) from sales
select coalesce(id, id + 2147483647), coalesce(-id, id + 2147483647), coalesce(nullif(id, 1), null, id + 2147483646) from people
select sum(coalesce(price + 0, price::numeric(3,1), id)), coalesce(max(qty), min(id) / 0) from sales
select coalesce((select max(qty) from sales where person = p.id), id * 2), coalesce(nullif(id, 1), (select 7)) from people p
