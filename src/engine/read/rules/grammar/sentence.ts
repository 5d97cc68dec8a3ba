import { AskBack, type AskBackReason } from "../../../../lib/outcomes.ts";
import type { Calendar } from "../../../calendar/days.ts";
import type { Contract } from "../../../contract/contract.ts";
import type { Plan } from "../../../plan/plan.ts";
import { is, type Kind, type Span, type SpanOf } from "../../lexicon/spans.ts";

/** A tagged message. Each rule marks the spans that it has honoured, so that none can be dropped unnoticed. */
export class Sentence {
  /** Without fillers. */
  readonly spans: Span[];
  private readonly used = new Set<Span>();

  constructor(
    readonly message: string,
    private readonly everySpan: Span[],
  ) {
    this.spans = everySpan.filter((span) => span.kind !== "filler");
  }

  /** Spans of these kinds that no rule has used yet. */
  unused<K extends Kind>(...kinds: K[]): SpanOf<K>[] {
    return this.all(...kinds).filter((span) => !this.used.has(span));
  }

  all<K extends Kind>(...kinds: K[]): SpanOf<K>[] {
    return this.spans.filter((span) => is(span, ...kinds));
  }

  has(...kinds: Kind[]): boolean {
    return this.all(...kinds).length > 0;
  }

  use(...spans: (Span | undefined)[]): void {
    for (const span of spans) if (span) this.used.add(span);
  }

  /** The nearest span before this one, looking through fillers and any `skipping` kinds. */
  before(span: Span, ...skipping: Kind[]): Span | undefined {
    return this.spans.slice(0, this.spans.indexOf(span)).findLast((other) => !skipping.includes(other.kind));
  }

  after(span: Span, ...skipping: Kind[]): Span | undefined {
    return this.spans.slice(this.spans.indexOf(span) + 1).find((other) => !skipping.includes(other.kind));
  }

  between(first: Span, second: Span): Span[] {
    return this.spans.slice(this.spans.indexOf(first) + 1, this.spans.indexOf(second));
  }

  /** The words of the span so many places away, fillers included. */
  wordsNear(span: Span, offset: number): string {
    return this.everySpan[this.everySpan.indexOf(span) + offset]?.words ?? "";
  }

  /** The fillers between two spans. */
  glueBetween(first: Span, second: Span): string[] {
    const inside = this.everySpan.slice(this.everySpan.indexOf(first) + 1, this.everySpan.indexOf(second));
    return inside.filter((span) => span.kind === "filler").map((span) => span.words);
  }

  touching(first: Span | undefined, second: Span | undefined): boolean {
    return Boolean(first && second && this.everySpan[this.everySpan.indexOf(first) + 1] === second);
  }

  says(pattern: RegExp): boolean {
    return pattern.test(this.everySpan.map((span) => span.words).join(" "));
  }
}

/** What the rules share while they edit one Plan. */
export interface Draft {
  sentence: Sentence;
  contract: Contract;
  calendar: Calendar;
  /** The thread's Plan, when this message follows on from it. */
  previous: Plan | null;
  plan: Plan;
  /** Dimensions of which several values were named, to be shown side by side. */
  sideBySide: string[];
  /** Dimension words that only label a name, as in "the Bondi clinic". */
  labels: Set<Span>;
  /** A why question is about a change, though its words of change went with its cue. */
  asksWhy: boolean;
  /** Set when the period named first was the earlier one, and so became the baseline. */
  isReversed?: boolean;
}

/** The part of a message that a reply can stand in for. */
export interface Gap {
  start: number;
  end: number;
  wants: Kind[];
  /** What to put there if the reply is "all" or "both". */
  all?: string;
}

/** A question back about the wording. With a gap, the reply is put in its place and the message is read again. */
export class Doubt extends AskBack {
  constructor(
    reason: AskBackReason,
    message: string,
    choices: string[] = [],
    readonly gap?: Gap,
  ) {
    super(reason, message, choices);
  }
}

export function gapAt({ start, end }: { start: number; end: number }, ...wants: Kind[]): Gap {
  return { start, end, wants };
}

export function cannotFollow(draft: Draft, ...spans: Span[]): Doubt {
  const [start, end] = [Math.min(...spans.map((span) => span.start)), Math.max(...spans.map((span) => span.end))];
  const quoted = draft.sentence.message.slice(start, end);
  return new Doubt(
    "not_understood",
    `I could not work out what "${quoted}" asks for here. Could you put it another way?`,
  );
}

export function twoQuestions(): Doubt {
  return new Doubt(
    "not_understood",
    "That looks like two questions. Ask them one at a time, so that each gets its own filters and dates.",
  );
}
