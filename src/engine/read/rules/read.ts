import { unique } from "../../../lib/collections.ts";
import { AskBack } from "../../../lib/outcomes.ts";
import { metricLabels } from "../../contract/labels.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import { EMPTY_PLAN, type Plan } from "../../plan/plan.ts";
import { is, SUBJECTS } from "../lexicon/spans.ts";
import { type Tagged, tag } from "../lexicon/tag.ts";
import { Vocabulary } from "../lexicon/vocabulary.ts";
import { withoutAsides } from "./asides.ts";
import { type Cue, takeCue } from "./cues.ts";
import { assemble } from "./grammar/assemble.ts";
import { readJob, startingPoint } from "./grammar/job.ts";
import { Doubt, type Draft, Sentence } from "./grammar/sentence.ts";
import { checkTense } from "./grammar/tense.ts";
import { aboutPicked } from "./picked.ts";
import { followsOn, NEW_THREAD, type PlanThread } from "./plan-thread.ts";
import { chosenBy, fillingOf } from "./reply.ts";
import { doubtAboutUnknown } from "./unknown-words.ts";

export type Reading =
  | { kind: "plan"; plan: Plan; notes: string[]; guessedSpelling: boolean }
  /** `unread` is set when the rules could not follow the words, as opposed to finding them ambiguous. */
  | { kind: "ask"; question: AskBack; thread: PlanThread; unread?: boolean }
  | { kind: "definition"; metrics: string[] }
  | { kind: "help" }
  | { kind: "thanks" };

interface Parsed {
  sentence: Sentence;
  notes: string[];
  guesses: Tagged["guesses"];
  cue?: Cue;
}

export function parse(message: string, { contract, catalogue, calendar }: ClientContext): Parsed {
  const vocabulary = Vocabulary.of(contract, catalogue);
  const whole = tag(message, vocabulary, calendar);
  const { cue, rest, notes: ofCue } = takeCue(message, whole.spans);
  const tagged = rest === message ? whole : tag(rest, vocabulary, calendar);
  const { spans, asides } = withoutAsides(message, tagged.spans);
  const notes = [
    ...ofCue,
    ...tagged.guesses.map(({ typed, read }) => `I read "${typed}" as "${read}".`),
    ...asides.map((aside) => `I did not treat "${aside}" as part of the question.`),
  ];
  return { sentence: new Sentence(message, spans), notes, guesses: tagged.guesses, cue };
}

/** The rules route: a message, in its thread, becomes a Plan or a question back. No model, and no side effects. */
export function readMessage(message: string, thread: PlanThread, context: ClientContext): Reading {
  const { waiting } = thread;
  const parsed = parse((waiting && chosenBy(message, waiting.choices)) ?? message, context);
  const { sentence } = parsed;
  if (
    thread.withModel &&
    (parsed.cue ? leansOnThread(parsed.cue) : !readAboutTheBot(sentence)) &&
    followsOn(sentence, waiting !== null)
  ) {
    const question = new AskBack(
      "not_understood",
      "I could not follow that on from the last message. Please ask it as a whole question.",
    );
    return { kind: "ask", question, thread, unread: true };
  }
  const isWhole = sentence.has("metric") && sentence.has("period") && sentence.says(/\b(what|how|which)\b/);
  const askAgain = (open: NonNullable<PlanThread["waiting"]>): Reading => ({
    kind: "ask",
    question: new AskBack("ambiguous", open.question, open.choices),
    thread,
  });
  // "And leads?" goes on from a question that has not been read yet, and would lose its names and dates.
  const goesOn = parsed.cue
    ? parsed.cue.job === null
    : sentence.has("metric") && is(sentence.spans[0], "and", "again", "also");
  if (
    waiting &&
    !thread.plan &&
    goesOn &&
    !isWhole &&
    !waiting.gap?.wants.includes("metric") &&
    !sentence.has("period")
  )
    return askAgain(waiting);
  if (!waiting?.gap || isWhole || (parsed.cue && !parsed.cue.isWeak)) return readParsed(parsed, thread, context);

  const { gap } = waiting;
  const reply = sentence.has("metric") && !gap.wants.includes("metric") ? undefined : fillingOf(gap, sentence);
  // After a word that was not understood, only a bare replacement is taken to stand in for it.
  const bringsMore = gap.wants.length > 2 && sentence.all(...SUBJECTS).length > 1;
  if (reply && !bringsMore) {
    const completed = `${waiting.message.slice(0, gap.start)} ${reply.filling} ${waiting.message.slice(gap.end)}`;
    const reading = readParsed(parse(completed, context), { ...thread, waiting: null }, context);
    const rest = parse(reply.rest, context);
    const asksMore = reading.kind === "plan" && (rest.sentence.has(...SUBJECTS) || rest.sentence.has("total"));
    return asksMore ? readParsed(rest, { ...NEW_THREAD, plan: reading.plan }, context) : reading;
  }
  // A fragment cannot go on without the part that was asked about.
  if (!thread.plan && !sentence.has("metric") && sentence.has(...SUBJECTS)) return askAgain(waiting);
  return readParsed(parsed, thread, context);
}

