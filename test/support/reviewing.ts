import { cpSync } from "node:fs";
import { afterAll, expect } from "vitest";
import { envelope, type Posted, sendSigned, startSlack } from "../stand-ins/slack.ts";
import { startTeams } from "../stand-ins/teams.ts";
import { agencyWith, GOLDEN } from "./agency.ts";
import { askInSlack } from "./asking-in-slack.ts";
import { scratch } from "./scratch.ts";
import { serviceWith } from "./service.ts";

/** A running service on copies of the fixture agency's files, with Slack and Teams. */
export async function startReviewing(
  edits: Parameters<typeof agencyWith>[0],
  settings: Record<string, string> = {},
  options = {},
) {
  const folders = { contractsDir: agencyWith(edits), goldenDir: scratch() };
  cpSync(GOLDEN, folders.goldenDir, { recursive: true });
  const [slack, teams] = await Promise.all([startSlack(), startTeams()]);
  const env = {
    PLUMBLINE_DATA_DIR: scratch(),
    PLUMBLINE_CONTRACTS_DIR: folders.contractsDir,
    PLUMBLINE_GOLDEN_DIR: folders.goldenDir,
  };
  const service = await serviceWith(
    { ...slack.httpSettings, ...teams.settings, ...env, ...settings },
    { folders, sweepEveryMs: 300, reloadEveryMs: 200, ...options },
  );
  afterAll(async () => {
    await service.close();
    await Promise.all([slack.close(), teams.close()]);
  });

  const ask = (text: string, fields: object = {}) => askInSlack(slack, service.url, text, fields);
  const react = ({ channel, ts }: Posted, type = "reaction_added") =>
    sendSigned(
      service.url,
      envelope({ type, reaction: "-1", user: "U0MEMBER", item: { channel, ts }, event_ts: String(Date.now() / 1000) }),
    );
  /** Gives a reply a thumbs-down, and waits for triage. */
  const flag = async (reply: Posted) => {
    const asked = () => service.stores.questions.findByMessage(reply.channel, reply.ts);
    // A digest's id is saved just after it is posted, which is sooner than a person could react but not a test.
    await expect.poll(asked).toBeDefined();
    await react(reply);
    const { id } = (await asked()) ?? { id: "" };
    await expect.poll(async () => (await service.stores.items.latestReportOn(id))?.flags).toHaveLength(1);
    const report = await service.stores.items.latestReportOn(id);
    const item = await service.stores.items.find(report?.item_id ?? 0, "all");
    if (!report || !item) throw new Error("No item");
    return { reply, report, item, path: `/review/${item.id}` };
  };
  /** Everything that the bot has finished saying in a Slack channel or thread. */
  const said = (where: string) =>
    slack.messages
      .filter(({ channel, thread_ts, blocks }) => blocks && [channel, thread_ts].includes(where))
      .map(({ blocks }) => JSON.stringify(blocks));
  return { service, slack, teams, folders, env, ask, react, flag, said };
}
