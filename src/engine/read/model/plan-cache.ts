import { fingerprint } from "../../../lib/fingerprint.ts";
import { fold } from "../../../lib/text/spelling.ts";
import type { Day } from "../../calendar/days.ts";
import type { Sentence } from "../rules/grammar/sentence.ts";
import type { Submitted } from "./submitted-plan.ts";
import type { Task } from "./tool-runner.ts";

/** A model's readings, so that a repeated question is read the same way for nothing. Rows are never cached. */
export interface PlanCache {
  get(key: string, today: Day): Promise<Submitted | undefined>;
  /** With `onlyOn`, it holds for that day alone. */
  put(key: string, client: string, submitted: Submitted, onlyOn: Day | null): Promise<void>;
  forget(client: string): Promise<void>;
}

export function cacheKey({ message, thread, context: { contract } }: Task, named: Sentence): string {
  // "The brand campaigns" means something new when another one starts.
  const names = named.all("name").flatMap((span) => span.matches.flatMap((match) => match.values));
  const wording = fold(message)
    .replace(/\s+/g, " ")
    .replace(/(?<![?.! ])[?.! ]+$/, "")
    .trim();
  const parts = [contract.client, contract.version, contract.external, thread.plan, thread.withModel, wording, names];
  return fingerprint(parts);
}

/** Date words are stored as words, so they stay relative. Dates that the model worked out itself are right only today. */
export function holdsOnlyToday({ period, comparison }: Submitted, message: string): boolean {
  const isRelative =
    /^(same|all time|yesterday|today|previous period|an? \w+ earlier|[wmqy]td|(this|last|past)( \d+)? (day|week|month|quarter|year)s?)$/i;
  return [period, comparison].some(
    (phrase) => phrase !== null && !isRelative.test(phrase) && !fold(message).includes(fold(phrase)),
  );
}
