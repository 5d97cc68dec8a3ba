import { is, type Span } from "../../lexicon/spans.ts";
import { cannotFollow, type Draft } from "./sentence.ts";

const REMOVES =
  /^(drop|without|remove|removing|forget|forget about|take out|take off|leave out|get rid of|skip|ignore)$/;

/** The parts of a follow-up that undo something in the thread, and ask for nothing. */
export function readTakenBack(draft: Draft): void {
  dropCorrected(draft);
  for (const word of draft.sentence.unused("exclude", "forget", "change"))
    if (draft.previous && REMOVES.test(word.words)) remove(draft, word);
}

/** "Drop CPL" after several metrics, and "remove the region filter". */
function remove(draft: Draft, word: Span): void {
  const { sentence, plan } = draft;
  const next = sentence.after(word);
  if (!next || !sentence.glueBetween(word, next).every((glue) => glue === "the")) return;
  const isAlone = sentence.all("metric", "dimension").length === 1;
  if (is(next, "metric") && isAlone && plan.metrics.length > 1 && plan.metrics.includes(next.name)) {
    // What picks or sorts the rows cannot go without changing them.
    const isNeeded = [...plan.thresholds, ...(plan.order ? [plan.order] : [])].some(
      ({ metric }) => (metric ?? plan.metrics[0]) === next.name,
    );
    if (isNeeded) throw cannotFollow(draft, word, next);
    plan.metrics = plan.metrics.filter((name) => name !== next.name);
    sentence.use(word, next);
  } else if (is(next, "dimension") && sentence.wordsNear(next, 1) === "filter") {
    plan.filters = plan.filters.filter(({ dimension }) => dimension !== next.name);
    sentence.use(word, next);
  }
}

/** In "leads, not CPL" what follows "not" is only the thing being corrected. */
function dropCorrected({ sentence, previous }: Draft): void {
  for (const word of sentence.all("exclude").filter((span) => /^(not|instead of|rather than)$/.test(span.words))) {
    const next = sentence.after(word);
    const wasAsked = is(next, "metric")
      ? previous?.metrics.includes(next.name)
      : is(next, "period") && JSON.stringify(next.period) === JSON.stringify(previous?.period);
    if (next && wasAsked && sentence.all(next.kind).length > 1) sentence.use(word, next);
  }
}
