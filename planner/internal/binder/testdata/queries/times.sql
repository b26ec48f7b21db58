select date '2024-02-29', time '10:00:01.5', timestamp '2024-06-01 08:00:00-03', timestamptz '2024-06-01 08:00-03', interval '50 hours', - interval '90' day, 2 * interval '1' year, date '0001-01-01 BC'
select born + 1, 1 + born, born - 60, born - date '2000-01-01', born + interval '1 year', born - interval '1 month', born + time '10:00', born < timestamp '2000-02-29 00:00:01', born::timestamp, date(born) from people
select ts, d, t, i, ts::text, d::text, t::text, i::text, ts::date, ts::time, ts::timestamp(0), t::time(2), ts::text::timestamp, t::interval, i::time, d::timestamptz::text from kinds
select ts + i, ts - i, ts - timestamp '2024-03-01', t + i, t - interval '2 hours', t - time '00:30', i + i, i - interval '1 day', -i, i * 1.5, 2 * i, i / 7, interval '3 days'/2 from kinds
select ts + interval '1 month', ts + interval '30 days', ts + interval '720 hours', ts + interval '1 month' > ts + interval '30 days' from kinds
select i = interval '30 days', i > interval '720 hours', interval '1 mon -1 day' = interval '29 days', isfinite(i) from kinds
select count(distinct i), sum(i), avg(i), max(i) from kinds
select extract(year from ts), extract(month from ts), extract(day from ts), extract(hour from ts), extract(minute from ts), extract(second from ts), extract(milliseconds from ts), extract(microseconds from ts), extract(epoch from ts) from kinds
select extract(dow from d), extract(isodow from d), extract(doy from d), extract(week from d), extract(quarter from d), extract(isoyear from d), extract(decade from d), extract(century from d), extract(millennium from d), extract(epoch from d) from kinds
select extract(year from i), extract(month from i), extract(day from i), extract(hour from i), extract(minute from i), extract(second from i), extract(epoch from i), extract(epoch from -i), extract(epoch from t), extract(hour from t), extract(second from t) from kinds
select date_part('YEAR', d), date_part('hour', d), date_part('secs', ts), date_part('epoch', ts) from kinds
select date_trunc('year', ts), date_trunc('quarter', ts), date_trunc('month', ts), date_trunc('week', ts), date_trunc('day', ts), date_trunc('hour', ts), date_trunc('minute', ts), date_trunc('second', ts), date_trunc('milliseconds', ts), date_trunc('month', d) from kinds
select d, ts, tz, isfinite(d), isfinite(ts), isfinite(tz), d + 1, ts + interval '1 day', tz - interval '5 min', d::timestamp, ts::date, tz::date, tz::text, date_trunc('day', ts), date_trunc('hour', tz), extract(month from d), nullif(tz, 'infinity') from edges order by 3
select coalesce(max(at), '-infinity') - interval '5 min' from sales where id > 100
select make_date(2024, 2, 29), make_date(-44, 3, 15), to_timestamp(1.5), to_timestamp('infinity'), now() = current_timestamp, current_date = now()::date, localtimestamp(0) is null
select * from generate_series(timestamp '2024-01-31', '2024-04-30', '1 month')
select * from generate_series(date '2024-01-01', date '2024-01-03', interval '1 day')
select born + interval '1 day' * 30, born + interval '1 month', born + interval '1 day' * 30 from people
select born + interval '1 month', born + (interval '29 days' + interval '1 day'), born + (timestamp '2024-01-31' - timestamp '2024-01-01') from people
select max(born + interval '1 day' * 30), max(born + interval '1 month' * 1) from people
select id from people where born + interval '1 day' * 30 <> born + interval '1 month'
select array[interval '1 month'] || i, array[interval '30 days'] || i, '{1 month}'::interval[] || i, '{30 days}'::interval[] || i from kinds
select g + interval '1 hour' from generate_series(timestamp '2024-01-01', timestamp '2024-01-01' + interval '5 days', interval '1 day' * 2) g, (select interval '1 day' * 3) t
select born + interval '1 day' * 2, count(*) over (order by born range interval '11 years' preceding) from people
