import { z } from "zod";
import { RateLimited, Undeliverable } from "../../src/service/chat/chat.ts";

const PERMANENT =
  /^(channel_not_found|not_in_channel|is_archived|is_inactive|restricted_action.*|cannot_reply_to_message|thread_not_found)$/;

const failure = z.object({ data: z.object({ error: z.string() }).optional(), retryAfter: z.number().optional() });

/** Slack's code for a call that it turned down, or else nothing. */
export const codeOf = (error: unknown): string => failure.safeParse(error).data?.data?.error ?? "";

/** Throws the service's own error for the SDK's, where there is one. */
export function translated(error: unknown): never {
  const retryAfter = failure.safeParse(error).data?.retryAfter;
  if (retryAfter !== undefined) throw new RateLimited(retryAfter * 1000);
  throw PERMANENT.test(codeOf(error)) ? new Undeliverable(codeOf(error)) : error;
}
