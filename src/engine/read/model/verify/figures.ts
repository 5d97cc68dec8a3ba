import { isSymbol, isWord, tokeniseSql } from "../../../../lib/sql/tokens.ts";
import { isAmountWord } from "../../../../lib/text/number-words.ts";
import { tokenise } from "../../../../lib/text/tokens.ts";
import type { ClientContext } from "../../../plan/client-context.ts";
import type { Finding } from "../../../plan/verify/checks.ts";
import { tag } from "../../lexicon/tag.ts";
import { GRAMMAR_WORDS } from "../../rules/grammar/grammar.ts";

const MULTIPLIED = ["doubled", "tripled", "halved"];

/** Runs of digits and number words, outside the client's own names and terms ("Top Frames 50% Off"). */
function figuresIn(text: string, context: ClientContext): string[] {
  const { tokens, spans } = tag(text, context, { grammarWords: GRAMMAR_WORDS, spelling: "as typed" });
  const own = spans
    .flat()
    .filter(
      (span) =>
        /metric|dimension/.test(span.kind) || (span.kind === "name" && span.matches.some((match) => match.exact)),
    );
  const rest = own
    .map(({ from, to }) => [tokens[from]?.start ?? 0, tokens[to - 1]?.end ?? 0] as const)
    .reduce((left, [start, end]) => left.slice(0, start) + " ".repeat(end - start) + left.slice(end), text)
    .normalize("NFKC")
    .toLowerCase();
  return [
    ...(rest.replace(/(?<=\d),(?=\d{3})/g, "").match(/\p{N}+(\.\d+)?([km]\b|bn\b)?/gu) ?? []),
    ...(rest.match(/[a-z]+/g) ?? []).filter((word) => isAmountWord(word) || MULTIPLIED.includes(word)),
  ];
}

/** A model's own words may repeat a figure from the question, and hold no other. */
export function checkWords(words: string[], question: string, context: ClientContext): Finding[] {
  const allowed = figuresIn(question, context);
  const invented = words.flatMap((text) => figuresIn(text, context)).filter((figure) => !allowed.includes(figure));
  return [
    ...(invented.length > 0
      ? [
          {
            check: "invented_figure",
            text: `Your words hold ${invented.join(", ")}, which the question does not. Leave every figure out.`,
          } as const,
        ]
      : []),
    ...(words.some((text) => /https?:|www\./i.test(text)) ? [{ text: "Leave links out." }] : []),
  ];
}

/** Constants that calendars, percentiles and percentages need. */
const STRUCTURAL = [0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 52, 100, 365, 1000];

/** A figure typed into the SQL would come back looking like data. */
export function checkLiterals(sql: string, question: string, context: ClientContext): Finding[] {
  const asked = tokenise(question).flatMap(({ quantity }) => (quantity ? [quantity.value, quantity.value / 100] : []));
  const tokens = tokeniseSql(sql);
  const invented = tokens.filter((token, i) => {
    if (token.kind === "string")
      return !/^\d{4}-\d\d-\d\d$/.test(token.value) && checkWords([token.value], question, context).length > 0;
    if (token.kind !== "number") return false;
    const value = Number(token.value);
    const isWholeColumn =
      (isWord(tokens[i - 1], "SELECT", "DISTINCT") || isSymbol(tokens[i - 1], ",")) && isWord(tokens[i + 1], "AS");
    if (isWholeColumn) return value > 1;
    return !asked.includes(value) && !STRUCTURAL.includes(value) && !(Number.isInteger(value) && value <= 31);
  });
  if (invented.length === 0) return [];
  return [
    {
      check: "invented_figure",
      text: `The SQL holds ${invented.map((token) => token.value).join(", ")}, which must come from the data. Use only the question's own figures, as limits.`,
    },
  ];
}
