import type { Budget } from "../../../warehouse/budget/budget.ts";

export interface ToolSpec {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON, unless the model got it wrong. */
  arguments: string;
}

export type Turn =
  | { role: "system" | "user"; content: string }
  | { role: "tool"; tool_call_id: string; content: string }
  /** Replayed exactly as it came: some providers sign their tool calls. */
  | { role: "assistant"; raw: unknown };

export interface Reply {
  turn: Turn;
  calls: ToolCall[];
  /** It ran out of tokens, so its calls may be cut short. */
  truncated: boolean;
}

/** A language model. Every call is paid for from `budget`, and ends by its deadline. */
export interface Model {
  readonly name: string;
  reply(turns: Turn[], tools: ToolSpec[], budget: Budget): Promise<Reply>;
  /** Absent when no embedding model is set. */
  embed?(texts: string[], budget: Budget): Promise<number[][]>;
}
