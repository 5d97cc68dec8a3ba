import type { types } from "@slack/bolt";
import { exampleQuestions } from "../../src/engine/answer/explain.ts";
import type { Contract } from "../../src/engine/contract/contract.ts";
import { ACTIONS, type Block, context, LIMITS, plain, section, sqlSections } from "./elements.ts";

/** Modals and the Home tab. */

function fitted(blocks: Block[], note: string): Block[] {
  return blocks.length > LIMITS.viewBlocks ? [...blocks.slice(0, LIMITS.viewBlocks - 1), context(note)] : blocks;
}

export function sqlModal(sql: string | undefined): types.ModalView {
  const blocks = sql
    ? fitted(sqlSections(sql), "The rest is too long for Slack.")
    : [section("The SQL for this answer cannot be shown here.")];
  return { type: "modal", title: plain("SQL", 24), close: plain("Close", 24), blocks };
}

export const LOADING_SQL: types.ModalView = { ...sqlModal(undefined), blocks: [section("One moment…")] };

export function reasonModal(questionId: string, channel: string): types.ModalView {
  return {
    type: "modal",
    callback_id: ACTIONS.reason,
    private_metadata: `${questionId} ${channel}`,
    title: plain("Flagged. Thank you", 24),
    submit: plain("Send", 24),
    close: plain("Skip", 24),
    blocks: [
      {
        type: "input",
        block_id: ACTIONS.reason,
        optional: true,
        label: plain("What looks wrong?", 2000),
        element: { type: "plain_text_input", action_id: ACTIONS.reason, multiline: true, max_length: 2000 },
      },
    ],
  };
}

export function homeView(clients: Contract[]): types.HomeView {
  const intro =
    clients.length > 0
      ? "Ask in the Messages tab, or mention me in a client's channel. These are the clients that you can ask about here."
      : "You have no clients here yet. Mention me in a client's channel, or ask an account lead to add your work e-mail address.";
  const listing = clients.flatMap((contract): Block[] => [
    { type: "header", text: plain(contract.name, 150) },
    section(
      exampleQuestions(contract)
        .map((question) => `• ${question}`)
        .join("\n"),
    ),
  ]);
  return { type: "home", blocks: fitted([section(intro), ...listing], "You have more clients than fit here.") };
}
