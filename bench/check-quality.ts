import type { ClientContext } from "../src/engine/plan/client-context.ts";
import { checkReading } from "../src/engine/read/check/check.ts";
import { readingFrom, type Submitted } from "../src/engine/read/model/submission.ts";
import { AskBack } from "../src/lib/outcomes.ts";
import { randomFor } from "../src/lib/random.ts";
import { meaningsOf } from "../test/support/reading.ts";
import { MISTAKES } from "./mistakes.ts";

export interface RightReading {
  message: string;
  submitted: Submitted;
  context: ClientContext;
}

/** `stated` reaches the asker as an answer. `rejected` goes back to the model. */
function judge({ message, submitted, context }: RightReading) {
  let reading: ReturnType<typeof readingFrom>;
  try {
    reading = readingFrom(submitted, context);
  } catch (error) {
    if (error instanceof AskBack) return { outcome: "confirmed" };
    throw error;
  }
  if ("findings" in reading) return { outcome: "rejected" };
  const { intent, evidence } = reading;
  const thread = { request: null, picked: null };
  const { kind } = checkReading(intent, evidence, { message, pending: [], thread, context });
  const outcome = { holds: "stated", doubt: "confirmed", malformed: "rejected" }[kind];
  return { outcome, meaning: JSON.stringify(meaningsOf(intent, context)) };
}

/** Puts right readings to the check, and then each of them again with one mistake made in it. */
export function measureCheck(readings: RightReading[], seed: string) {
  const right = readings.map((reading) => ({ message: reading.message, ...judge(reading) }));
  const mistaken = readings.flatMap((reading, i) => {
    const { message, submitted, context } = reading;
    return Object.entries(MISTAKES).flatMap(([kind, mistake]) =>
      submitted.parts.flatMap(({ elements }, at) =>
        mistake({ elements, remarks: submitted.remarks }, context, randomFor(seed, message, kind)).flatMap((draft) => {
          const parts = submitted.parts.with(at, { elements: draft.elements });
          const { outcome, meaning } = judge({
            ...reading,
            submitted: { ...submitted, parts, remarks: draft.remarks },
          });
          // "Last month" for "October" is no mistake in November.
          return meaning === right[i].meaning ? [] : { kind, message, draft, isStopped: outcome !== "stated" };
        }),
      ),
    );
  });
  return { right, mistaken };
}
