/** Expressions over the oracle's table, separated by semicolons and line ends. */
const cases = (text: TemplateStringsArray) =>
  text.raw
    .join("")
    .split(/;|\n/)
    .map((sql) => sql.trim())
    .filter(Boolean);

export const agreeing = {
  logic: cases`
    i = j; i <> j; i < j; i >= 2; i = 2; i <> 2; id = i; id <> 3; i = NULL; NULL; 'a'; s = u; s < u; s = 'a' OR p; p < q; n = 100; x > f
    p AND q; p OR q; NOT p; NOT (p AND q); p AND true; p OR NULL; NOT NULL; p = (i > j); p AND 'yes'; (p AND true) IS NOT TRUE
    p IS TRUE; p IS NOT TRUE; p IS FALSE; p IS NOT FALSE; p IS UNKNOWN; (i > j) IS NOT UNKNOWN; i IS NULL; s IS NOT NULL; js IS NULL
    i IS DISTINCT FROM j; i IS NOT DISTINCT FROM NULL; (i, s) = (j, u); (i, j) <> (7, 2); (i, j) IN ((7, 2), (0, 0)); (i, j) IS DISTINCT FROM (0, 0)
    i IN (7, 0); i NOT IN (7, 0); i IN (7, NULL); i NOT IN (7, NULL); i IN (j, 7); i NOT IN (j, id); i IN ('7', 2.0); d IN ('2024-02-29'); NULL IN (1)
    i BETWEEN 0 AND j; i NOT BETWEEN j AND 7; i BETWEEN SYMMETRIC 7 AND j; s BETWEEN 'a' AND 'z'
    i = ANY (arr); i <> ALL (arr); i > ALL (arr); i < ANY (arr); u = ANY (tags); i = ANY ('{7, 2}'); i = ANY (ARRAY[j, NULL])
    CASE WHEN i > 0 THEN 'up' WHEN i < 0 THEN 'down' END; CASE i WHEN 7 THEN n WHEN j THEN 1 ELSE 0 END; CASE WHEN p THEN q ELSE NOT q END
    CASE WHEN j <> 0 THEN i / j END; j <> 0 AND i / j > 1; CASE WHEN p THEN d ELSE ts END
    coalesce(i, j, -1); coalesce(s, 'none'); coalesce(n, '1.5'); nullif(i, j); nullif(s, ''); nullif(i, 7.0); i / nullif(j, 0)
    greatest(i, j, n); least(i, NULL); greatest(s, u); least(s, u, 'b'); greatest(p, q); least(ts, d)`,
  numbers: cases`
    i + j * 2; (i + j) * 2; i - (j - 1); -i; -(i + j); - -i; i - -1; +i; i / j; i / 2; i % j; i % 3; mod(i, 3); big / 2; big % 10; big + 1; 0.908 * n
    n / j; i / 2.0; x % 2; f / 4; i + '1'; n * '2.5'; 1e3; .5; 5.; 1_000; 0x1F; 9223372036854775807; 99999999999999999999 % 7; 2 ^ i; power(x, 0.5); pow(i, -1)
    abs(i); abs(n); sign(x); sign(i); floor(x); ceil(f); ceiling(n); round(x); round(f); round(i); round(x, 2); round(x, -2); round(x, 18); round(i, 1)
    trunc(x); trunc(x, 2); trunc(x, -1); div(x, n); sqrt(x); sqrt(i); exp(f); ln(n); log(n); log10(f); log(2, n); pi(); sin(f); acos(f); atan(f); atan2(f, i); degrees(radians(f))`,
  casts: cases`
    x::int; f::int; n::bigint; big::int; big::smallint; i::numeric / 2; i::float8 / 2; x::numeric(5, 2); x::numeric(3); x::decimal(38, 18); 1.005::numeric(4, 2)
    s::int; u::numeric; s::float8; s::bool; s::numeric(3, 1); '12'::int; ' -1.50 '::numeric; 't'::bool; NULL::int; p::int; i::bool; CAST(i AS text); big::text
    n::text; (n * 1.5)::text; (n + i)::text; round(x, 1)::text; p::text; ts::text; tz::text; d::text; s::varchar(3); 'abc'::varchar(2); 1.50::text
    ts::date; d::timestamp; ts::timestamptz; tz::timestamp(0); ts::timestamp(1); u::timestamp; u::timestamptz; u::date; s::jsonb; arr::text[]; '{1, NULL}'::int[]`,
  text: cases`
    s || u; s || i; 'n=' || n || p; 'a' || NULL; concat(s, i, n, p, d, NULL); concat_ws('-', s, i, u); concat_ws(u, 'a', 'b'); md5(s); lower(s); upper(s)
    length(s); char_length(s); position('b' IN s); strpos(s, u); substr(s, 2); substr(s, 0, 3); substr(s, -1, 4); substr(s, i); substr(s, i, j); substring(s FROM 2 FOR 2); substring(s FOR 2)
    left(s, 2); left(s, i); right(s, 2); right(s, -2); right(s, 0); right(s, i); reverse(s); repeat(u, j); replace(s, u, '+'); starts_with(s, u)
    trim(s); trim(LEADING ' 😀' FROM s); rtrim(s, 'c,'); btrim(s, u); lpad(s, 8, '😀x'); rpad(s, 3); lpad(s, i, u); rpad(s, i, u)
    split_part(s, ',', 2); split_part(s, '/', 4); split_part(s, ',', -1); split_part(s, u, 1); split_part(s, ',', j); length(s) - length(replace(s, 'c', ''))
    E'a\b\f"\\n' || '$params.x \u0041 \d'; s || '") + id + ("'`,
  patterns: cases`
    s LIKE 'a%'; s LIKE '%c'; s NOT LIKE '%b%'; s LIKE '12'; s LIKE ''; s LIKE '%'; s LIKE '_2'; s LIKE ' _ab%'; s LIKE '%\%\_%'; s LIKE '%!%%' ESCAPE '!'; s LIKE 'h%.io%b'
    s LIKE '%a_b'; s ILIKE '%YES'; s NOT ILIKE '%é_%'; s LIKE NULL; s LIKE '%\%' ESCAPE ''; s LIKE '(%'
    s ~ '^\d+$'; s !~ 'a|b'; s ~* 'yes'; s !~* '^A'; s ~ 'a.b$'; s ~ 'z=\w\w\s'; s ~ '[[:upper:]][^\d]'; s ~ '[]%]'; s ~ '(?i)YES'; regexp_like(s, 'YES', 'i')
    regexp_match(s, '(&|^)channel_id=([^&]*)'); (regexp_match(s, '(&|^)channel_id=([^&]*)'))[2]; (regexp_match(s, '\d+'))[1]; (regexp_match(s, '(a)'))[2]; (regexp_match(s, '(a)(,)?'))[j]
    regexp_match(s, '(.*),(.*)'); regexp_match(s, '/(.*?)/'); regexp_match(s, '^(https|http)://([^/:]+)(?::(\d+))?'); regexp_match(s, '(YES)', 'i'); substring(s FROM '(\w),'); regexp_substr(s, ',+')
    regexp_replace(s, ',', '$1'); regexp_replace(s, '(\w),', '<\1\&\\>'); regexp_replace(s, '(\w),', '\1\&', 'g'); regexp_replace(s, 'b*', 'X', 'g'); regexp_replace(s, 'x*', '-'); regexp_replace(s, '^\s+|,+', '', 'g')`,
  times: cases`
    ts > '2024-01-31 13:05:09.25'; d = '2024-02-29'; d < ts; TIMESTAMP '2024-01-01 10:00+02'; TIMESTAMPTZ '2024-01-01T10:00:00+05:30'; DATE '1900-01-01'
    ts + INTERVAL '10' SECOND; ts - INTERVAL '1 day 2 hours'; ts + INTERVAL '1 month'; d - INTERVAL '1 year 1 month 1 day'; INTERVAL '1' MONTH + tz; ts + '1.5 h'; ts + -INTERVAL '1 mon'
    ts + 2 * INTERVAL '1 month'; ts + i * INTERVAL '1 minute'; ts + (INTERVAL '1 month' - INTERVAL '1 day'); d + 1; i + d; d - DATE '2024-01-01'; ts - tz; ts - d; ts - tz > '1 day'
    INTERVAL '1 day -01:30:00.5'; INTERVAL '90'; INTERVAL '2' HOUR / 4; INTERVAL '1 s' * f; INTERVAL '1h 30m'
    extract(year FROM d); extract(month FROM ts); extract(day FROM d); extract(hour FROM ts); extract(minutes FROM ts); extract(second FROM ts); extract(milliseconds FROM ts); extract(microseconds FROM ts)
    extract(dow FROM ts); extract(isodow FROM ts); extract(doy FROM d); extract(quarter FROM d); extract(week FROM ts); extract(week FROM d); extract(isoyear FROM d); extract(epoch FROM ts)
    extract(epoch FROM ts - tz); extract(epoch FROM d)::text; extract(second FROM ts)::text; extract(hour FROM ts) / 2; date_part('hour', ts)
    date_trunc('second', ts); date_trunc('hour', tz); date_trunc('DAY', ts); date_trunc('week', d); date_trunc('month', ts); date_trunc('quarter', d); date_trunc('year', d); date(ts)
    date_bin('15 minutes', ts, TIMESTAMP '2024-02-01 00:05'); to_timestamp(i); to_timestamp(n); to_timestamp('31 Jan 2024 13:05', 'DD Mon YYYY HH24:MI'); to_date('20240131', 'YYYYMMDD')
    tz AT TIME ZONE 'Europe/Berlin'; ts AT TIME ZONE 'Europe/Berlin'; ts AT TIME ZONE 'UTC' AT TIME ZONE 'Asia/Kolkata'
    to_char(ts, 'YYYY-MM-DD'); to_char(ts, 'HH:MI'); to_char(ts, 'yyyy-mm-dd"T"HH24:MI:SS.MS'); to_char(ts, 'Dy, DD Mon YY HH12 AM am'); to_char(d, 'Month|MONTH|FMMonth|day|DY'); to_char(ts, 'FMDD.FMMM. FMHH24 US FF2')
    to_char(ts, 'IYYY-IW-ID D Q WW DDD'); to_char(ts, 'MMMM "o''clock" ''[#]'); to_char(ts, '')`,
  "arrays and JSON": cases`
    arr[1]; arr[0]; arr[j]; arr[2:3]; arr[:j]; arr[i:]; ARRAY[i, n]; ARRAY['a', s]; ARRAY[]::int[]; arr = ARRAY[2]; arr @> ARRAY[i]; arr <@ '{1,2,3,7}'; tags && '{c,"b"}'
    cardinality(arr); array_length(arr, 1); string_to_array(s, ','); (string_to_array(s, ','))[2]; array_to_string(arr, '-'); array_to_string(ARRAY[p, q], u)
    js -> 'a'; js ->> 'a'; js -> 'b' ->> 'c'; js -> 'l' -> -1; js ->> 1; js -> j; js ->> u; js #> '{l,2,k}'; js #>> '{2,0}'; js['b']['c']; js ->> 'a b'
    (js ->> 'a')::numeric; (js -> 'a')::int; (js #> '{l,2,k}')::bool; js -> 'a' = '1'; js ? 'a'; js ? u; js ?| '{b,z}'; js ?& '{a,l}'
    js @> '{"a": 1}'; js @> '{"l": [{"k": true}], "b": {}}'; js @> '"a"'; js @> '[[2], 1]'; jsonb_typeof(js -> 'a'); jsonb_array_length(js)
    jsonb_extract_path_text(js, 'b', 'c'); jsonb_build_object('i', i, 'a b', s, 'k', 'v'); to_jsonb(arr); '{"a": [1, null], "b": {}}'::jsonb`,
};

/** Postgres refuses these too. */
export const mistyped = cases`
  s + 1; s = 1; i = 'a'; i = '1.5'; p + 1; i AND p; NOT s; i || j; i LIKE 'a'; length(i); round(s, 2); f % 2; ts + 1; ts + ts; ts > 5; d * 2; -s; s + u
  CASE WHEN i THEN 1 END; CASE WHEN p THEN 1 ELSE s END; coalesce(i, s); i IN (s); ts::int; i::date; '2024-02-30'::date; s -> 'a'; i[1]; lower(s, s)
  extract(hour FROM d); nope(1); i::nope; i = ANY (i); (i, j) = (1, 2, 3); s ~ '('; '99999'::smallint; js = 'text'; lower(DISTINCT s)`;
