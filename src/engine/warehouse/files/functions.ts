import { isWord, SqlError } from "../../../lib/sql/tokens.ts";
import { type SqlNode, splitOn } from "../../../lib/sql/tree.ts";
import { WEEKDAYS } from "../../calendar/days.ts";

/** The GoogleSQL functions that run on files, and the DuckDB that gives the same values. Others are refused by name. */

export interface Call {
  /** Each argument, already translated. */
  arg(index: number): string;
  /** Each argument as written. */
  nodes: SqlNode[][];
  translate(nodes: SqlNode[]): string;
}

/** Run once on each new database. Macros keep an argument from being written out several times. */
export const MACROS = [
  "CREATE MACRO gs_string(x) AS CASE WHEN typeof(x) = 'DOUBLE' THEN regexp_replace(x::VARCHAR, '\\.0$', '') ELSE x::VARCHAR END",
  `CREATE MACRO gs_try_int(x) AS CASE
     WHEN typeof(x) = 'VARCHAR' THEN CASE WHEN regexp_full_match(x::VARCHAR, '\\s*[+-]?\\d+\\s*') THEN TRY_CAST(x AS BIGINT) END
     WHEN typeof(x) = 'DOUBLE' THEN TRY_CAST(round(TRY_CAST(x AS DOUBLE)) AS BIGINT)
     ELSE TRY_CAST(x AS BIGINT) END`,
  "CREATE MACRO gs_int(x) AS CASE WHEN x IS NOT NULL THEN coalesce(gs_try_int(x), error('Bad INT64 value: ' || x::VARCHAR)) END",
  // The file reader may already have recognised the column as dates.
  "CREATE MACRO gs_parse_date(f, x) AS CASE WHEN typeof(x) = 'DATE' THEN (x::VARCHAR)::DATE ELSE strptime(x::VARCHAR, f)::DATE END",
  "CREATE MACRO gs_try_parse_date(f, x) AS CASE WHEN typeof(x) = 'DATE' THEN (x::VARCHAR)::DATE ELSE try_strptime(x::VARCHAR, f)::DATE END",
  `CREATE MACRO gs_local(x, tz) AS CASE WHEN typeof(x) = 'DATE' THEN error('A DATE has no time zone: use the column as it is')
     ELSE timezone(tz, x::TIMESTAMPTZ) END`,
];

const SAME = `ABS ANY_VALUE AVG CEIL CEILING COALESCE CORR COUNT CUME_DIST DENSE_RANK ENDS_WITH EXP FIRST_VALUE FLOOR IF IFNULL LAG
  LAST_VALUE LEAD LEFT LENGTH LN LOWER LPAD LTRIM MAX MIN NTILE NULLIF PERCENT_RANK POW POWER RANK REPLACE RIGHT ROUND
  ROW_NUMBER RPAD RTRIM SIGN SQRT STARTS_WITH STDDEV STDDEV_POP STDDEV_SAMP STRPOS SUM TRIM UPPER VAR_POP VAR_SAMP VARIANCE`;

const RENAMED = {
  LOGICAL_AND: "bool_and",
  LOGICAL_OR: "bool_or",
  PERCENTILE_CONT: "quantile_cont",
  PERCENTILE_DISC: "quantile_disc",
  SPLIT: "string_split",
  REGEXP_CONTAINS: "regexp_matches",
  PARSE_DATE: "gs_parse_date",
  "SAFE.PARSE_DATE": "gs_try_parse_date",
};

const TYPES: Record<string, string> = {
  FLOAT64: "DOUBLE",
  NUMERIC: "DECIMAL(38, 9)",
  BOOL: "BOOLEAN",
  DATE: "DATE",
  TIMESTAMP: "TIMESTAMPTZ",
  DATETIME: "TIMESTAMP",
};

const all = (call: Call): string[] => call.nodes.map((_, i) => call.arg(i));
const wordsIn = (nodes: SqlNode[] = []): string =>
  nodes.map((node) => (node.kind === "group" ? wordsIn(node.nodes) : node.value.toUpperCase())).join(" ");

function unsupported(what: string): never {
  throw new SqlError(`${what} is not supported on files.`);
}

function cast(call: Call, safe: boolean): string {
  const [value = [], type] = splitOn(call.nodes[0] ?? [], (node) => isWord(node, "AS"));
  const [sql, name] = [call.translate(value), wordsIn(type)];
  if (name === "STRING") return `gs_string(${sql})`;
  if (/^(INT64|INT|INTEGER|BIGINT)$/.test(name)) return `${safe ? "gs_try_int" : "gs_int"}(${sql})`;
  return `${safe ? "TRY_CAST" : "CAST"}(${sql} AS ${TYPES[name] ?? unsupported(`CAST to ${name}`)})`;
}

