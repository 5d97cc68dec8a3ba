import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { webMessage } from "../../adapters/web/app.tsx";
import type { Answer } from "../../src/answer/answer.ts";
import { createLog } from "../../src/log.ts";
import { SAMPLE_CONTRACTS_DIR, sampleTour } from "../../src/sample/agency.ts";
import { openContracts } from "../engine.ts";
import { type Service, startService, untilStopped } from "../service.ts";
import { readSettings, type Settings } from "../settings.ts";
import { renderAnswer, styled } from "../terminal.ts";

const PATIENCE_MS = 60_000;

export async function demo({ once }: { once?: boolean }, own: Settings): Promise<number> {
  // The demo takes none of the real settings, so it can never touch a real queue, database or workspace.
  const settings = readSettings({
    PORT: once ? "0" : String(own.PORT),
    PLUMBLINE_DATA_DIR: join(own.PLUMBLINE_DATA_DIR, "demo"),
  });
  const log = createLog(own.LOG_LEVEL ?? "warn");
  console.log("Starting Plumbline on the sample agency. The clients and their numbers are invented.");
  console.log("The demo uses no language model, so questions are read by rules only.");
  const contracts = openContracts(SAMPLE_CONTRACTS_DIR, log);
  const service = await startService({ settings, contracts, role: "all", log, chatPage: true });
  try {
    let failed = false;
    for (const { client, questions } of sampleTour()) {
      const thread = randomUUID();
      for (const question of questions) {
        const answer = await askThroughQueue(service, client, thread, question);
        console.log(
          `\n${styled("cyan", `[${contracts.get(client)?.name}] ${question}`)}\n\n${renderAnswer(answer, false).replace(/^(?=.)/gm, "  ")}`,
        );
        failed ||= answer.status === "error";
      }
    }
    if (!once) {
      console.log(`\nAsk your own, and see the SQL, at ${styled("bold", service.url)}  (Ctrl-C to stop)`);
      await untilStopped();
    }
    return failed ? 1 : 0;
  } finally {
    await service.close();
  }
}

async function askThroughQueue(
  { intake, questions }: Service,
  client: string,
  thread: string,
  text: string,
): Promise<Answer> {
  const message = webMessage(client, thread, text);
  await intake.receive(message);
  for (const giveUpAt = Date.now() + PATIENCE_MS; Date.now() < giveUpAt; await sleep(25)) {
    const turn = (await questions.turnsOf(message.conversation)).at(-1);
    if (turn?.settled && turn.answer) return turn.answer;
  }
  throw new Error(`No answer came through the queue for "${text}".`);
}
