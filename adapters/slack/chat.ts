import type { WebClient } from "@slack/web-api";
import { z } from "zod";
import type { Answer } from "../../src/answer/answer.ts";
import { type Address, type Chat, RateLimited, Undeliverable } from "../../src/chat/chat.ts";
import { present } from "../../src/collections.ts";
import type { Log } from "../../src/log.ts";
import { shortened } from "../../src/text/english.ts";
import { answerBlocks, STYLES } from "./blocks.ts";
import { addressSchema } from "./events.ts";
import { escapeMarkup } from "./text.ts";

const PERMANENT =
  /^(channel_not_found|not_in_channel|is_archived|restricted_action.*|cannot_reply_to_message|thread_not_found)$/;
const BAD_BLOCKS = /^(invalid_blocks.*|msg_blocks_too_long|msg_too_long|invalid_arguments|only_one_table_allowed)$/;
const CANNOT_EDIT = /^(message_not_found|cant_update_message|edit_window_closed)$/;

const failure = z.object({ data: z.object({ error: z.string() }).optional(), retryAfter: z.number().optional() });
const codeOf = (error: unknown): string => failure.safeParse(error).data?.data?.error ?? "";

function translated(error: unknown): never {
  const retryAfter = failure.safeParse(error).data?.retryAfter;
  if (retryAfter !== undefined) throw new RateLimited(retryAfter * 1000);
  throw PERMANENT.test(codeOf(error)) ? new Undeliverable(codeOf(error)) : error;
}

export class SlackChat implements Chat {
  constructor(
    private readonly client: WebClient,
    private readonly log: Log,
  ) {}

  async postPlaceholder(to: Address): Promise<string> {
    const posted = await this.client.chat
      .postMessage({ ...addressSchema.parse(to), text: "Working on it…" })
      .catch(translated);
    return present(posted.ts, "message timestamp");
  }

  async showAnswer(to: Address, ts: string, questionId: string, answer: Answer): Promise<string> {
    // This is the notification's text, which Slack does parse.
    const text = escapeMarkup(shortened(answer.text, 700));
    let refusal: unknown;
    for (const style of STYLES) {
      try {
        return await this.replace(addressSchema.parse(to), ts, {
          text,
          blocks: answerBlocks(answer, questionId, style),
          parse: "none",
        });
      } catch (error) {
        if (!BAD_BLOCKS.test(codeOf(error))) translated(error);
        this.log.warn(
          { question: questionId, style, code: codeOf(error) },
          "Slack refused the blocks; trying plainer ones",
        );
        refusal = error;
      }
    }
    throw refusal;
  }

  /** Edits the placeholder, or posts anew if someone has deleted it. */
  private async replace(
    to: z.infer<typeof addressSchema>,
    ts: string,
    content: { text: string; blocks: ReturnType<typeof answerBlocks>; parse: "none" },
  ): Promise<string> {
    try {
      await this.client.chat.update({ channel: to.channel, ts, ...content });
      return ts;
    } catch (error) {
      if (!CANNOT_EDIT.test(codeOf(error))) throw error;
      const posted = await this.client.chat.postMessage({
        ...to,
        ...content,
        unfurl_links: false,
        unfurl_media: false,
      });
      return present(posted.ts, "message timestamp");
    }
  }
}
