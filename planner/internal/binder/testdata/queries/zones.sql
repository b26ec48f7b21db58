-- These also run in sessions whose zone is not UTC.
select at, at::text, at::date, at::time, at::timestamp, at::date::timestamptz, at::timestamp::timestamptz, array[at]::text, 'on ' || at from sales
select at + interval '1 day', at - interval '1 day', at + interval '24 hours', at + interval '1 mon 1 day 1 hour', at - timestamptz '2024-01-01' from sales
select extract(hour from at), extract(day from at), extract(epoch from at), date_trunc('day', at), date_trunc('hour', at), date_trunc('month', at) from sales
select at at time zone 'UTC', at at time zone 'Europe/Madrid', (at at time zone 'UTC') at time zone 'America/New_York', timezone('asia/tokyo', at) from sales
select at > date '2024-02-01', at = timestamp '2024-03-10 01:30', at < '2024-11-03 01:30' from sales
select x::timestamptz from (values (timestamp '2024-03-10 02:30'), ('2024-11-03 01:30'), ('infinity')) t(x)
