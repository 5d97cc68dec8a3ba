import type { TopLevelSpec } from "vega-lite";
import { unique } from "../../../lib/collections.ts";
import type { Drawing } from "./drawing.ts";
import type { PlotPoint } from "./points.ts";

/** One figure's chart, as Vega-Lite layers. */

type Panel = Extract<TopLevelSpec, { layer: unknown }>;
type Layer = Panel["layer"][number];

export interface PanelInput {
  points: PlotPoint[];
  /** A value as the table shows it. */
  format(value: number): string;
  /** For the value axis, in d3's notation. */
  axisFormat: string;
  /** The places that a noted event touches. */
  noted: string[];
}

const COLOURS = ["#0b6b63", "#d98324", "#3b6fb6", "#a0467c", "#6b8e23", "#7a7f87"];
const EARLIER_COLOUR = "#aab2bc";
const NOTED_COLOUR = "#fbe9c6";
const DATE_LABELS = 4;
const MOST_DOTS = 31;
const TREND_SIZE = { width: 420, height: 160 };

export function panelOf(kind: Drawing["kind"], input: PanelInput): Panel {
  if (kind === "pie") return pie(input);
  const isTrend = input.points.some(({ day }) => day);
  if (!isTrend) return bars(input, kind === "stacked");
  const marks = kind === "line" ? lines(input) : columns(input, kind === "stacked");
  const places = unique(input.points.map(({ place }) => place));
  const labelled = places.filter((_, i) => i % Math.ceil(places.length / DATE_LABELS) === 0);
  const shading: Layer = {
    data: { values: input.noted.map((place) => ({ place })) },
    mark: { type: "rect", color: NOTED_COLOUR, stroke: NOTED_COLOUR },
  };
  return {
    ...TREND_SIZE,
    data: { values: input.points.map((point, order) => ({ ...point, order })) },
    encoding: {
      x: {
        field: "place",
        type: "ordinal",
        scale: { type: "band", domain: places, paddingInner: kind === "line" ? 0 : 0.15 },
        axis: { labelAngle: 0, values: labelled },
      },
    },
    layer: [...(input.noted.length > 0 ? [shading] : []), ...marks],
  };
}

/** A series keeps its colour in every panel. With only one series, the earlier period is grey. */
function colourOf(points: PlotPoint[]): object {
  const domain = unique(points.map(({ series }) => series));
  if (domain.length > 1) return { field: "series", type: "nominal", scale: { domain, range: COLOURS } };
  return { condition: { test: "datum.isEarlier", value: EARLIER_COLOUR }, value: COLOURS[0] };
}

const hasSeries = (points: PlotPoint[]): boolean => points.some(({ series }) => series !== points[0]?.series);

function paleness(points: PlotPoint[]): object {
  const earlier = hasSeries(points) ? 0.4 : 1;
  const condition = [
    { test: "datum.isPart && datum.isEarlier", value: earlier * 0.6 },
    { test: "datum.isPart", value: 0.6 },
    { test: "datum.isEarlier", value: earlier },
  ];
  return { condition, value: 1 };
}

const valueAxis = (format: string): object => ({
  field: "value",
  type: "quantitative",
  axis: { tickCount: 5, format },
});

function lines({ points, axisFormat }: PanelInput): Layer[] {
  const encoding = { y: valueAxis(axisFormat), color: colourOf(points) };
  const hasDots = unique(points.map(({ place }) => place)).length <= MOST_DOTS;
  const where = (filter: string, mark: object): Layer => ({ transform: [{ filter }], mark, encoding }) as Layer;
  return [
    where("datum.isEarlier", { type: "line", strokeDash: [4, 3], strokeWidth: 1.5 }),
    where("!datum.isEarlier", { type: "line" }),
    where(hasDots ? "!datum.isEarlier" : "datum.isPart && !datum.isEarlier", { type: "circle", opacity: 1, size: 36 }),
    {
      transform: [{ filter: "datum.isPart && !datum.isEarlier" }],
      mark: { type: "circle", color: "white", opacity: 1, size: 14 },
      encoding: { y: encoding.y },
    } as Layer,
  ];
}

/** Each series of each period stands beside the others, unless the series are stacked. */
const sideBySide = (isStacked: boolean): Layer["transform"] => [
  { calculate: isStacked ? "toString(datum.isEarlier)" : "datum.series + datum.isEarlier", as: "slot" },
];

function columns({ points, axisFormat }: PanelInput, isStacked: boolean): Layer[] {
  const encoding = {
    y: valueAxis(axisFormat),
    xOffset: { field: "slot", sort: "descending" },
    color: colourOf(points),
    opacity: paleness(points),
    order: { field: "order" },
  };
  return [{ transform: sideBySide(isStacked), mark: "bar", encoding } as Layer];
}

function bars({ points, format, axisFormat }: PanelInput, isStacked: boolean): Panel {
  const values = points.map((point, order) => ({
    ...point,
    order,
    label: point.value === null ? "" : format(point.value),
    end: Math.max(point.value ?? 0, 0),
  }));
  const x = isStacked ? valueAxis(axisFormat) : { field: "value", type: "quantitative", axis: null };
  const labels = {
    mark: { type: "text", align: "left", dx: 4, fontSize: 10 },
    encoding: { text: { field: "label" }, x: { field: "end", type: "quantitative" } },
  };
  const bar = { x, color: colourOf(points), opacity: paleness(points), order: { field: "order" } };
  const domain = unique(points.map(({ place }) => place));
  return {
    width: 240,
    height: domain.length * (points.some(({ isEarlier }) => isEarlier) ? 34 : 22),
    data: { values },
    encoding: {
      y: { field: "place", type: "nominal", scale: { domain }, axis: { ticks: false, labelPadding: 6 } },
      yOffset: { field: "isEarlier", type: "nominal" },
    },
    layer: [{ mark: "bar", encoding: bar }, ...(isStacked ? [] : [labels])] as Layer[],
  };
}

/** The earlier period is a ring inside the later one. */
function pie({ points }: PanelInput): Panel {
  const isCompared = points.some(({ isEarlier }) => isEarlier);
  const ring = (isEarlier: boolean, innerRadius: number, outerRadius: number): Layer[] => {
    const slices = points.filter((point) => point.isEarlier === isEarlier);
    const whole = slices.reduce((sum, { value }) => sum + (value ?? 0), 0);
    const values = slices.map(({ series, value }, order) => {
      const percent = Math.round((100 * (value ?? 0)) / whole);
      return { series, value, order, label: percent >= 5 ? `${percent}%` : "" };
    });
    const encoding = { theta: { field: "value", type: "quantitative", stack: true }, order: { field: "order" } };
    const radius = isCompared ? (innerRadius + outerRadius) / 2 : outerRadius * 0.68;
    return [
      {
        data: { values },
        mark: { type: "arc", innerRadius, outerRadius, stroke: "white", opacity: isEarlier ? 0.6 : 1 },
        encoding: { ...encoding, color: colourOf(points) },
      },
      {
        data: { values },
        mark: { type: "text", radius, color: isEarlier ? "black" : "white", fontSize: 10 },
        encoding: { ...encoding, text: { field: "label" } },
      },
    ] as Layer[];
  };
  return {
    width: 300,
    height: 190,
    data: { values: [] },
    layer: isCompared ? [...ring(false, 58, 92), ...ring(true, 22, 56)] : ring(false, 0, 92),
    resolve: { scale: { theta: "independent" } },
  };
}