/** DuckDB's weeks start on Monday and GoogleSQL's on Sunday, so the date is moved there and back. */
function truncate(date: string, part: string): string {
  const [, weekday] = /^WEEK(?: (\w+))?$/.exec(part) ?? [];
  if (part.startsWith("WEEK") || part === "ISOWEEK") {
    const shift = part === "ISOWEEK" ? 0 : (WEEKDAYS as readonly string[]).indexOf((weekday ?? "SUNDAY").toLowerCase());
    return shift < 0 ? unsupported(part) : `(date_trunc('week', (${date})::DATE - ${shift})::DATE + ${shift})`;
  }
  return /^(DAY|MONTH|QUARTER|YEAR)$/.test(part)
    ? `date_trunc('${part}', ${date})::DATE`
    : unsupported(`The date part ${part}`);
}

function moved(call: Call, sign: "+" | "-", parts: RegExp): string {
  const [keyword, ...rest] = call.nodes[1] ?? [];
  const part = wordsIn(rest.slice(-1));
  if (!isWord(keyword, "INTERVAL") || !parts.test(part)) unsupported(`An interval of ${part}`);
  return `(${call.arg(0)} ${sign} (${call.translate(rest.slice(0, -1))}) * INTERVAL 1 ${part})`;
}

const DATE_PARTS = /^(DAY|WEEK|MONTH|QUARTER|YEAR)$/;
const TIME_PARTS = /^(SECOND|MINUTE|HOUR|DAY)$/;
const SECONDS_IN: Record<string, number> = { SECOND: 1, MINUTE: 60, HOUR: 3600, DAY: 86_400 };

function extract(call: Call): string {
  const [written, rest = []] = splitOn(call.nodes[0] ?? [], (node) => isWord(node, "FROM"));
  const [value = [], zone] = splitOn(rest, (node) => isWord(node, "AT"));
  const sql = zone ? `gs_local(${call.translate(value)}, ${call.translate(zone.slice(2))})` : call.translate(value);
  const part = wordsIn(written);
  if (part === "DAYOFWEEK") return `(dayofweek(${sql}) + 1)`;
  if (part === "DATE") return `(${sql})::DATE`;
  if (part === "ISOWEEK") return `week(${sql})`;
  return /^(YEAR|ISOYEAR|QUARTER|MONTH|DAY|DAYOFYEAR|HOUR|MINUTE)$/.test(part)
    ? `date_part('${part}', ${sql})`
    : unsupported(`EXTRACT(${part})`);
}

function literal(call: Call, index: number): string {
  const [only, ...rest] = call.nodes[index] ?? [];
  return only?.kind === "string" && rest.length === 0 ? only.value : unsupported("A pattern that is not a literal");
}

function formatDate(call: Call): string {
  const code = /%[^YmdAaBbyj%]/.exec(literal(call, 0));
  return code ? unsupported(`The format ${code[0]}`) : `strftime(${call.arg(1)}, ${call.arg(0)})`;
}

const local = (call: Call): string =>
  call.nodes.length > 1 ? `gs_local(${call.arg(0)}, ${call.arg(1)})` : `(${call.arg(0)})::TIMESTAMP`;
const nullIfAnyIs = (call: Call, name: string): string =>
  `(CASE WHEN ${all(call)
    .map((arg) => `(${arg}) IS NOT NULL`)
    .join(" AND ")} THEN ${name}(${all(call).join(", ")}) END)`;
const substring = (call: Call): string =>
  `substr(${call.arg(0)}, coalesce(nullif(${call.arg(1)}, 0), (${call.arg(1)}) + 1)${call.nodes[2] ? `, ${call.arg(2)}` : ""})`;

interface Rule {
  arguments: number[];
  translate(call: Call): string;
}

const rule = (counts: number[], translate: Rule["translate"]): Rule => ({ arguments: counts, translate });
const passing = (name: string): Rule => rule([], (call) => `${name}(${all(call).join(", ")})`);

