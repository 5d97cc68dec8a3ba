import { is, type Span } from "../../lexicon/spans.ts";

export const any = (...phrases: string[]): RegExp => new RegExp(`\\b(${phrases.join("|")})\\b`, "gi");

/** A message from which cue words are being taken. Every other word keeps its place. */
export class Wording {
  rest: string;
  private readonly own: Span[];

  constructor(
    readonly message: string,
    readonly spans: Span[],
  ) {
    this.rest = message;
    // The client's own names come first: a campaign may be called "Budget Frames", and a metric "Goals".
    this.own = spans.filter(
      (span, i) =>
        is(span, "metric", "dimension", "period") ||
        (is(span, "name") &&
          (span.matches.some((match) => match.exact) ||
            !/^(on|over|under|of|to|our|off|within|against|much)$/.test(spans[i - 1]?.words ?? "on"))),
    );
  }

  find(...patterns: RegExp[]): RegExpExecArray[] {
    return patterns
      .flatMap((pattern) => [...this.rest.matchAll(pattern)])
      .filter(
        ({ index, 0: text }) =>
          !this.own.some(({ start, end }) => start <= index + text.search(/\S/) && index + text.length <= end),
      );
  }

  has(...patterns: RegExp[]): boolean {
    return this.find(...patterns).length > 0;
  }

  /** Blanks whatever matches, and says whether anything did. */
  take(...patterns: RegExp[]): boolean {
    const found = this.find(...patterns);
    for (const { index, 0: text } of found) this.put(index, text.length, "");
    return found.length > 0;
  }

  /** `word` must be no longer than what it stands in for. */
  put(start: number, length: number, word: string): void {
    this.rest = this.rest.slice(0, start) + word.padEnd(length) + this.rest.slice(start + length);
  }
}
