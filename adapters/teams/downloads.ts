import { createHmac, timingSafeEqual } from "node:crypto";
import type { TeamsSettings } from "./connect.ts";

/** Bots cannot post files in Teams channels, so a long result is a signed link that expires. */

export const DOWNLOAD_PATH = "/teams/rows.csv";
const LIFETIME_MS = 24 * 60 * 60_000;

export interface Download {
  questionId: string;
  channel: string;
  /** The place of one of the reply's parts. Every part is for the same readers, so it is not signed. */
  part: number;
}

function signatureOf(parts: string[], { appPassword }: TeamsSettings): string {
  return createHmac("sha256", appPassword)
    .update(JSON.stringify(["download", ...parts]))
    .digest("base64url");
}

export function downloadUrl({ questionId, channel, part }: Download, settings: TeamsSettings, now: number): string {
  const until = String(now + LIFETIME_MS);
  const query = new URLSearchParams({
    question: questionId,
    channel,
    ...(part > 0 && { part: String(part) }),
    until,
    signature: signatureOf([questionId, channel, until], settings),
  });
  return new URL(`${DOWNLOAD_PATH}?${query}`, settings.publicUrl).href;
}

/** Undefined for a link that has expired or was not made here. */
export function downloadIn(query: Record<string, string>, settings: TeamsSettings, now: number): Download | undefined {
  const { question = "", channel = "", until = "", signature = "", part = "0" } = query;
  const [given, wanted] = [Buffer.from(signature), Buffer.from(signatureOf([question, channel, until], settings))];
  const isGenuine = given.length === wanted.length && timingSafeEqual(given, wanted);
  return isGenuine && now < Number(until) ? { questionId: question, channel, part: Number(part) } : undefined;
}
