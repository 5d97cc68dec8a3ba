import { randomUUID } from "node:crypto";
import { encode } from "gpt-tokenizer";
import { z } from "zod";
import { loopback } from "../support/loopback.ts";

const API_KEY = "sk-test";

const requestSchema = z.strictObject({
  model: z.string(),
  messages: z.array(
    z.looseObject({
      role: z.enum(["system", "user", "assistant", "tool"]),
      content: z.string().nullable(),
      tool_call_id: z.string().optional(),
      tool_calls: z
        .array(z.looseObject({ id: z.string(), extra_content: z.literal("signed") }))
        .min(1)
        .optional(),
    }),
  ),
  tools: z.array(
    z.strictObject({
      type: z.literal("function"),
      function: z.strictObject({
        name: z.string().regex(/^[\w-]{1,64}$/),
        description: z.string(),
        strict: z.literal(true),
        parameters: z.unknown(),
      }),
    }),
  ),
  tool_choice: z.enum(["auto", "required"]).optional(),
  reasoning_effort: z.string().optional(),
  max_completion_tokens: z.int().optional(),
  max_tokens: z.int().optional(),
  store: z.boolean().optional(),
});

export type ModelRequest = z.infer<typeof requestSchema>;

/** What a scripted model does in one step. A string is the tool's arguments exactly as given. */
export type Move =
  | { calls: [tool: string, args: object | string][]; finish?: "length"; usage?: object | null }
  | { text: string }
  | { status: number; headers?: Record<string, string> }
  | "hang"
  | "drop the reply";

export const call = (tool: string, args: object | string): Move & { calls: unknown } => ({ calls: [[tool, args]] });

/** Strict mode: every object lists all its keys as required and allows no others. */
function strictError(schema: unknown) {
  let error: string | undefined;
  JSON.stringify(schema, (_, node) => {
    const isLoose =
      node?.type === "object" &&
      (node.additionalProperties !== false ||
        Object.keys(node.properties).some((key) => !node.required?.includes(key)));
    if (isLoose || node?.oneOf || node?.allOf || node?.default !== undefined)
      error = `Invalid schema: ${JSON.stringify(node)}`;
    return node;
  });
  return error;
}

function requestError({ model, messages, tools, reasoning_effort, max_tokens }: ModelRequest) {
  if (model.startsWith("gpt-") && (reasoning_effort !== "none" || max_tokens))
    return "Tools need reasoning_effort 'none' and max_completion_tokens";
  let open: string[] = [];
  for (const { role, content, tool_call_id, tool_calls } of messages) {
    if (role === "tool" ? !open.includes(tool_call_id ?? "") : open.length > 0)
      return "Each tool call must be followed by exactly one tool message";
    if (content === null && !tool_calls) return "A message needs content";
    open = tool_calls?.map(({ id }) => id) ?? open.filter((id) => id !== tool_call_id);
  }
  return open.length > 0
    ? "A tool call has no reply"
    : tools.map((tool) => strictError(tool.function.parameters)).find(Boolean);
}

export const tokensIn = ({ messages, tools }: Pick<ModelRequest, "messages" | "tools">) =>
  encode(JSON.stringify(tools) + messages.map((message) => message.content).join("")).length;

/** Chat Completions and embeddings, as documented, played by a script. */
export async function startOpenAi() {
  const requests: (ModelRequest & { path: string; azureKey?: unknown })[] = [];
  const embeddings: string[][] = [];
  const state = { moves: [] as Move[], embed: (_text: string) => [0] };

  const http = await loopback(({ request, response, url, body, reply }) => {
    const fail = (status: number, message: string, headers = {}) =>
      reply({ error: { message, type: "error" } }, status, headers);
    if (request.headers.authorization !== `Bearer ${API_KEY}`) return fail(401, "Incorrect API key");
    if (url.pathname.endsWith("/embeddings")) {
      const { input } = z
        .object({ input: z.array(z.string().min(1)).max(2048), encoding_format: z.literal("float") })
        .parse(JSON.parse(body));
      embeddings.push(input);
      return reply({
        data: input.map((text, index) => ({ index, embedding: state.embed(text) })),
        usage: { prompt_tokens: encode(input.join(" ")).length },
      });
    }
    const parsed = requestSchema.safeParse(JSON.parse(body));
    const error = parsed.success ? requestError(parsed.data) : z.prettifyError(parsed.error);
    if (!parsed.success || error) return fail(400, error ?? "");
    requests.push({ ...parsed.data, path: url.pathname, azureKey: request.headers["api-key"] });
    // A script that runs out repeats its last move.
    const move = state.moves.length > 1 ? state.moves.shift() : state.moves[0];
    if (move === undefined) return fail(400, "No script");
    if (move === "hang") return;
    if (move === "drop the reply") return response.destroy();
    if ("status" in move) return fail(move.status, "Scripted failure", move.headers);
    const tool_calls =
      "calls" in move
        ? move.calls.map(([name, args]) => ({
            id: `call_${randomUUID().replaceAll("-", "")}`,
            type: "function",
            extra_content: "signed",
            function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
          }))
        : undefined;
    const message = { role: "assistant", content: "text" in move ? move.text : null, tool_calls };
    const usage = "usage" in move ? move.usage : { prompt_tokens: tokensIn(parsed.data), completion_tokens: 100 };
    // Some servers finish a tool call with "stop".
    reply({ choices: [{ index: 0, message, finish_reason: ("finish" in move && move.finish) || "stop" }], usage });
  });

  return {
    url: http.url,
    close: http.close,
    settings: { OPENAI_API_KEY: API_KEY, OPENAI_BASE_URL: `${http.url}/v1` },
    requests,
    embeddings,
    state,
    play: (...moves: Move[]) => {
      state.moves = moves;
      requests.length = 0;
    },
    /** What the tools have told the model. */
    told: () =>
      (requests.at(-1)?.messages ?? []).filter(({ role }) => role === "tool").map(({ content }) => content ?? ""),
  };
}

export type OpenAi = Awaited<ReturnType<typeof startOpenAi>>;
