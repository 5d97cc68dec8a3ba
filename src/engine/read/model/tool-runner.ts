import { z } from "zod";
import { AskBack, Refusal } from "../../../lib/outcomes.ts";
import { shortened } from "../../../lib/text/english.ts";
import type { Content } from "../../answer/answer.ts";
import type { Period } from "../../calendar/period.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import type { Plan } from "../../plan/plan.ts";
import type { Check, Finding } from "../../plan/verify/checks.ts";
import type { Budget } from "../../warehouse/budget/budget.ts";
import type { Warehouse } from "../../warehouse/warehouse.ts";
import type { Sentence } from "../rules/grammar/sentence.ts";
import type { PlanThread } from "../rules/plan-thread.ts";
import { parse } from "../rules/read.ts";
import { adHocColumns, composeAdHoc } from "./ad-hoc/compose.ts";
import { guard } from "./ad-hoc/guard.ts";
import { type AdHocResult, runAdHoc } from "./ad-hoc/run.ts";
import { policyFor, viewsOf } from "./ad-hoc/views.ts";
import { lookUp } from "./prompt.ts";
import type { ToolCall } from "./provider/model.ts";
import { periodFrom, planFrom, type Submitted } from "./submitted-plan.ts";
import { type ArgumentsOf, TOOLS, toolNamesFor } from "./tools.ts";
import { checkMedian, checkPercentages, checkRankingLength, checkRows, checkWeeks } from "./verify/ad-hoc.ts";
import { checkLiterals, checkWords } from "./verify/figures.ts";
import { checkKeepsDates, checkPlanKeepsNames, checkSqlKeepsNames } from "./verify/qualifiers.ts";

const ROWS_SHOWN = 20;

export interface Task {
  message: string;
  thread: PlanThread;
  context: ClientContext;
  warehouse: Warehouse;
  budget: Budget;
  /** Collects the checks that fire. */
  checks: Set<Check>;
}

export type Conclusion =
  | { kind: "plan"; plan: Plan; submitted: Submitted }
  | { kind: "rows"; content: Content; period: Period | null }
  | { kind: "ask"; question: AskBack };

/** The end of the turn, or what to tell the model. */
export type Result = Conclusion | { kind: "tell"; json: object };

/** Carries out one question's tool calls. Whatever the model sends is checked here before it has any effect. */
export class ToolRunner {
  private readonly sentence: Sentence;
  /** Where the names and dates were said. A reply to a question back leaves those of the question standing. */
  readonly named: Sentence;
  private readonly dated: Sentence;
  /** Everything that the person has said, whose figures the model may repeat. */
  private readonly said: string;
  private last?: AdHocResult & { written: string; asked: Period | null };

  constructor(private readonly task: Task) {
    this.sentence = parse(task.message, task.context).sentence;
    const original = task.thread.waiting ? task.thread.withModel?.at(-1) : undefined;
    const earlier = original === undefined ? this.sentence : parse(original, task.context).sentence;
    this.named = this.sentence.has("name", "all") ? this.sentence : earlier;
    this.dated = this.sentence.has("period") ? this.sentence : earlier;
    this.said = [...(task.thread.withModel ?? []), task.message].join("\n");
  }

  async handle(call: ToolCall): Promise<Result> {
    // Rows from an earlier query must not outlive a later one that fails.
    if (call.name === "run_sql") this.last = undefined;
    const names = toolNamesFor(this.task.context.contract);
    const name = names.find((known) => known === call.name);
    if (!name) return this.sendBack([{ text: `There is no such tool. Use ${names.join(", ")}.` }]);
    try {
      const json: unknown = JSON.parse(call.arguments);
      switch (name) {
        case "submit_plan":
          return this.submitPlan(TOOLS[name].schema.parse(json));
        case "look_up":
          return { kind: "tell", json: lookUp(TOOLS[name].schema.parse(json).words, this.task.context) };
        case "run_sql":
          return await this.runSql(TOOLS[name].schema.parse(json));
        case "finish":
          return this.finish(TOOLS[name].schema.parse(json));
        case "ask_back":
          return this.askBack(TOOLS[name].schema.parse(json));
      }
    } catch (error) {
      if (error instanceof SyntaxError)
        return this.sendBack([{ text: "The arguments are not JSON. Call the tool again." }]);
      if (!(error instanceof z.ZodError)) throw error;
      return this.sendBack(
        error.issues.map((issue) => ({
          text: `${issue.path.join(".") || "arguments"}: ${issue.message}. Follow the tool's schema.`,
        })),
      );
    }
  }

