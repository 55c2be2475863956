/** What to write for the functions of Flink, ksqlDB and others. */
export const postgresSpellings = new Map(
  Object.entries({
    "date_format format_timestamp timestamptostring format_date datetostring":
      "to_char(time, 'YYYY-MM-DD HH24:MI:SS')",
    "parse_timestamp stringtotimestamp": "to_timestamp(text, 'YYYY-MM-DD HH24:MI:SS')",
    "parse_date stringtodate": "to_date(text, 'YYYY-MM-DD')",
    "from_unixtime to_timestamp_ltz": "to_timestamp(seconds), and divide milliseconds by 1000.0 first",
    unix_timestamp: "extract(epoch FROM time)",
    "timestampadd dateadd date_add date_sub": "time + INTERVAL '1 hour'",
    "timestampdiff datediff date_diff age":
      "later - earlier, or extract(epoch FROM later - earlier) for seconds",
    convert_tz: "time AT TIME ZONE 'Europe/Berlin'",
    ...Object.fromEntries(
      ["year", "quarter", "month", "week", "day", "hour", "minute"].map((field) => [
        field,
        `extract(${field} FROM time)`,
      ]),
    ),
    second: "floor(extract(second FROM time))",
    dayofmonth: "extract(day FROM time)",
    dayofweek: "extract(dow FROM time) + 1",
    dayofyear: "extract(doy FROM time)",
    regexp_extract: "(regexp_match(text, regex))[group]",
    "regexp rlike": "text ~ regex",
    split_index: "split_part(text, separator, index + 1), which counts from 1",
    split: "string_to_array(text, separator)",
    "instr locate": "strpos(text, part)",
    len: "length(text)",
    lcase: "lower(text)",
    ucase: "upper(text)",
    startswith: "starts_with(text, start)",
    "endswith ends_with": "text LIKE '%end'",
    count_char: "length(text) - length(replace(text, character, ''))",
    "ifnull nvl": "coalesce(value, otherwise)",
    "if iff": "CASE WHEN condition THEN a ELSE b END",
    truncate: "trunc(number, digits)",
    "extractjsonfield get_json_object json_extract": "json -> 'a' ->> 'b'",
    array_contains: "value = ANY (array)",
    array_join: "array_to_string(array, separator)",
    "element_at elt": "array[position]",
    count_distinct: "count(DISTINCT value)",
    topk: "ROW_NUMBER in a subquery, and filter its place",
    "first_value last_value":
      "it with OVER (ORDER BY time), or SELECT DISTINCT ON (key) … ORDER BY key, time",
    regexp_split_to_array: "string_to_array(regexp_replace(text, regex, ',', 'g'), ',')",
    size: "cardinality(array)",
  }).flatMap(([names, spelling]) => names.split(" ").map((name) => [name, spelling])),
);

/** Their results would differ between two runs over the same input. */
export const unrepeatable = new Set(
  "now proctime clock_timestamp statement_timestamp transaction_timestamp current_row_timestamp random rand uuid gen_random_uuid".split(
    " ",
  ),
);
