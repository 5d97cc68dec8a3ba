import { plainTable } from "../../src/engine/answer/table.ts";
import { createLog } from "../../src/lib/log.ts";
import { SetupError } from "../../src/lib/outcomes.ts";
import { ageOf, counted, shortened } from "../../src/lib/text/english.ts";
import { Answers } from "../../src/service/chat/db/answers.ts";
import { Deliveries } from "../../src/service/chat/db/deliveries.ts";
import { Questions, questionId, venueOf } from "../../src/service/chat/db/questions.ts";
import type { Failure } from "../../src/service/operate/db/failures.ts";
import { Failures } from "../../src/service/operate/db/failures.ts";
import type { Db } from "../../src/service/store/database.ts";
import { withDb } from "../engine.ts";
import type { Settings } from "../settings.ts";
import { inert } from "../terminal.ts";

export function list({ json }: { json?: boolean }, settings: Settings): Promise<number> {
  return withDb(settings, createLog(settings.LOG_LEVEL ?? "silent"), async (db) => {
    const failures = await new Failures(db).list();
    const rows = failures.map(({ id, kind, client, state, failures: count, at, error }) => [
      id,
      kind,
      client ?? "",
      state,
      String(count),
      ageOf(at),
      shortened(error ?? "", 80),
    ]);
    const headings = ["Job", "Kind", "Client", "State", "Tries", "Age", "Last error"];
    if (json) console.log(JSON.stringify(failures));
    else console.log(rows.length > 0 ? inert(plainTable({ headings, numeric: [], rows })) : "Nothing is failing.");
    return 0;
  });
}

export function retry(ids: string[], { all }: { all?: boolean }, settings: Settings): Promise<number> {
  if (Boolean(all) === ids.length > 0) throw new SetupError("Give the ids from plumbline jobs list, or --all.");
  return withDb(settings, createLog(settings.LOG_LEVEL ?? "silent"), async (db) => {
    const failures = await new Failures(db).list();
    const unknown = ids.find((id) => !failures.some((failure) => failure.id === id));
    if (unknown) throw new SetupError(`No failing job has the id ${unknown}. See: plumbline jobs list`);
    const chosen = failures.filter(({ id }) => all || ids.includes(id));
    const stopped = chosen.filter(({ state }) => state === "gave up");
    for (const failure of stopped) await startAgain(failure, db);
    const others = chosen.length - stopped.length;
    console.log(
      `${counted(stopped.length, "job")} will be picked up by a running worker within a minute.${others > 0 ? ` ${others} more had not stopped trying.` : ""}`,
    );
    return 0;
  });
}

/** A failed question already has its final reply, so it is asked again as a new one, in the same thread. */
async function startAgain({ id, kind }: Failure, db: Db): Promise<void> {
  const questions = new Questions(db);
  const question = await questions.find(id);
  if (kind === "delivery" || !question) return new Deliveries(db).redeliver(id);
  const { asker, text, client, origin, request, preface } = question;
  const message = { ...venueOf(question), key: `retry ${id}`, asker, text, addressed: true };
  const newId = questionId(message);
  // The thread may have moved on, so name what this followed. Naming its own id means that it follows nothing.
  const follows = question.follows ?? (await new Answers(db).before(question)) ?? newId;
  await questions.record(newId, { ...message, follows }, client, { origin, request, preface });
  await questions.markRetried(id);
}
