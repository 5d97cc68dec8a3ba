import type { AskBack } from "../../lib/outcomes.ts";
import { listOf, shortened } from "../../lib/text/english.ts";
import { Clarification } from "../plan/choices.ts";
import type { ClientContext } from "../plan/client-context.ts";
import type { Choice } from "../plan/request.ts";
import type { Reading } from "../read/reading.ts";
import { renderIntent } from "../read/render.ts";

const LONGEST_QUOTE = 60;

/** Offers guesses in plain words, with what the likeliest leaves out. `missing` says what the contract lacks. */
export function confirmation(readings: Reading[], context: ClientContext, missing?: AskBack): AskBack {
  const offers = readings.map(
    ({ intent }): Choice => ({
      label: renderIntent(intent, context),
      ...(intent.kind === "request" && { request: intent.request }),
    }),
  );
  const [{ setAside = [], respelt = [] } = {}] = readings;
  const quoted = setAside.map((words) => `"${shortened(words, LONGEST_QUOTE)}"`);
  const text = [
    missing?.message,
    `${missing ? "Do you want" : "Do you mean"} this: ${offers[0]?.label}?`,
    ...respelt.map(({ typed, read }) => `I read "${typed}" as "${read}".`),
    quoted.length > 0 && `That leaves out ${listOf(quoted, "and", 3)}.`,
  ];
  const others = (missing?.choices ?? []).map((label) => ({ label }));
  return new Clarification(missing?.reason ?? "confirm", text.filter(Boolean).join(" "), [...offers, ...others]);
}
