/** What an ad is meant to bring, from the most telling to the least. */
const RESULTS = ["leads", "conversions", "purchases", "orders", "clicks"];

interface DraftQuestion {
  aka?: string[];
  ask: string | string[];
}

/** The usual saved questions, as far as a draft's measures can answer them. Undefined if there are none. */
export function draftQuestions(
  sources: { date?: string; dimensions: object; measures: object }[],
  metrics: string[],
): Record<string, DraftQuestion> | undefined {
  const has = (measure: string, dimension?: string): boolean => {
    const holders = sources.filter(({ measures }) => measure in measures);
    return holders.length > 0 && holders.every((one) => one.date && (!dimension || dimension in one.dimensions));
  };
  const questions: Record<string, DraftQuestion> = {};
  const result = RESULTS.find((name) => has(name, "campaign"));
  if (result && has("spend", "campaign"))
    questions.wasted_spend = { aka: ["waste"], ask: `campaigns that spent over 0 with no ${result}` };
  if (metrics.includes("ctr") && has("clicks", "campaign") && has("impressions", "campaign"))
    questions.fatiguing_ads = {
      aka: ["ad fatigue"],
      ask: "campaigns where CTR dropped more than 20% in the last 14 days vs the previous period",
    };
  const outcome = RESULTS.find((name) => name !== "clicks" && has(name));
  if (outcome && has("impressions") && has("clicks")) questions.funnel = { ask: `impressions, clicks and ${outcome}` };
  if (has("spend", "campaign"))
    questions.monthly_report = {
      ask: ["how did we do last month?", "weekly spend last month", "top 5 campaigns by spend last month"],
    };
  return Object.keys(questions).length > 0 ? questions : undefined;
}
