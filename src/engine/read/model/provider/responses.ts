import type OpenAI from "openai";
import { z } from "zod";
import { Fault } from "../../../../lib/outcomes.ts";
import { declined, type ModelApi, parsed, UNAVAILABLE } from "./api.ts";
import type { ToolCall, Turn } from "./model.ts";
import { usageSchema as chatUsageSchema, type TokenUsage } from "./prices.ts";

/** Reasoning counts towards it. */
const MAX_OUTPUT_TOKENS = 4000;

const usageSchema = z
  .object({
    input_tokens: z.number().min(0),
    output_tokens: z.number().min(0),
    input_tokens_details: chatUsageSchema.shape.prompt_tokens_details,
  })
  .transform(
    (usage): TokenUsage => ({
      prompt_tokens: usage.input_tokens,
      completion_tokens: usage.output_tokens,
      total_tokens: usage.input_tokens + usage.output_tokens,
      prompt_tokens_details: usage.input_tokens_details,
    }),
  );

const itemSchema = z.looseObject({
  type: z.string(),
  encrypted_content: z.string().nullish(),
  content: z.array(z.looseObject({ type: z.string(), text: z.string().optional() })).nullish(),
});

const responseSchema = z.object({
  status: z.string().nullish(),
  error: z.object({ message: z.string() }).nullish(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  output: z.array(itemSchema),
});

const callSchema = z
  .object({ call_id: z.string(), name: z.string(), arguments: z.string() })
  .transform(({ call_id: id, ...rest }): ToolCall => ({ id, ...rest }));

/** What OpenAI and Azure speak. Only here can their recent models both reason and call tools. */
export const responses: ModelApi = {
  call(turns, tools, { model, reasoningEffort, maxOutputTokens = MAX_OUTPUT_TOKENS }) {
    const request: OpenAI.Responses.ResponseCreateParamsNonStreaming = {
      model,
      input: turns.flatMap(itemsOf),
      tools: tools.map((tool) => ({ type: "function", ...tool, strict: true })),
      tool_choice: "required",
      // Azure holds only single calls to a strict schema.
      parallel_tool_calls: false,
      max_output_tokens: maxOutputTokens,
      store: false,
      // No one effort suits every model, and a deployment's name does not say which it is.
      ...(reasoningEffort && { reasoning: { effort: reasoningEffort as OpenAI.ReasoningEffort } }),
    };
    return {
      request,
      maxOutputTokens,
      usageSchema,
      send: (client, signal) => client.responses.create(request, { signal }),
    };
  },

  read(body) {
    const { status, error, incomplete_details, output } = parsed(responseSchema, body);
    if (error) throw new Fault("model", UNAVAILABLE, error.message);
    const parts = output.flatMap((item) => (item.type === "message" && item.content) || []);
    if (incomplete_details?.reason === "content_filter" || parts.some(({ type }) => type === "refusal"))
      throw declined();
    const calls = output.filter(({ type }) => type === "function_call").map((item) => parsed(callSchema, item));
    const text = parts.map((part) => part.text ?? "").join("") || "(nothing)";
    const raw = calls.length > 0 ? replayable(output, calls) : [{ role: "assistant", content: text }];
    return { turn: { role: "assistant", raw }, calls, truncated: status === "incomplete" };
  },
};

function itemsOf(turn: Turn): OpenAI.Responses.ResponseInputItem[] {
  if (turn.role === "assistant") return turn.raw as OpenAI.Responses.ResponseInputItem[];
  if (turn.role === "tool") return [{ type: "function_call_output", call_id: turn.tool_call_id, output: turn.content }];
  return [turn];
}

/** Nothing is stored, so reasoning can go back only with its encrypted content, and a call's own id only with its reasoning. */
function replayable(output: z.infer<typeof itemSchema>[], calls: ToolCall[]): object[] {
  return output.every((item) => item.type !== "reasoning" || item.encrypted_content)
    ? output
    : calls.map(({ id, ...call }) => ({ type: "function_call", call_id: id, ...call }));
}
