import { expect } from "vitest";
import { mention, type Posted, type Slack, sendSigned } from "../stand-ins/slack.ts";

const isFinal = (message: Posted) => message.blocks !== undefined && !message.text.endsWith("trying again.");

/** The thread's messages, once `count` of them are answers. */
export async function answersIn(slack: Slack, thread: string, count = 1) {
  await expect.poll(() => slack.thread(thread).filter(isFinal).length).toBeGreaterThanOrEqual(count);
  return slack.thread(thread);
}

/** Mentions the bot in a new thread and waits for the answer. */
export async function askInSlack(slack: Slack, serviceUrl: string, text: string, fields: object = {}) {
  const payload = mention(text, fields);
  expect((await sendSigned(serviceUrl, payload)).status).toBe(200);
  return (await answersIn(slack, payload.event.ts)).findLast(isFinal) as Posted & {
    thread_ts: string;
    blocks: NonNullable<Posted["blocks"]>;
  };
}
