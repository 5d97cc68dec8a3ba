import { fingerprint } from "../../../lib/fingerprint.ts";
import { fold } from "../../../lib/text/spelling.ts";
import type { Day } from "../../calendar/days.ts";
import { is } from "../rules/elements.ts";
import { elementsIn } from "../rules/words.ts";
import type { Submitted } from "./submission.ts";
import type { Task } from "./tool-runner.ts";

/** A model's readings, so that a repeated question is read the same way for nothing. Rows are never cached. */
export interface PlanCache {
  get(key: string, today: Day): Promise<Submitted | undefined>;
  /** With `onlyOn`, it holds for that day alone. */
  put(key: string, client: string, submitted: Submitted, onlyOn: Day | null): Promise<void>;
  forget(client: string): Promise<void>;
}

/** It holds all that the model is shown of the thread, since the same reply means something else after another question. */
export function cacheKey({ message, pending, question, thread, context }: Task): string {
  const { contract } = context;
  // "The brand campaigns" means something new when another one starts.
  const names = elementsIn([...pending, message].join("\n"), context).flatMap((one) =>
    is(one, "name") ? one.mention.matches.flatMap((match) => match.values) : [],
  );
  const wording = fold(message)
    .replace(/\s+/g, " ")
    .replace(/(?<![?.! ])[?.! ]+$/, "")
    .trim();
  const parts = [contract.client, contract.version, contract.external, thread, pending, question, wording, names];
  return fingerprint(parts);
}

/** Date words are stored as words, so they stay relative. Dates that the model worked out itself are right only today. */
export function holdsOnlyToday({ parts }: Submitted, message: string): boolean {
  const isRelative =
    /^(all time|yesterday|today|previous period|an? \w+ earlier|[wmqy]td|(this|last|past)( \d+)? (day|week|month|quarter|year)s?)$/i;
  const phrases = parts.flatMap(({ elements }) => elements.flatMap(({ dates, against }) => [dates, against]));
  return phrases.some(
    (phrase) => typeof phrase === "string" && !isRelative.test(phrase) && !fold(message).includes(fold(phrase)),
  );
}
