import type { ClientContext } from "../../plan/client-context.ts";
import type { Plan } from "../../plan/plan.ts";
import type { Query } from "../../plan/query.ts";
import { resolvePlan } from "../../plan/resolve.ts";
import type { Budget } from "../../warehouse/budget/budget.ts";
import type { Warehouse } from "../../warehouse/warehouse.ts";
import type { Content } from "../answer.ts";
import { compose } from "../compose.ts";
import { QueryRunner } from "../query-runner.ts";
import { pacing } from "./pacing.ts";
import { summary } from "./summary.ts";
import { unusual } from "./unusual.ts";
import { why } from "./why.ts";
import { asForClient } from "./write-up.ts";

/** Any Plan's answer, whether it is a plain question or one of the daily jobs. `resolved` saves working a plain one out again. */
export async function runPlan(
  asked: Plan,
  own: ClientContext,
  warehouse: Warehouse,
  budget: Budget,
  resolved?: Query,
): Promise<Content> {
  const { plan, context, notes } = asked.pasteReady
    ? asForClient(asked, own)
    : { plan: asked, context: own, notes: [] };
  const runner = new QueryRunner(context, warehouse, budget);
  const job =
    plan.job === "summary" ? summary : plan.job === "pacing" ? pacing : plan.job === "unusual" ? unusual : why;
  const content = await (plan.job ? job(plan, runner) : figures(resolved ?? resolvePlan(plan, context), runner));
  return { ...content, notes: [...notes, ...(content.notes ?? [])], sql: runner.sql };
}

/** Compile, run, verify, compose: one round trip to the warehouse. */
async function figures(query: Query, runner: QueryRunner): Promise<Content> {
  return compose(query, await runner.run(query), runner.context);
}