  submitPlan(submitted: Submitted): Result {
    const { thread, context } = this.task;
    const findings: Finding[] = [];
    const plan = planFrom(submitted, thread.plan, context, findings);

    findings.push(...checkPlanKeepsNames(plan, this.named), ...checkKeepsDates(plan, this.dated, context));
    if (
      plan.thresholds.some((limit) => limit.ofChange && limit.value !== 0) &&
      this.sentence.all("number").some((number) => number.unit === "percent")
    ) {
      findings.push({ text: "A Plan cannot limit a change in percent. Use run_sql if you have it, or ask back." });
    }
    if (/median/i.test(this.task.message))
      findings.push({
        check: "not_a_median",
        text: "A Plan cannot give a median. Use run_sql if you have it, or ask back.",
      });
    return findings.length > 0 ? this.sendBack(findings) : { kind: "plan", plan, submitted };
  }

  private async runSql({ sql: written, period: phrase }: ArgumentsOf<"run_sql">): Promise<Result> {
    const { thread, context, warehouse, budget } = this.task;
    const findings: Finding[] = [];
    const period = periodFrom(phrase, thread.plan, context, findings);
    findings.push(...checkKeepsDates({ period, comparison: null, grain: null }, this.dated, context));
    const views = viewsOf(context.contract, context.catalogue);
    const verdict = guard(written, policyFor(context.contract, views));
    if ("problems" in verdict)
      return this.sendBack([...verdict.problems.map((text): Finding => ({ check: "guard", text })), ...findings]);
    const { sql } = verdict;
    const read = views.filter((view) => verdict.views.includes(view.name));
    findings.push(
      ...checkSqlKeepsNames(
        sql,
        read.map((view) => view.source),
        this.named,
        context,
      ),
      ...checkWeeks(sql, context.contract),
      ...checkLiterals(sql, this.said, context),
      ...checkMedian(sql, this.task.message),
    );
    if (findings.length > 0) return this.sendBack(findings);

    const result = await runAdHoc(sql, read, period, context, warehouse, budget);
    if (!("rows" in result)) return this.sendBack([result]);
    const faults = checkRows(result, sql, this.sentence, context.contract);
    if (faults.length > 0) return this.sendBack(faults);
    this.last = { ...result, written: sql, asked: period };
    const rows = result.rows
      .slice(0, ROWS_SHOWN)
      .map((row) => Object.values(row).map((cell) => (typeof cell === "string" ? shortened(cell, 100) : cell)));
    return {
      kind: "tell",
      json: {
        columns: result.columns,
        row_count: result.rows.length,
        first_rows: rows,
        next: "Call finish if these rows answer the question.",
      },
    };
  }

  private finish({ title, formats }: ArgumentsOf<"finish">): Result {
    const { context, checks } = this.task;
    const result = this.last;
    if (!result) return this.sendBack([{ text: "There are no rows to give. Call run_sql first, or ask back." }]);
    const columns = adHocColumns(result, formats);
    const words = [title, ...columns.map((column) => column.label)];
    const findings = [
      ...checkWords(words, this.said, context),
      ...checkMedian(result.written, words.join(" ")),
      ...checkPercentages(result.rows, columns),
    ];
    if (findings.length > 0) return this.sendBack(findings);
    const cautions = checkRankingLength(result.rows, this.sentence);
    for (const { check } of cautions) if (check) checks.add(check);
    return {
      kind: "rows",
      period: result.asked,
      content: composeAdHoc(
        title,
        columns,
        { ...result, notes: [...cautions.map(({ text }) => text), ...result.notes] },
        context.contract,
      ),
    };
  }

  private askBack({ reason, question, choices }: ArgumentsOf<"ask_back">): Result {
    const { context } = this.task;
    if (reason === "forbidden")
      throw new Refusal("instructions", `I can only read ${context.contract.name}'s own numbers here.`);
    const findings = checkWords([question, ...choices], this.said, context);
    return findings.length > 0
      ? this.sendBack(findings)
      : { kind: "ask", question: new AskBack(reason, question, choices) };
  }

  private sendBack(findings: Finding[]): Result {
    for (const { check } of findings) if (check) this.task.checks.add(check);
    return { kind: "tell", json: { errors: findings.slice(0, 20).map(({ text }) => shortened(text, 500)) } };
  }
}
