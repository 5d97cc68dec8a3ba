import { z } from "zod";
import { SetupError } from "../../../../lib/outcomes.ts";

const usd = z.number().min(0);

/** US dollars for a million tokens. Cached and cache-write tokens cost the same as input unless given. */
const priceSchema = z.strictObject({
  input: usd,
  output: usd.default(0),
  cached: usd.optional(),
  cache_write: usd.optional(),
});
export const pricesSchema = z.record(z.string(), priceSchema);
export type Price = z.infer<typeof priceSchema>;

/** List prices, which change. An operator's own entries replace these. */
const LIST_PRICES: Record<string, Price> = {
  "gpt-5.4-mini": { input: 0.75, cached: 0.075, output: 4.5 },
  "gpt-5.6-luna": { input: 0.2, cached: 0.02, cache_write: 0.25, output: 1.2 },
  "gpt-6-luna": { input: 0.1, cached: 0.01, cache_write: 0.125, output: 0.5 },
  "gpt-6-sol": { input: 2, cached: 0.2, cache_write: 2.5, output: 10 },
  "text-embedding-3-small": { input: 0.02, output: 0 },
};

export function priceOf(model: string, own: Record<string, Price> = {}): Price {
  const price = new Map(Object.entries({ ...LIST_PRICES, ...own })).get(model);
  if (price) return price;
  const example = JSON.stringify({ [model]: { input: 0.5, output: 2 } });
  throw new SetupError(
    `There is no price for the model "${model}", so no budget could be kept. Set PLUMBLINE_MODEL_PRICES=${example} in dollars per million tokens, or zeros for a local model.`,
  );
}

export const usageSchema = z.object({
  prompt_tokens: z.number().min(0),
  completion_tokens: z.number().min(0).default(0),
  total_tokens: z.number().default(0),
  prompt_tokens_details: z
    .object({ cached_tokens: z.number().nullish(), cache_write_tokens: z.number().nullish() })
    .nullish(),
});

export type TokenUsage = z.infer<typeof usageSchema>;

export function costOf(usage: TokenUsage, price: Price): number {
  const cached = usage.prompt_tokens_details?.cached_tokens ?? 0;
  const written = usage.prompt_tokens_details?.cache_write_tokens ?? 0;
  // Some servers count reasoning in the total only.
  const output = Math.max(usage.completion_tokens, usage.total_tokens - usage.prompt_tokens);
  const input = Math.max(0, usage.prompt_tokens - cached - written) * price.input;
  return (
    (input +
      cached * (price.cached ?? price.input) +
      written * (price.cache_write ?? price.input) +
      output * price.output) /
    1e6
  );
}

/** What to reserve for a request: a token for every two bytes, about twice the usual, and all the output allowed. */
export function mostFor(request: unknown, outputTokens: number, price: Price): number {
  const inputTokens = Buffer.byteLength(JSON.stringify(request)) / 2;
  return (inputTokens * Math.max(price.input, price.cache_write ?? 0) + outputTokens * price.output) / 1e6;
}
