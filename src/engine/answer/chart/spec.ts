import type { TopLevelSpec } from "vega-lite";
import { unique } from "../../../lib/collections.ts";
import { shortened } from "../../../lib/text/english.ts";
import type { Column } from "../../plan/compile/columns.ts";
import type { Row } from "../../warehouse/warehouse.ts";
import type { Answer } from "../answer.ts";
import { formatCell, isKey } from "../table.ts";

const MOST_BARS = 12;
const MOST_SERIES = 6;
const COLOURS = ["#0b6b63", "#d98324", "#3b6fb6", "#a0467c", "#6b8e23", "#7a7f87"];

const CONFIG = {
  background: "white",
  padding: 12,
  view: { stroke: null },
  title: { anchor: "start", fontSize: 13, subtitleColor: "#5b6675" },
  axis: { title: null, labelColor: "#3d4653", gridColor: "#e8ebef", domainColor: "#c5ccd4", tickColor: "#c5ccd4" },
  legend: { title: null, orient: "bottom", columns: 3 },
  range: { category: COLOURS },
} as const;

/** A line for a trend and bars for a breakdown, of the first metric. Undefined where a chart would add nothing. */
export function chartOf(answer: Answer): TopLevelSpec | undefined {
  const { columns, rows, locale = "en", currency = "USD" } = { ...answer, ...answer.chart };
  const figure = columns.find((column) => !isKey(column));
  const date = columns.find((column) => column.format === "date");
  const names = columns.filter((column) => column.format === "text");
  if (!figure || rows.length < 3 || (!date && names.length === 0)) return undefined;
  const text = (row: Row, column: Column): string =>
    formatCell(row[column.name], column, { locale, currency }, answer.partial_dates);
  const nameOf = (row: Row, keys: Column[]): string => keys.map((column) => text(row, column)).join(", ");
  // The bundled font draws other scripts as empty boxes.
  if (rows.some((row) => /[^\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\P{L}]/u.test(nameOf(row, names))))
    return undefined;
  const title = figure.format === "currency" ? `${figure.label} (${currency})` : figure.label;
  const dates = rows.map((row) => String(row[date?.name ?? ""]));
  const series = unique(rows.map((row) => nameOf(row, names)));

  if (
    date &&
    dates.every((day, i) => day >= (dates[i - 1] ?? "")) &&
    rows.length === unique(dates).length * series.length
  ) {
    if (series.length > MOST_SERIES || unique(dates).length < 3) return undefined;
    const values = rows.map((row, i) => ({
      when: text(row, date).replace(/^week of /, ""),
      value: row[figure.name],
      series: nameOf(row, names),
      i,
    }));
    const labels = unique(values.map(({ when }) => when));
    return {
      config: CONFIG,
      title: `${title} by ${date.label.toLowerCase()}`,
      width: 420,
      height: 180,
      data: { values },
      mark: { type: "line", point: labels.length <= 31, color: COLOURS[0] },
      encoding: {
        x: {
          field: "when",
          type: "ordinal",
          sort: labels,
          axis: { labelAngle: 0, values: labels.filter((_, i) => i % Math.ceil(labels.length / 4) === 0) },
        },
        y: {
          field: "value",
          type: "quantitative",
          axis: { tickCount: 5, format: figure.format === "percent" ? "~%" : ",~f" },
        },
        color: names.length > 0 ? { field: "series", type: "nominal" } : { value: COLOURS[0] },
      },
    };
  }

  const valued = rows.filter((row) => row[figure.name] !== null);
  // The row's number keeps two names apart when they are shortened to the same thing.
  const values = valued.slice(0, MOST_BARS).map((row, i) => ({
    name: `${i} ${shortened(nameOf(row, columns.filter(isKey)), 26)}`,
    value: row[figure.name],
    label: text(row, figure),
  }));
  return {
    config: CONFIG,
    width: 240,
    height: { step: 22 },
    data: { values },
    title: {
      text: title,
      subtitle: valued.length > MOST_BARS ? `The first ${MOST_BARS} of ${valued.length}` : undefined,
    },
    encoding: {
      y: {
        field: "name",
        type: "nominal",
        sort: null,
        axis: { ticks: false, labelPadding: 6, labelExpr: "slice(datum.value, indexof(datum.value, ' ') + 1)" },
      },
      x: { field: "value", type: "quantitative", axis: null },
    },
    layer: [
      { mark: { type: "bar", color: COLOURS[0] } },
      {
        mark: { type: "text", align: "left", dx: 4, fontSize: 10 },
        transform: [{ calculate: "max(datum.value, 0)", as: "end" }],
        encoding: { text: { field: "label" }, x: { field: "end", type: "quantitative" } },
      },
    ],
  };
}
