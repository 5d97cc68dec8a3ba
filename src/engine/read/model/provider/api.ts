import type OpenAI from "openai";
import { z } from "zod";
import { Fault, Refusal } from "../../../../lib/outcomes.ts";
import type { Reply, ToolSpec, Turn } from "./model.ts";
import type { TokenUsage } from "./prices.ts";

export const UNAVAILABLE =
  "That question needs the language model, which is not answering. Plainer wording may work without it.";

export interface ApiSettings {
  model: string;
  isAzure: boolean;
  reasoningEffort?: string;
  maxOutputTokens?: number;
}

/** One request that has to be paid for. */
export interface PaidCall {
  request: object;
  maxOutputTokens: number;
  send(client: OpenAI, signal: AbortSignal): Promise<unknown>;
  usageSchema: z.ZodType<TokenUsage>;
}

/** One way to put a conversation on the wire, and to read what comes back. */
export interface ModelApi {
  call(turns: Turn[], tools: ToolSpec[], settings: ApiSettings): PaidCall;
  read(body: unknown): Reply;
}

/** The model or its content filter turned the words down, and would again. */
export const declined = (): Refusal =>
  new Refusal("declined", "The language model declined to read that. Plainer wording may work without it.");

export function parsed<T>(schema: z.ZodType<T>, body: unknown): T {
  const { data, error } = schema.safeParse(body);
  if (error) throw new Fault("model", UNAVAILABLE, `The reply is not in the API's shape: ${z.prettifyError(error)}`);
  return data;
}
