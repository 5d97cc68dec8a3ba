import type { Content } from "../answer/answer.ts";
import { compose } from "../answer/compose.ts";
import type { Budget } from "../budget/budget.ts";
import { compile } from "../compile/compile.ts";
import type { Plan } from "../plan/plan.ts";
import type { Query } from "../plan/query.ts";
import { resolvePlan } from "../plan/resolve.ts";
import type { Setting } from "../plan/setting.ts";
import { withValues } from "../sql/statement.ts";
import { MAX_ROWS, verifyResult } from "../verify/result.ts";
import type { Warehouse } from "../warehouse/warehouse.ts";
import type { Engine } from "./engine.ts";

/** Compile, run, verify, compose: one round trip to the warehouse. */
export async function runQuery(query: Query, setting: Setting, warehouse: Warehouse, budget: Budget): Promise<Content> {
  const statement = compile(query, setting.contract);
  const result = verifyResult(await budget.query(warehouse, statement, MAX_ROWS), query, setting.contract);
  return { ...compose(query, result, setting), sql: withValues(statement) };
}

/** A stored Plan's figures. */
export async function runPlan(plan: Plan, setting: Setting, engine: Engine, budget: Budget): Promise<Content> {
  return runQuery(resolvePlan(plan, setting), setting, await engine.warehouses.for(setting.contract), budget);
}
