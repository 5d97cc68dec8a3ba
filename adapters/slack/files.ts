import type { WebClient } from "@slack/web-api";
import type { Answer } from "../../src/engine/answer/answer.ts";
import { csvOf, hasCsv } from "../../src/engine/answer/csv.ts";
import { fileNameOf, partsOf } from "../../src/engine/answer/parts.ts";
import { shortened } from "../../src/lib/text/english.ts";
import type { Address } from "../../src/service/chat/chat.ts";
import { LIMITS } from "./elements.ts";
import { addressSchema } from "./events.ts";

/** The workspace's own rules, which no second try will change. */
export const FILES_FORBIDDEN =
  /^(file_uploads_disabled|file_uploads_except_images_disabled|file_type_not_allowed|posting_to_channel_denied|storage_limit_reached)$/;

/** Charts are shared as files too, because a block cannot show an image until Slack has finished processing it. */
export async function shareFiles(
  client: WebClient,
  to: Address,
  reply: Answer,
  charts: (Buffer | undefined)[],
): Promise<void> {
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
    await client.files.uploadV2(thread_ts ? { channel_id, thread_ts, file_uploads } : { channel_id, file_uploads });
  }
}
