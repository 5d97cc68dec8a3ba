import { budgetFor } from "../src/engine/ask/budget-for.ts";
import type { Engine } from "../src/engine/ask/engine.ts";
import type { Reply } from "../src/engine/read/model/provider/model.ts";
import { toolSpecsFor } from "../src/engine/read/model/tools.ts";
import type { Budget } from "../src/engine/warehouse/budget/budget.ts";
import type { Diagnosis } from "../src/lib/diagnosis.ts";
import { examLedger } from "../src/service/exam/exam.ts";
import { modelApiOf, openModel } from "./engine.ts";
import type { Settings } from "./settings.ts";

/** A server with a small context drops the start of a prompt without saying so, and the word goes with it. */
const WORD = "marigold";
const LONG_PROMPT = `The word is "${WORD}".\n${"Pass over this line.\n".repeat(1000)}Call look_up with the word.`;

/** Makes real calls, paid from the first client's exam budget. */
export async function checkModel(settings: Settings, engine: Engine): Promise<Diagnosis> {
  const [model, contract] = [await openModel(settings), [...engine.contracts.values()][0]];
  if (!model)
    return {
      status: "not configured",
      text: "There is no key, so questions are read by rules only.",
      fix: "See docs/models.md.",
    };
  if (!contract) return { status: "warning", text: "It was not tried, since there is no client's budget to pay from." };
  const budget = (): Budget => budgetFor(contract, "doctor", { ...engine, ledger: examLedger(engine.ledger) });
  const replyTo = (content: string): Promise<Reply> =>
    model.reply([{ role: "user", content }], toolSpecsFor(contract), budget());

  const { calls, truncated } = await replyTo('Call look_up with the words "spend".');
  await model.embed?.(["spend"], budget());
  if (truncated)
    return {
      status: "failed",
      text: `${model.name} ran out of tokens before it finished a tool call.`,
      fix: "Raise PLUMBLINE_MAX_OUTPUT_TOKENS, or lower PLUMBLINE_REASONING_EFFORT.",
    };
  if (calls.length === 0)
    return {
      status: "failed",
      text: `${model.name} answers, but did not call a tool.`,
      fix: "Use a model that supports tool calls.",
    };
  const keepsLongPrompts =
    modelApiOf(settings) === "responses" ||
    (await replyTo(LONG_PROMPT)).calls.some((call) => call.arguments.toLowerCase().includes(WORD));
  return keepsLongPrompts
    ? { status: "ok", text: `${model.name} answers, and calls tools.` }
    : {
        status: "warning",
        text: `${model.name} calls tools, but lost the start of a prompt of about 5,000 tokens.`,
        fix: "Raise the server's context length. In Ollama, set OLLAMA_CONTEXT_LENGTH=16384.",
      };
}
