import type { Content } from "../answer/answer.ts";
import { compose } from "../answer/compose.ts";
import type { Budget } from "../budget/budget.ts";
import type { Plan } from "../plan/plan.ts";
import type { Query } from "../plan/query.ts";
import { resolvePlan } from "../plan/resolve.ts";
import type { Setting } from "../plan/setting.ts";
import type { Warehouse } from "../warehouse/warehouse.ts";
import { Analyst } from "./analyst.ts";
import { pacing } from "./pacing.ts";
import { summary } from "./summary.ts";
import { unusual } from "./unusual.ts";
import { why } from "./why.ts";
import { asForClient } from "./write-up.ts";

/** Any Plan's answer, whether it is a plain question or one of the daily jobs. `resolved` saves working a plain one out again. */
export async function runPlan(
  asked: Plan,
  own: Setting,
  warehouse: Warehouse,
  budget: Budget,
  resolved?: Query,
): Promise<Content> {
  const { plan, setting, notes } = asked.pasteReady
    ? asForClient(asked, own)
    : { plan: asked, setting: own, notes: [] };
  const analyst = new Analyst(setting, warehouse, budget);
  const job =
    plan.job === "summary" ? summary : plan.job === "pacing" ? pacing : plan.job === "unusual" ? unusual : why;
  const content = await (plan.job ? job(plan, analyst) : figures(resolved ?? resolvePlan(plan, setting), analyst));
  return { ...content, notes: [...notes, ...(content.notes ?? [])], sql: analyst.sql };
}

/** Compile, run, verify, compose: one round trip to the warehouse. */
async function figures(query: Query, analyst: Analyst): Promise<Content> {
  return compose(query, await analyst.run(query), analyst.setting);
}
