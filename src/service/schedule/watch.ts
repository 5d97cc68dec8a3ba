import type { Content } from "../../engine/answer/answer.ts";
import { concernText } from "../../engine/answer/concerns.ts";
import { isKey } from "../../engine/answer/table.ts";
import type { Watch } from "../../engine/read/reading.ts";

export const UNCHECKABLE = "It cannot be checked";

/** The problems in an answer. Each keeps the same name while it lasts, so that an alert fires once for it. */
export function concernsIn(answer: Content, watch: Watch | null): string[] {
  const { further, ...first } = answer;
  if (further) return [first, ...further].flatMap((part) => concernsIn(part, watch));
  // A ratio with nothing to divide has no value, which is neither over nor under.
  if (answer.status !== "answered") return answer.checks?.includes("all_null") ? [] : [UNCHECKABLE];
  if (!watch) return (answer.concerns ?? []).map(concernText);
  const { columns = [], rows = [], stale_sources: stale = [] } = answer;
  // A source that is behind makes every sum look low.
  if (stale.length > 0 && watch.operator.startsWith("<"))
    return stale.map((source) => concernText({ code: "feed", data: { source, state: "behind" } }));
  const figure = columns.find((column) => !isKey(column))?.name ?? "";
  const breaks = (value: number): boolean =>
    ({ ">": value > watch.value, ">=": value >= watch.value, "<": value < watch.value, "<=": value <= watch.value })[
      watch.operator
    ];
  return rows
    .filter((row) => typeof row[figure] === "number" && breaks(Number(row[figure])))
    .map((row) =>
      `Past the limit ${columns
        .filter(isKey)
        .map(({ name }) => row[name])
        .join(", ")}`.trim(),
    );
}