function readParsed(
  { sentence, notes, guesses, cue: said }: Parsed,
  thread: PlanThread,
  context: ClientContext,
): Reading {
  const { contract, catalogue, calendar } = context;
  const cue = said?.isWeak && thread.plan?.metrics.length ? undefined : said;
  const aboutTheBot = cue ? undefined : readAboutTheBot(sentence);
  if (aboutTheBot) return aboutTheBot;

  const saysSomething =
    cue !== undefined ||
    sentence.spans.some((span) => !is(span, "stop", "comma", "link", "pronoun", "and", "with", "only", "out"));
  const isUnfinished = thread.plan?.metrics.length === 0 && !thread.plan.job;
  const earlier =
    thread.plan && saysSomething && (!cue || leansOnThread(cue)) && followsOn(sentence, isUnfinished)
      ? (aboutPicked(sentence, thread, Boolean(cue?.job?.startsWith("why"))) ?? thread.plan)
      : null;
  const previous = earlier && cue ? startingPoint(earlier, cue) : earlier;
  const ask = (question: AskBack, plan: Plan | null, unread: boolean): Reading => {
    const gap = question instanceof Doubt ? (question.gap ?? null) : null;
    const waiting = { message: sentence.message, question: question.message, choices: question.choices, gap };
    return { kind: "ask", question, unread, thread: { plan, picked: previous ? thread.picked : null, waiting } };
  };
  try {
    const doubt = doubtAboutUnknown(
      sentence,
      contract,
      catalogue,
      sentence.has("metric") ||
        Boolean(previous?.metrics.length || previous?.job) ||
        (cue !== undefined && !cue.job?.startsWith("why")),
    );
    if (doubt) throw doubt;
    const draft: Draft = {
      sentence,
      contract,
      calendar,
      previous,
      plan: structuredClone(previous ?? EMPTY_PLAN),
      sideBySide: [],
      labels: new Set(),
      asksWhy: Boolean((cue?.job ?? previous?.job)?.startsWith("why")),
    };
    const plan = assemble(draft);
    const ofJob = readJob(draft, cue);
    checkTense(draft);
    if (plan.metrics.length > 0 || plan.job)
      return { kind: "plan", plan, notes: [...notes, ...ofJob], guessedSpelling: guesses.length > 0 };
    const question = plan.order ? "Ranked by which metric?" : "Which metric would you like?";
    return ask(
      new AskBack("ambiguous", question, metricLabels(contract).slice(0, 5)),
      saysSomething ? plan : thread.plan,
      !plan.order,
    );
  } catch (error) {
    if (error instanceof AskBack)
      return ask(error, previous && thread.plan, sentence.has("unknown") || error.reason === "not_understood");
    throw error;
  }
}

/** "Why?" and "write that up" are about the last answer. The other jobs start afresh, unless their words point back. */
function leansOnThread({ job, isWeak, leans }: Cue): boolean {
  return job === null || job.startsWith("why") || isWeak === true || leans === true;
}

/** Messages that ask for no number: help, thanks, and what a metric means. */
function readAboutTheBot(sentence: Sentence): Reading | undefined {
  const metrics = unique(sentence.all("metric").map((span) => span.name));
  const asksMeaning =
    sentence.all("define").some((span) => span.words !== "calculate" || sentence.says(/\bhow\b/)) ||
    sentence.says(/\bmean( here| exactly)?\W*$|\bmean by\b|\bhow do (we|you) (count|measure|work out)\b/);
  if (metrics.length > 0 && asksMeaning && !sentence.has("period", "name", "change", "unknown"))
    return { kind: "definition", metrics };
  if (sentence.has(...SUBJECTS, "unknown", "rank", "total")) return undefined;
  if (sentence.says(/\b(thanks|thank you|cheers|thx|ty|ta)\b/) && !sentence.says(/\?/)) return { kind: "thanks" };
  return sentence.has("help") || sentence.says(/^(\W|hi|hey|hello|hiya|yo|there|good|morning|help|me|can|you|please)*$/)
    ? { kind: "help" }
    : undefined;
}
