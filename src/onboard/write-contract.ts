import { Document, isCollection, isMap, isNode, isPair, isScalar, visit } from "yaml";
import { labelFor } from "../engine/contract/build-metrics.ts";
import { draftMetrics, keepResultsApart } from "./draft-metrics.ts";
import { draftQuestions } from "./draft-questions.ts";
import type { DraftSource } from "./draft-source.ts";
import { TIMEZONE } from "./profile.ts";
import { currencyCode, type Settled } from "./settle.ts";

const SUMMARY = [
  "spend",
  "leads",
  "cpl",
  "conversions",
  "cpa",
  "revenue",
  "roas",
  "purchases",
  "cost_per_purchase",
  "clicks",
  "cpc",
];
const PLATFORM_NAMES: Record<string, string[]> = { Google: ["google ads", "adwords"], Meta: ["facebook", "fb"] };

const FOOT = ` Where the bot answers, and who reads its feedback:
 access:
   slack_channels: [C0123ABCD]
   account_leads: [lead@agency.example]
 For pacing:
 targets:
   spend: { monthly: 5000 }`;

export interface Head {
  client: string;
  warehouse: object;
  /** For data that ends too long ago for "the last 30 days" to hold any. */
  allTime: boolean;
}

/** The contract as a person would write it, with each guess marked. */
export function contractText({ client, warehouse, allTime }: Head, drafts: DraftSource[], settled: Settled): string {
  const { currency, timezone, locale, rates } = settled;
  const sources = keepResultsApart(drafts);
  const { metrics, withheld } = draftMetrics(sources);
  const sourceOf = ({ file, money }: DraftSource): object => {
    const foreign = Object.entries(money)
      .map(([name, written]) => [name, currencyCode(written, currency) ?? currency])
      .filter(([, code]) => code !== currency);
    const { dimensions, measures, ...rest } = JSON.parse(JSON.stringify(file).replaceAll(TIMEZONE, timezone));
    return { ...rest, currency: foreign.length > 0 ? Object.fromEntries(foreign) : undefined, dimensions, measures };
  };
  const values = Object.entries(PLATFORM_NAMES).filter(([name]) =>
    sources.some(({ file }) => file.dimensions.platform === `'${name}'`),
  );
  const document = new Document(
    {
      version: 1,
      client,
      name: labelFor(client.replaceAll("-", "_")),
      currency,
      timezone,
      locale,
      default_period: allTime ? "all time" : undefined,
      rates: Object.keys(rates).length > 0 ? rates : undefined,
      warehouse,
      sources: Object.fromEntries(sources.map((source) => [source.name, sourceOf(source)])),
      dimensions: values.length > 0 ? { platform: { values: Object.fromEntries(values) } } : undefined,
      metrics,
      questions: draftQuestions(
        sources.map(({ file }) => file),
        Object.keys(metrics),
      ),
      summary: SUMMARY.filter((name) => name in metrics).slice(0, 5),
    },
    { aliasDuplicateObjects: false },
  );

  const keyAt = (path: string[]): { commentBefore?: string | null; spaceBefore?: boolean } => {
    const parent = path.length > 1 ? document.getIn(path.slice(0, -1), true) : document.contents;
    const key = isMap(parent)
      ? parent.items.find((pair) => isScalar(pair.key) && pair.key.value === path.at(-1))?.key
      : undefined;
    return isNode(key) ? key : {};
  };
  const comment = (path: string[], lines: string[]): void => {
    if (lines.length > 0) keyAt(path).commentBefore = lines.map((line) => ` ${line.replace(/\s+/g, " ")}`).join("\n");
  };
  for (const [setting, why] of Object.entries(settled.review)) comment([setting], [`REVIEW: ${why}`]);
  if (allTime)
    comment(["default_period"], ["The data has no recent days, so a question with no dates is about all of it."]);
  for (const { name, about, review, leftOut } of sources) {
    comment(["sources", name], [about, ...leftOut.map((line) => `Left out: ${line}`)]);
    for (const [path, why] of Object.entries(review))
      comment(["sources", name, ...path.split(".")], [`REVIEW: ${why}`]);
  }
  comment(["metrics"], withheld);
  comment(["questions"], ['Asked by name, with any dates and filters: "wasted spend last month".']);
  for (const key of ["sources", "dimensions", "metrics", "questions", "summary"]) keyAt([key]).spaceBefore = true;
  const inline = [
    ["rates"],
    ...Object.keys(metrics).map((name) => ["metrics", name]),
    ...sources.flatMap(({ name }) => [
      ["sources", name, "currency"],
      ["sources", name, "partition"],
    ]),
  ];
  for (const node of inline.map((path) => document.getIn(path, true))) if (isCollection(node)) node.flow = true;
  visit(document, {
    Seq: (_, node, path) => {
      const parent = path.at(-1);
      node.flow = !(isPair(parent) && String(parent.key) === "ask");
    },
  });
  document.commentBefore =
    " Drafted by `plumbline init`. Check the marked guesses; docs/contracts.md describes every key.";
  document.comment = FOOT;
  return document.toString({ lineWidth: 0 });
}
