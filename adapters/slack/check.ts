import type { WebClient } from "@slack/web-api";
import { answerOf } from "../../src/engine/answer/answer.ts";
import type { Diagnosis } from "../../src/lib/diagnosis.ts";
import { messageOf } from "../../src/lib/outcomes.ts";
import { listOf } from "../../src/lib/text/english.ts";
import { answerBlocks } from "./blocks.ts";
import { slackManifest } from "./manifest.ts";

/** It has one of each block that answers use. It is validated, and never posted. */
const SPECIMEN = answerOf(
  {
    status: "answered",
    text: "A check of the blocks.",
    columns: [{ name: "a", label: "A", format: "text" }],
    rows: [{ a: "1" }, { a: "2" }],
    basis: ["Dates."],
    sql: "SELECT 1",
  },
  null,
);

export async function checkSlack(client: WebClient): Promise<Diagnosis[]> {
  const granted = (await client.auth.test()).response_metadata?.scopes;
  const missing = (slackManifest().oauth_config?.scopes?.bot ?? []).filter((scope) => !granted?.includes(scope));
  const scopes: Diagnosis = !granted
    ? { status: "warning", text: "The token works, but Slack did not list its scopes." }
    : missing.length === 0
      ? { status: "ok", text: "The token works, and has every scope." }
      : {
          status: "failed",
          text: `The token lacks ${listOf(missing, "and", 20)}.`,
          fix: "Update the app from `plumbline manifest slack`, and reinstall it.",
        };
  const blocks = await client.blocks.validate({ blocks: answerBlocks(SPECIMEN, "check", "container") }).then(
    (): Diagnosis => ({ status: "ok", text: "Slack accepts tables, collapsible SQL and feedback buttons." }),
    (error: unknown): Diagnosis => ({
      status: "warning",
      text: `Slack did not accept the richest blocks (${messageOf(error)}), so answers may use plainer ones.`,
    }),
  );
  return [scopes, blocks];
}
