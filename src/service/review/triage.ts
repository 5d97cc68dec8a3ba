import { Outage } from "../exam/exam.ts";
import type { Runtime } from "../runtime.ts";
import type { Handler } from "../store/queue/backend.ts";
import type { TriageStep } from "../store/queue/queues.ts";
import { announce } from "./announce.ts";
import { chase, type Patience } from "./chase.ts";
import { triageAnswer } from "./report.ts";
import { tryAlias } from "./trial.ts";

const AFTER_OUTAGE_MS = 60_000;

/** Each step does nothing unless Postgres says that it is due, so the sweeper may queue any of them again. */
export function triageHandler(runtime: Runtime, patience: Patience): Handler {
  const { engine, stores, queues, messenger } = runtime;
  const steps: Record<TriageStep, Handler> = {
    answer: async (id) => {
      const question = await stores.questions.find(id);
      if (!question?.triage_due) return undefined;
      for (const item of await triageAnswer(question, runtime)) await queues.triage("item", item);
      // Votes that came in meanwhile need another look.
      return (await stores.questions.markTriaged(question)) ? undefined : 0;
    },
    item: async (id) => {
      for (const item of await stores.items.due(Number(id))) await chase(item, runtime, patience);
      return undefined;
    },
    verdict: async (id) => {
      for (const verdict of await stores.verdicts.unannounced(Number(id))) await announce(verdict, runtime);
      return undefined;
    },
    change: async (id) => {
      const change = (await stores.changes.inState("testing")).find((one) => one.id === Number(id));
      if (!change || !("alias" in change.edit)) return undefined;
      try {
        const result = await tryAlias(change, change.edit.alias, runtime);
        const last = (await stores.verdicts.on(change.item_id)).at(-1);
        if (last && result.state === "proposed") {
          await messenger.tell(
            `change ${id}`,
            [last.given_by].filter((by) => by.includes("@")),
            {
              client: change.client,
              text: `Adding "${change.edit.alias.phrase}" to the contract has passed its tests, and waits for your approval.`,
              notes: result.findings,
              link: { label: "See the change", url: `/review/${change.item_id}` },
            },
          );
        }
        return void (await stores.changes.move(change.id, "testing", result));
      } catch (err) {
        if (!(err instanceof Outage)) throw err;
        engine.log.warn({ err, change: id }, "A proposal could not be tested, and will be tried again");
        return AFTER_OUTAGE_MS;
      }
    },
  };
  return (job) => {
    const [step, id = ""] = job.split(" ");
    return steps[step as TriageStep](id);
  };
}
