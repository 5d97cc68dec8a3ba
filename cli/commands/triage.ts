import { userInfo } from "node:os";
import { toPublic } from "../../src/engine/answer/public.ts";
import { plainTable } from "../../src/engine/answer/table.ts";
import { releasedPlanOf } from "../../src/engine/plan/released.ts";
import { createLog } from "../../src/lib/log.ts";
import { SetupError } from "../../src/lib/outcomes.ts";
import { ageOf, shortened } from "../../src/lib/text/english.ts";
import { shortPath } from "../../src/lib/yaml/problem.ts";
import type { Folders } from "../../src/service/exam/folders.ts";
import { Changes } from "../../src/service/review/db/changes.ts";
import { type ReviewItem, ReviewItems, UNRESOLVED } from "../../src/service/review/db/review-items.ts";
import { Verdicts } from "../../src/service/review/db/verdicts.ts";
import { Declined } from "../../src/service/review/declined.ts";
import { diffOf, rewriteFor } from "../../src/service/review/edits.ts";
import { giveVerdict, VERDICTS, type VerdictKind } from "../../src/service/review/verdict.ts";
import type { Db } from "../../src/service/store/database.ts";
import { withDb } from "../engine.ts";
import { demoSettings, foldersOf, type Settings } from "../settings.ts";
import { inert, renderAnswer, styled, writeOut } from "../terminal.ts";

export interface TriageOptions {
  demo?: boolean;
  json?: boolean;
  all?: boolean;
  client?: string;
  contracts?: string;
  golden?: string;
  verdict?: string;
  note?: string;
  by?: string;
  report?: number;
  dryRun?: boolean;
}

/** The operator's own tool: it sees every client's items. */
function open(
  options: TriageOptions,
  own: Settings,
  work: (db: Db, folders: Folders) => Promise<number>,
): Promise<number> {
  const settings = options.demo ? demoSettings(own) : own;
  return withDb(settings, createLog(settings.LOG_LEVEL ?? "silent"), async (db) => {
    try {
      return await work(db, foldersOf(options, settings));
    } catch (error) {
      throw error instanceof Declined ? new SetupError(error.message) : error;
    }
  });
}

async function itemNumbered(id: number, db: Db): Promise<ReviewItem> {
  const item = await new ReviewItems(db).find(id, "all");
  if (!item) throw new SetupError(`There is no item ${id}. See: plumbline triage list --all`);
  return item;
}

function summaryOf({ id, client, state, cause, claimed_by, opened_at }: ReviewItem): object {
  return { id, client, state, cause, claimed_by, opened_at };
}

export function list(options: TriageOptions, settings: Settings): Promise<number> {
  return open(options, settings, async (db) => {
    const items = await new ReviewItems(db).list({
      clients: options.client ? [options.client] : "all",
      states: options.all ? undefined : UNRESOLVED,
    });
    const rows = items.map((item) => [
      String(item.id),
      item.client,
      item.state,
      ageOf(item.opened_at),
      String(item.flags),
      shortened(item.cause.text, 45),
      shortened(item.question, 50),
    ]);
    const headings = ["Item", "Client", "State", "Age", "Flags", "Cause", "Question"];
    const listed = items.map(({ question, reports, flags, ...item }) => ({
      ...summaryOf(item),
      question,
      reports,
      flags,
    }));
    if (options.json) console.log(JSON.stringify(listed));
    else console.log(rows.length > 0 ? inert(plainTable({ headings, numeric: [true], rows })) : "Nothing is waiting.");
    return 0;
  });
}

export function show(id: number, options: TriageOptions, settings: Settings): Promise<number> {
  return open(options, settings, async (db) => {
    const item = await itemNumbered(id, db);
    const [reports, verdicts, changes] = await Promise.all([
      new ReviewItems(db).reportsOf(id),
      new Verdicts(db).on(id),
      new Changes(db).on(id),
    ]);
    const json = {
      ...summaryOf(item),
      reports: reports.map(({ id, evidence, flags, withdrawn }) => ({
        id,
        ...evidence,
        plan: releasedPlanOf(evidence.request),
        answer: toPublic(evidence.answer),
        flags,
        withdrawn,
      })),
      verdicts: verdicts.map(({ verdict, note, given_by, given_at }) => ({ verdict, note, given_by, given_at })),
      changes: changes.map(({ state, findings, diff }) => ({ state, findings, diff })),
    };
    const paragraphs = [
      styled(
        "bold",
        `Item ${id}, ${item.client}: ${item.state}${item.claimed_by ? `, ${item.claimed_by}` : ""}. ${item.cause.text}`,
      ),
      ...reports.flatMap(({ id: report, evidence: { question, thread, answer, request, rerun }, flags }) => [
        styled("cyan", `Report ${report}: ${[...thread.map((turn) => turn.question), question].join(" → ")}`),
        renderAnswer(answer, true),
        inert(
          [
            ...flags.map(({ reason }) => `Flagged: ${reason ?? "no reason given"}`),
            rerun.text,
            `Contract version: ${answer.contract_version ?? "none"}. Checks fired: ${answer.checks?.join(", ") || "none"}.`,
            ...(request ? [`Request: ${JSON.stringify(request)}`] : []),
          ].join("\n"),
        ),
      ]),
      ...verdicts.map((one) => inert(`${one.given_by} found it ${VERDICTS[one.verdict]}. ${one.note ?? ""}`)),
      ...changes.map((one) => inert([`Change, ${one.state}:`, ...one.findings, one.diff ?? ""].join("\n"))),
    ];
    console.log(options.json ? JSON.stringify(json) : paragraphs.join("\n\n"));
    return 0;
  });
}

export function resolve(id: number, options: TriageOptions, settings: Settings): Promise<number> {
  return open(options, settings, async (db) => {
    const verdict = options.verdict?.replaceAll("-", "_") as VerdictKind;
    const by = options.by ?? settings.PLUMBLINE_OPERATOR ?? userInfo().username;
    await giveVerdict(
      (await itemNumbered(id, db)).id,
      { verdict, note: options.note, by, report: options.report },
      new Verdicts(db),
    );
    console.log(`Item ${id} is marked as ${VERDICTS[verdict]}. The running service will tell the asker.`);
    return 0;
  });
}

/** Returns 1 if any approved change could not be written. The others still are. */
export function apply(options: TriageOptions, settings: Settings): Promise<number> {
  return open(options, settings, async (db, folders) => {
    const approved = (await new Changes(db).inState("approved")).filter(
      ({ client }) => client === (options.client ?? client),
    );
    let failures = 0;
    for (const { id, item_id, client, edit } of approved) {
      try {
        const rewrite = rewriteFor(client, edit, folders);
        console.log(
          rewrite.before === rewrite.after ? `${shortPath(rewrite.file)} already has it.` : inert(diffOf(rewrite)),
        );
        if (options.dryRun) continue;
        writeOut(rewrite.file, rewrite.after);
        await new Changes(db).move(id, "approved", { state: "applied" });
      } catch (error) {
        if (!(error instanceof Declined)) throw error;
        console.error(inert(`Item ${item_id}: ${error.message}`));
        failures += 1;
      }
    }
    if (approved.length === 0) console.log("No approved change is waiting.");
    else if (!options.dryRun && failures < approved.length)
      console.log("Written. Run plumbline eval, then commit the files.");
    return failures > 0 ? 1 : 0;
  });
}
