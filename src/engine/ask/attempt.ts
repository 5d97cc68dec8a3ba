import { AskBack, Refusal } from "../../lib/outcomes.ts";
import { type Answer, type Content, contentOf } from "../answer/answer.ts";
import { runAnalysis } from "../answer/run-analysis.ts";
import type { Calendar } from "../calendar/days.ts";
import type { Contract } from "../contract/contract.ts";
import type { ClientContext } from "../plan/client-context.ts";
import { fromReleasedPlan } from "../plan/released.ts";
import { figures, type Request, requestOf } from "../plan/request.ts";
import type { Check } from "../plan/verify/checks.ts";
import { runAgent } from "../read/model/agent.ts";
import { cacheKey, holdsOnlyToday } from "../read/model/plan-cache.ts";
import type { Model } from "../read/model/provider/model.ts";
import { type Task, ToolRunner } from "../read/model/tool-runner.ts";
import { pickedIn } from "../read/rules/picked.ts";
import { toPlanThread } from "../read/rules/plan-thread.ts";
import { NEW_THREAD, type Thread, waitingOn } from "../read/thread.ts";
import type { Budget } from "../warehouse/budget/budget.ts";
import type { Engine } from "./engine.ts";
import { offeredRequest } from "./offers.ts";
import { fromRequest, type Understanding, understand } from "./understand.ts";

const RULES_ONLY = "No language model is in use here, so I read questions by fixed rules only.";
const MESSAGES_REMEMBERED = 3;

export interface AttemptInput {
  id: string;
  contract: Contract;
  text: string;
  thread: Thread;
  /** In place of the text, for a question that has been read before. */
  request?: Request | null;
}

/** One try at one question. Its fields say how far it got, which matters most when it throws. */
export class Attempt {
  route: Answer["route"] = "rules";
  /** If a fault comes before the message is read, its follow-ups must not land on an older question. */
  thread = NEW_THREAD;
  readonly checks = new Set<Check>();
  private readonly caveats = new Set<string>();

  constructor(
    private readonly asked: AttemptInput,
    private readonly calendar: Calendar,
    private readonly engine: Engine,
    private readonly budget: Budget,
  ) {}

  async run(): Promise<Content> {
    const { model, contracts, bypassRules } = this.engine;
    const request = this.asked.request ?? offeredRequest(this.asked.text, this.asked.thread);
    const { understood, context } = await this.freshly((fresh) =>
      request
        ? fromRequest(request, [], false, fresh)
        : understand(this.asked.text, this.asked.thread, fresh, contracts),
    );
    const needsModel = (understood.kind === "ask" && understood.unread) || (bypassRules && understood.kind !== "reply");
    const doubt =
      understood.kind === "ask" ? understood.question : new AskBack("not_understood", "I could not work that out.");
    const content =
      needsModel && model ? await this.withModel(model, doubt, context) : await this.carryOut(understood, context);
    return {
      ...content,
      notes: [...(content.notes ?? []), ...this.caveats, ...(needsModel && !model ? [RULES_ONLY] : [])],
    };
  }

  private async carryOut(understood: Understanding, context: ClientContext): Promise<Content> {
    this.thread = understood.thread;
    if (understood.kind === "reply") return understood.content;
    if (understood.kind === "ask") return contentOf(understood.question);
    const warehouse = await this.engine.warehouses.for(context.contract);
    const content = await runAnalysis(understood.analysis, context, warehouse, this.budget);
    if (understood.kind === "query")
      this.thread = { ...this.thread, ...pickedIn(understood.query, content.rows ?? []) };
    return { ...content, notes: [...understood.notes, ...(content.notes ?? [])] };
  }

  /** `doubt` is the rules' own question back, which stands if the model does no better. */
  private async withModel(model: Model, doubt: AskBack, context: ClientContext): Promise<Content> {
    const { text: message, contract, thread } = this.asked;
    const { plans, warehouses } = this.engine;
    const task: Task = {
      message,
      thread: toPlanThread(thread),
      context,
      warehouse: await warehouses.for(contract),
      budget: this.budget,
      checks: this.checks,
    };
    const toolRunner = new ToolRunner(task);
    const key = cacheKey(task, toolRunner.named);
    this.route = "model";
    this.thread = {
      ...NEW_THREAD,
      request: thread.request,
      withModel: [...(thread.withModel ?? []), message].slice(-MESSAGES_REMEMBERED),
    };

    const cached = await this.budget.within(plans.get(key, this.calendar.today));
    const recalled = cached && toolRunner.submitPlan(cached);
    const conclusion = recalled?.kind === "plan" ? recalled : await runAgent(task, toolRunner, model);
    if (conclusion?.kind === "rows") {
      this.route = "sql";
      this.thread = { ...this.thread, request: requestOf(figures({ period: conclusion.period })) };
      return conclusion.content;
    }
    if (conclusion?.kind !== "plan") {
      const question = conclusion?.question ?? doubt;
      this.thread = waitingOn(question, this.thread);
      return contentOf(question);
    }
    const planned = await this.freshly((fresh) =>
      fromRequest(requestOf(fromReleasedPlan(conclusion.plan)), [], false, fresh),
    );
    const content = await this.carryOut(planned.understood, planned.context);
    if (conclusion !== recalled && content.status === "answered") {
      await plans.put(
        key,
        contract.client,
        conclusion.submitted,
        holdsOnlyToday(conclusion.submitted, message) ? this.calendar.today : null,
      );
    }
    return content;
  }

  /** Reads, and reads again with a fresh catalogue if the first reading rested on what the catalogue lacks. */
  private async freshly(
    read: (context: ClientContext) => Understanding,
  ): Promise<{ understood: Understanding; context: ClientContext }> {
    const {
      asked: { contract },
      calendar,
      budget,
    } = this;
    const { catalogues, log } = this.engine;
    const held = await budget.within(catalogues.current(contract, calendar.today));
    const context = { contract, calendar, catalogue: held.catalogue };
    const first = { understood: read(context), context };
    if (!first.understood.leansOnCatalogue) return first;
    try {
      const fresh = {
        ...context,
        catalogue: (await budget.within(catalogues.recheck(contract, calendar.today))).catalogue,
      };
      return fresh.catalogue === held.catalogue ? first : { understood: read(fresh), context: fresh };
    } catch (error) {
      if (!(error instanceof Refusal) || error.reason !== "over_budget") throw error;
      log.warn({ client: contract.client }, error.message);
      const when = new Date(held.checkedAt).toLocaleString(contract.locale, {
        timeZone: contract.timezone,
        dateStyle: "medium",
        timeStyle: "short",
      });
      this.caveats.add(`Names and last days were checked at ${when}; today's budget for checking again is spent.`);
      return first;
    }
  }
}