/** By upper-case name. No listed argument counts means any. */
export const FUNCTIONS = new Map<string, Rule>([
  ...SAME.split(/\s+/).map((name): [string, Rule] => [name, passing(name.toLowerCase())]),
  ...Object.entries(RENAMED).map(([name, duck]): [string, Rule] => [name, passing(duck)]),
  ...Object.entries({
    CAST: rule([1], (call) => cast(call, false)),
    SAFE_CAST: rule([1], (call) => cast(call, true)),
    EXTRACT: rule([1], extract),
    COUNTIF: rule([1], (call) => `count(CASE WHEN ${call.arg(0)} THEN 1 END)`),
    SAFE_DIVIDE: rule([2], (call) => `((${call.arg(0)}) / nullif(${call.arg(1)}, 0))`),
    DIV: rule([2], (call) => `((${call.arg(0)}) // (${call.arg(1)}))`),
    MOD: rule([2], (call) => `((${call.arg(0)}) % (${call.arg(1)}))`),
    GREATEST: rule([], (call) => nullIfAnyIs(call, "greatest")),
    LEAST: rule([], (call) => nullIfAnyIs(call, "least")),
    CONCAT: rule(
      [],
      (call) =>
        `(${all(call)
          .map((arg) => `gs_string(${arg})`)
          .join(" || ")})`,
    ),
    SUBSTR: rule([2, 3], substring),
    SUBSTRING: rule([2, 3], substring),
    INITCAP: rule(
      [1],
      (call) =>
        `array_to_string(list_transform(regexp_extract_all(${call.arg(0)}, '(?s)[^\\s\\[\\](){}/|\\\\<>!?@"^#$&~_,.:;*%+-]+|.'), lambda w: upper(w[1]) || lower(w[2:])), '')`,
    ),
    REGEXP_REPLACE: rule([3], (call) => `regexp_replace(${all(call).join(", ")}, 'g')`),
    REGEXP_EXTRACT: rule([2], (call) => {
      const group = /\((?!\?[^P])/.test(literal(call, 1).replace(/\\.|\[[^\]]*\]?/g, "")) ? 1 : 0;
      return `(CASE WHEN regexp_matches(${all(call).join(", ")}) THEN regexp_extract(${all(call).join(", ")}, ${group}) END)`;
    }),
    DATE: rule([1, 2, 3], (call) =>
      call.nodes.length === 3 ? `make_date(${all(call).join(", ")})` : `${local(call)}::DATE`,
    ),
    DATETIME: rule([1, 2], local),
    TIMESTAMP: rule([1, 2], (call) =>
      call.nodes[1] ? `timezone(${call.arg(1)}, (${call.arg(0)})::TIMESTAMP)` : `(${call.arg(0)})::TIMESTAMPTZ`,
    ),
    TIMESTAMP_SECONDS: rule([1], (call) => `to_timestamp(${call.arg(0)})`),
    TIMESTAMP_MILLIS: rule([1], (call) => `make_timestamptz((${call.arg(0)}) * 1000)`),
    TIMESTAMP_MICROS: rule([1], (call) => `make_timestamptz(${call.arg(0)})`),
    CURRENT_DATE: rule([0, 1], (call) => `timezone(${call.nodes[0] ? call.arg(0) : "'UTC'"}, now())::DATE`),
    DATE_TRUNC: rule([2], (call) => truncate(call.arg(0), wordsIn(call.nodes[1]))),
    DATE_ADD: rule([2], (call) => `${moved(call, "+", DATE_PARTS)}::DATE`),
    DATE_SUB: rule([2], (call) => `${moved(call, "-", DATE_PARTS)}::DATE`),
    TIMESTAMP_ADD: rule([2], (call) => moved(call, "+", TIME_PARTS)),
    TIMESTAMP_SUB: rule([2], (call) => moved(call, "-", TIME_PARTS)),
    DATE_DIFF: rule([3], (call) => {
      const part = wordsIn(call.nodes[2]);
      const [later, earlier] = [truncate(call.arg(0), part), truncate(call.arg(1), part)];
      return part.includes("WEEK") ? `((${later} - ${earlier}) // 7)` : `date_diff('${part}', ${earlier}, ${later})`;
    }),
    TIMESTAMP_DIFF: rule([3], (call) => {
      const seconds = SECONDS_IN[wordsIn(call.nodes[2])] ?? unsupported("That TIMESTAMP_DIFF part");
      return `((epoch_us(${call.arg(0)}) - epoch_us(${call.arg(1)})) // ${seconds * 1e6})`;
    }),
    LAST_DAY: rule([1], (call) => `last_day(${call.arg(0)})`),
    UNIX_DATE: rule([1], (call) => `((${call.arg(0)})::DATE - DATE '1970-01-01')`),
    FORMAT_DATE: rule([2], formatDate),
    GENERATE_DATE_ARRAY: rule(
      [2],
      (call) => `generate_series((${call.arg(0)})::DATE, (${call.arg(1)})::DATE, INTERVAL 1 DAY)::DATE[]`,
    ),
  }),
]);
