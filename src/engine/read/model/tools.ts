import { z } from "zod";
import type { Contract } from "../../contract/contract.ts";
import { planSchema } from "../../plan/plan.ts";
import type { ToolSpec } from "./provider/model.ts";

/** No tool takes a client, a person, a run or a table. Those come from the channel, never from a model. */

const period = z
  .string()
  .nullable()
  .describe(
    'The asker\'s own date words, such as "last month", "Q3 2025" or "1 Oct to 15 Oct". "same" keeps the thread\'s. Null for the default.',
  );

export const TOOLS = {
  submit_plan: {
    description:
      "Answer with a Plan. Use this whenever a Plan can say the whole question. A valid Plan ends your turn.",
    schema: planSchema.extend({
      // A provider with no strict mode may leave these out.
      job: planSchema.shape.job.default(null),
      pasteReady: planSchema.shape.pasteReady.default(false),
      period,
      comparison: z
        .string()
        .nullable()
        .describe(
          '"previous period", "a week earlier", "a month earlier", "a year earlier", another period, or "same".',
        ),
    }),
  },
  look_up: {
    description:
      "Search the contract's metrics, dimensions and view columns, and the client's real names, by keywords.",
    schema: z.strictObject({ words: z.string().min(1).max(200) }),
  },
  run_sql: {
    description:
      "Run one GoogleSQL SELECT over the views, only for arithmetic that no Plan can say, such as a median, a streak or a count of days.",
    schema: z.strictObject({ sql: z.string(), period }),
  },
  finish: {
    description: "Give the rows of your last run_sql as the answer.",
    schema: z.strictObject({
      title: z.string().min(1).max(120).describe('What the rows are, with no dates or results: "Median daily spend".'),
      formats: z.array(
        z.strictObject({ column: z.string(), format: z.enum(["currency", "number", "percent", "multiple", "change"]) }),
      ),
    }),
  },
  ask_back: {
    description: "Ask the person one short question, or say what cannot be done. It must hold no figures.",
    schema: z.strictObject({
      reason: z.enum(["ambiguous", "not_understood", "not_in_contract", "no_such_name", "forbidden"]),
      question: z.string().min(1).max(400),
      choices: z.array(z.string().min(1).max(75)).max(5).describe("Replies that would settle it."),
    }),
  },
};

export type ToolName = keyof typeof TOOLS;
export type ArgumentsOf<T extends ToolName> = z.infer<(typeof TOOLS)[T]["schema"]>;

export function toolNamesFor(contract: Contract): ToolName[] {
  return (Object.keys(TOOLS) as ToolName[]).filter(
    (name) => contract.ad_hoc || (name !== "run_sql" && name !== "finish"),
  );
}

export function toolSpecsFor(contract: Contract): ToolSpec[] {
  return toolNamesFor(contract).map((name) => {
    // Not every provider's strict mode takes bounds. They are checked here anyway.
    const { $schema: _, ...parameters } = z.toJSONSchema(TOOLS[name].schema, {
      override: ({ jsonSchema }) => {
        for (const bound of ["minLength", "maxLength", "minimum", "maximum", "minItems", "maxItems", "default"])
          delete jsonSchema[bound];
      },
    });
    return { name, description: TOOLS[name].description, parameters };
  });
}
