import { setTimeout as sleep } from "node:timers/promises";
import OpenAI from "openai";
import { z } from "zod";
import { CostlyFault, Fault, TooCostly } from "../../../../lib/outcomes.ts";
import type { Budget } from "../../../warehouse/budget/budget.ts";
import type { Model, Reply, ToolSpec, Turn } from "./model.ts";
import { costOf, mostFor, type Price, usageSchema } from "./prices.ts";

const MAX_OUTPUT_TOKENS = 1200;
const MAX_TRIES = 3;
const UNAVAILABLE =
  "That question needs the language model, which is not answering. Plainer wording may work without it.";

export interface ModelSettings {
  apiKey: string;
  baseUrl?: string;
  isAzure: boolean;
  chat: { name: string; price: Price };
  embedding?: { name: string; price: Price };
  reasoningEffort?: string;
}

const completionSchema = z.object({
  choices: z.tuple(
    [
      z.object({
        finish_reason: z.string().nullish(),
        message: z.looseObject({
          tool_calls: z
            .array(
              z.looseObject({ id: z.string(), function: z.looseObject({ name: z.string(), arguments: z.string() }) }),
            )
            .nullish(),
        }),
      }),
    ],
    z.unknown(),
  ),
});

const embeddingsSchema = z.object({ data: z.array(z.object({ embedding: z.array(z.number()) })) });

/** OpenAI, Azure OpenAI, or any server that speaks Chat Completions. */
export class OpenAiModel implements Model {
  readonly name: string;
  readonly embed?: Model["embed"];
  private readonly client: OpenAI;

  constructor(private readonly settings: ModelSettings) {
    const { apiKey, baseUrl, isAzure, chat, embedding } = settings;
    this.name = chat.name;
    // The SDK's own retries sleep through the deadline.
    this.client = new OpenAI({
      apiKey,
      baseURL: baseUrl ?? null,
      maxRetries: 0,
      defaultHeaders: isAzure ? { "api-key": apiKey } : undefined,
    });
    if (!embedding) return;
    this.embed = async (input, budget) => {
      const request = { model: embedding.name, input, encoding_format: "float" as const };
      const body = await this.paid(mostFor(request, 0, embedding.price), embedding.price, budget, (signal) =>
        this.client.embeddings.create(request, { signal }),
      );
      return parsed(embeddingsSchema, body).data.map((item) => item.embedding);
    };
  }

  async reply(turns: Turn[], tools: ToolSpec[], budget: Budget): Promise<Reply> {
    const { name, price } = this.settings.chat;
    const request = {
      model: name,
      messages: turns.map((turn) =>
        turn.role === "assistant" ? (turn.raw as OpenAI.ChatCompletionMessageParam) : turn,
      ),
      tools: tools.map((tool) => ({ type: "function" as const, function: { ...tool, strict: true } })),
      ...this.dialect(),
    };
    // Not .parse(), which throws on a truncated reply and loses its usage.
    const body = await this.paid(mostFor(request, MAX_OUTPUT_TOKENS, price), price, budget, (signal) =>
      this.client.chat.completions.create(request, { signal }),
    );
    const [{ message, finish_reason }] = parsed(completionSchema, body).choices;
    const calls = (message.tool_calls ?? []).map((call) => ({
      id: call.id,
      name: call.function.name,
      arguments: call.function.arguments,
    }));
    // An assistant message with neither text nor calls cannot be sent back.
    const raw = calls.length > 0 ? message : { role: "assistant", content: message.content || "(nothing)" };
    return { turn: { role: "assistant", raw }, calls, truncated: finish_reason === "length" };
  }

  /** Compatible servers know only the older parameters, and recent GPT models refuse tools unless reasoning is off. */
  private dialect(): Partial<OpenAI.ChatCompletionCreateParamsNonStreaming> {
    const { isAzure, chat, reasoningEffort } = this.settings;
    const effort = reasoningEffort ?? (/^gpt-(5\.[4-9]|[6-9])/.test(chat.name) ? "none" : undefined);
    const reasoning = { reasoning_effort: effort as OpenAI.ReasoningEffort | undefined };
    if (!isAzure && !/^(gpt-|o\d)/.test(chat.name)) return { ...reasoning, max_tokens: MAX_OUTPUT_TOKENS };
    return { ...reasoning, max_completion_tokens: MAX_OUTPUT_TOKENS, tool_choice: "required", store: false };
  }

  /** Reserves the most that a call could cost and settles from its usage. With no usage to go by, the most counts. */
  private async paid(
    mostUsd: number,
    price: Price,
    budget: Budget,
    send: (signal: AbortSignal) => Promise<unknown>,
  ): Promise<unknown> {
    const { deadline } = budget;
    const { body } = await budget.spend(mostUsd, async (grantedUsd) => {
      if (grantedUsd < mostUsd) throw new TooCostly();
      for (let tries = 1; ; tries++) {
        try {
          const body = await send(deadline.signal);
          const usage = z.object({ usage: usageSchema }).safeParse(body).data?.usage;
          return { body, costUsd: usage ? costOf(usage, price) : mostUsd };
        } catch (error) {
          if (deadline.signal.aborted)
            throw new CostlyFault("timeout", "The language model ran out of time.", error, mostUsd);
          const { status, headers } =
            error instanceof OpenAI.APIError ? error : { status: undefined, headers: undefined };
          const pauseMs = Number(headers?.get("retry-after")) * 1000 || 200 * tries;
          const isPassing = status !== undefined && (status === 408 || status === 429 || status >= 500);
          // A request that was turned down is free. One whose reply was lost may not be.
          if (!isPassing || tries >= MAX_TRIES || pauseMs >= deadline.remainingMs)
            throw new CostlyFault("model", UNAVAILABLE, error, status ? 0 : mostUsd);
          await sleep(pauseMs);
        }
      }
    });
    return body;
  }
}

function parsed<T>(schema: z.ZodType<T>, body: unknown): T {
  const { data, error } = schema.safeParse(body);
  if (error) throw new Fault("model", UNAVAILABLE, `The reply is not in the API's shape: ${z.prettifyError(error)}`);
  return data;
}
