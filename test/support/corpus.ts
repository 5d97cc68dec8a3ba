import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { TOOLS } from "../../src/engine/read/model/tools.ts";

const filter = (exclude: boolean, [dimension, ...names]: string[]) => ({
  dimension,
  values: names.join(" ").split(", "),
  exclude,
});
const ranking = { kind: "rank", metric: null, byChange: false, within: [] };

/** The corpus's short forms, as the elements that a model would write. */
const FORMS: Record<string, (rest: string[]) => object> = {
  metric: ([name]) => ({ kind: "metric", name }),
  group: ([dimension]) => ({ kind: "group", dimension }),
  grain: ([unit]) => ({ kind: "grain", unit }),
  only: (rest) => ({ kind: "filter", ...filter(false, rest) }),
  without: (rest) => ({ kind: "filter", ...filter(true, rest) }),
  period: (rest) => ({ kind: "period", dates: rest.join(" ") }),
  skip: (rest) => ({ kind: "without", dates: rest.join(" ") }),
  compare: (rest) => ({ kind: "compare", against: rest.join(" ") }),
  share: (rest) => ({ kind: "share", part: rest.length > 0 ? [filter(false, rest)] : [] }),
  average: ([per]) => ({ kind: "average", per }),
  window: ([over]) => ({ kind: "window", over: Number(over) || over }),
  having: ([operator, value]) => ({ kind: "having", operator, value: Number(value), of: "value" }),
  rank: ([direction, limit]) => ({ ...ranking, direction, limit: Number(limit) }),
  place: ([direction, place]) => ({ ...ranking, direction, limit: 1, place: Number(place) }),
  reduce: ([to]) => ({ kind: "reduce", to }),
};

function elementsOf(read: Record<string, string>) {
  return Object.entries(read).map(([words, claim]) => {
    const [form, ...rest] = claim.split(" ");
    return { ...FORMS[form](rest), words: words.split(" … ") };
  });
}

/** Messages, each with its right reading as a model would submit it. */
export const CORPUS = parse(readFileSync(new URL("../fixtures/readings.yaml", import.meta.url), "utf8")).map(
  ({ say, read, remarks = [], guess = false }) => ({
    message: say,
    isSure: !guess && remarks.length === 0,
    submitted: TOOLS.submit_reading.schema.parse({
      intent: "request",
      parts: [read].flat().map((part) => ({ elements: elementsOf(part) })),
      remarks,
    }),
  }),
);
