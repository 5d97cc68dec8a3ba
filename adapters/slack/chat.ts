import type { WebClient } from "@slack/web-api";
import { z } from "zod";
import type { Answer } from "../../src/engine/answer/answer.ts";
import { csvOf, hasCsv } from "../../src/engine/answer/csv.ts";
import { fileNameOf, partsOf } from "../../src/engine/answer/parts.ts";
import type { Audience } from "../../src/engine/ask/access/principal.ts";
import { present } from "../../src/lib/collections.ts";
import type { Diagnosis } from "../../src/lib/diagnosis.ts";
import type { Log } from "../../src/lib/log.ts";
import { shortened } from "../../src/lib/text/english.ts";
import {
  type Address,
  type Chat,
  type ChatReply,
  RateLimited,
  Undeliverable,
  type Venue,
} from "../../src/service/chat/chat.ts";
import { answerBlocks, STYLES } from "./blocks.ts";
import { checkSlack } from "./check.ts";
import { Directory } from "./directory.ts";
import { type Block, LIMITS } from "./elements.ts";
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
  readonly directory: Directory;

  constructor(
    readonly client: WebClient,
    private readonly log: Log,
  ) {
    this.directory = new Directory(client);
  }

  audienceOf(to: Address): Promise<Audience> {
    const { channel, shared } = addressSchema.parse(to);
    return this.directory.audienceOf(channel, shared).catch(translated);
  }

  async emailOf(_: Address, asker: string): Promise<string | null> {
    return (await this.directory.person(asker).catch(translated)).email;
  }

  postPlaceholder(to: Address): Promise<string> {
    return this.post(to, { text: "Working on it…" }).catch(translated);
  }

  async showAnswer({ to, messageId, questionId, answer }: ChatReply): Promise<string> {
    // This is the notification's text, which Slack does parse.
    const text = escapeMarkup(shortened(answer.text, 700));
    let refusal: unknown;
    for (const style of STYLES) {
      try {
        return await this.replace(to, messageId, { text, blocks: answerBlocks(answer, questionId, style) });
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

  /** Shared as files, because a block cannot show an image until Slack has finished processing it. */
  async showExtras({ to, answer: reply }: ChatReply, charts: (Buffer | undefined)[]): Promise<void> {
    const { channel: channel_id, thread_ts } = addressSchema.parse(to);
    const files = partsOf(reply).flatMap((part, i) => {
      if (part.verdict === "wrong") return [];
      const [chart, ofPart] = [charts[i], reply.further ? `, part ${i + 1}` : ""];
      const image = {
        filename: fileNameOf("chart.png", reply, i),
        title: `Chart${ofPart}`,
        alt_text: shortened(part.text, 500),
      };
      const rows = { filename: fileNameOf("rows.csv", reply, i), title: `All rows${ofPart}` };
      return [
        ...(chart ? [{ ...image, file: chart }] : []),
        ...(hasCsv(part, reply) ? [{ ...rows, file: Buffer.from(csvOf(part)) }] : []),
      ];
    });
    for (let at = 0; at < files.length; at += LIMITS.files) {
      const file_uploads = files.slice(at, at + LIMITS.files);
      await this.client.files
        .uploadV2(thread_ts ? { channel_id, thread_ts, file_uploads } : { channel_id, file_uploads })
        .catch(translated);
    }
  }

  async directChat(email: string): Promise<Venue | undefined> {
    try {
      const { user } = await this.client.users.lookupByEmail({ email });
      return await this.directWith({}, present(user?.id, "user id"));
    } catch (error) {
      return codeOf(error) === "users_not_found" ? undefined : translated(error);
    }
  }

  async directWith(_: Address, user: string): Promise<Venue> {
    const { channel } = await this.client.conversations.open({ users: user }).catch(translated);
    const id = present(channel?.id, "channel id");
    return { platform: "slack", channel: id, conversation: `slack ${id}`, replyTo: { channel: id } };
  }

  async channelVenue(channel: string): Promise<Venue> {
    return { platform: "slack", channel, conversation: `slack ${channel} top`, replyTo: { channel } };
  }

  threadUnder(to: Address, ts: string): string | undefined {
    const { channel, thread_ts } = addressSchema.parse(to);
    return thread_ts || channel.startsWith("D") ? undefined : `slack ${channel} ${ts}`;
  }

  render(answer: Answer): Block[] {
    return answerBlocks(answer, "canary", "container");
  }

  check(): Promise<Diagnosis[]> {
    return checkSlack(this.client);
  }

  private async post(to: Address, content: { text: string; blocks?: Block[] }): Promise<string> {
    const { channel, thread_ts } = addressSchema.parse(to);
    const posted = await this.client.chat.postMessage({
      channel,
      thread_ts,
      ...content,
      parse: "none",
      unfurl_links: false,
      unfurl_media: false,
    });
    return present(posted.ts, "message timestamp");
  }

  /** Edits the placeholder, or posts anew if someone has deleted it. */
  private async replace(to: Address, ts: string, content: { text: string; blocks: Block[] }): Promise<string> {
    try {
      await this.client.chat.update({ channel: addressSchema.parse(to).channel, ts, ...content, parse: "none" });
      return ts;
    } catch (error) {
      if (!CANNOT_EDIT.test(codeOf(error))) throw error;
      return this.post(to, content);
    }
  }
}
