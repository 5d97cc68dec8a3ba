import type { TopLevelSpec } from "vega-lite";
import { unique } from "../../../lib/collections.ts";
import { shortened } from "../../../lib/text/english.ts";
import { add, overlaps } from "../../calendar/days.ts";
import { formatRange } from "../../calendar/format.ts";
import { type Column, formatCell } from "../../plan/compile/columns.ts";
import type { Answer, NotedEvent } from "../answer.ts";
import { isKey } from "../table.ts";
import { axesOf, chooseDrawing, type Drawing, hasFontFor } from "./drawing.ts";
import { panelOf } from "./panels.ts";
import { type PlotPoint, plotOf } from "./points.ts";

const MOST_IN_A_COLUMN = 3;
const MOST_EVENTS_NAMED = 3;

const CONFIG = {
  background: "white",
  padding: 12,
  view: { stroke: null },
  title: { anchor: "start", fontSize: 13, subtitleColor: "#5b6675" },
  axis: { title: null, labelColor: "#3d4653", gridColor: "#e8ebef", domainColor: "#c5ccd4", tickColor: "#c5ccd4" },
  legend: { title: null, orient: "bottom", columns: 3 },
} as const;

/** How an answer is drawn. One that does not say is drawn by its first figure. Undefined where it has no chart. */
export function drawingOf(answer: Answer): Drawing | undefined {
  if (answer.drawing) return answer.drawing;
  const table = answer.chart ?? answer;
  const column = table.columns.find((one) => !isKey(one));
  return column && chooseDrawing(table, [{ column, addsUp: false }], undefined).drawing;
}

/** A panel for each figure. */
export function chartOf(answer: Answer): TopLevelSpec | undefined {
  const drawing = drawingOf(answer);
  if (!drawing) return undefined;
  const { columns, rows, locale = "en", currency = "USD" } = { ...answer, ...answer.chart };
  const { date } = axesOf({ columns, rows });
  const figures = drawing.figures.flatMap((figure) => columns.find(({ name }) => name === figure) ?? []);
  const panels = figures.map((figure, i) => {
    const { points, cuts } = plotOf(answer, drawing, figure.name);
    const events = (answer.events ?? []).map((event) => ({ event, places: placesUnder(event, points, date) }));
    const shaded = events.filter(({ places }) => places.length > 0);
    const title = figure.format === "currency" ? `${figure.label} (${currency})` : figure.label;
    // A chart is often pasted where its answer is not, and only a trend shows its own dates.
    const dates = answer.period && !points.some(({ day }) => day) ? [formatRange(answer.period, locale)] : [];
    const key = [...dates, ...cuts, ...keyTo(drawing, points, answer, date), ...eventLines(shaded, locale)];
    return {
      title: {
        text: date && drawing.kind !== "pie" ? `${title} by ${date.label.toLowerCase()}` : title,
        subtitle: i === 0 && key.length > 0 ? key : undefined,
      },
      ...panelOf(drawing.kind, {
        points,
        format: (value) => formatCell(value, figure, { locale, currency }),
        axisFormat: figure.format === "percent" ? "~%" : ",~f",
        noted: unique(shaded.flatMap(({ places }) => places)),
      }),
    };
  });
  return { config: CONFIG, concat: panels, columns: panels.length > MOST_IN_A_COLUMN ? 2 : 1 };
}

function placesUnder(event: NotedEvent, points: PlotPoint[], date: Column | undefined): string[] {
  if (date?.format !== "date") return [];
  const covers = ({ day }: PlotPoint): boolean =>
    day !== undefined && overlaps(event, { from: day, to: add(add(day, 1, date.grain), -1, "day") });
  return points.filter(covers).map(({ place }) => place);
}

/** What the marks that differ from the rest stand for. */
function keyTo(
  { kind, isOfSomeRows }: Drawing,
  points: PlotPoint[],
  answer: Answer,
  date: Column | undefined,
): string[] {
  const { compare_period: earlier, locale = "en", rows } = answer;
  const pale = unique(points.map(({ series }) => series)).length > 1 ? "Pale" : "Grey";
  const earlierMark = { line: "Dashed", pie: "Inner ring", bar: pale, stacked: pale }[kind];
  const parts = unique(points.filter(({ isPart }) => isPart).map(({ place }) => place.replace(" (part)", "")));
  return [
    earlier && points.some(({ isEarlier }) => isEarlier) && `${earlierMark}: ${formatRange(earlier, locale)}`,
    parts.length > 0 &&
      `${kind === "line" ? "Hollow" : "Faded"}: part of a ${date?.label.toLowerCase()} (${shortened(parts.join(", "), 45)})`,
    kind === "pie" && isOfSomeRows && `Shares of these ${rows.length} rows only`,
  ].filter((line) => typeof line === "string");
}

function eventLines(shaded: { event: NotedEvent }[], locale: string): string[] {
  if (shaded.length > MOST_EVENTS_NAMED) return [`Shaded: the days of ${shaded.length} notes`];
  return shaded.map(({ event }) =>
    shortened(`Shaded, ${formatRange(event, locale)}: ${hasFontFor(event.text) ? event.text : "see the note"}`, 75),
  );
}
