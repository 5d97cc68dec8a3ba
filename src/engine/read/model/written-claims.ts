import { z } from "zod";
import { comparisonSchema } from "../../calendar/comparison.ts";
import { GRAINS } from "../../calendar/days.ts";
import { periodSchema } from "../../calendar/period.ts";
import { analysisSchema, filterSchema, stepSchema } from "../../plan/request.ts";

/**
 * A claim as a model writes it: dates are words, nothing is optional, and it carries its quotations.
 * The steps come from the Request's own schema, so a new step is offered to the model as soon as it is registered.
 */

const { kind, premise, chart } = analysisSchema.shape;
const claim = <S extends z.ZodRawShape>(name: string, shape: S): z.ZodObject =>
  z.strictObject({ kind: z.literal(name), ...shape });

/** By kind. Each is the schema of one member of `Claim`. */
export const CLAIM_SCHEMAS = new Map(
  [
    claim("metric", { name: z.string() }),
    claim("group", { dimension: z.string() }),
    claim("grain", { unit: z.enum(GRAINS) }),
    claim("filter", filterSchema.shape),
    claim("period", { dates: periodSchema }),
    claim("without", { dates: periodSchema }),
    ...(stepSchema.options as readonly z.ZodObject[]),
    claim("analysis", { of: kind.exclude(["figures"]), premise }),
    claim("chart", { chart: chart.unwrap() }),
    claim("write_up", {}),
  ].map((schema) => [(schema.shape.kind as z.ZodLiteral<string>).value, schema]),
);

function writtenForm(schema: z.ZodType): z.ZodType {
  if (schema === periodSchema || schema === comparisonSchema) return z.string().max(200);
  // A provider with no strict mode may leave out what is null.
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable)
    return writtenForm(schema.unwrap() as z.ZodType)
      .nullable()
      .default(null);
  if (schema instanceof z.ZodArray) return z.array(writtenForm(schema.element as z.ZodType));
  return schema instanceof z.ZodObject ? z.strictObject(writtenShape(schema)) : schema;
}

function writtenShape({ shape }: z.ZodObject): Record<string, z.ZodType> {
  return Object.fromEntries(Object.entries(shape).map(([name, field]) => [name, writtenForm(field)]));
}

export const quotations = z.array(z.string().min(1).max(2000)).max(30);

export interface WrittenClaim {
  kind: string;
  words: string[];
  [field: string]: unknown;
}

export const writtenClaimSchema = z.discriminatedUnion(
  "kind",
  [...CLAIM_SCHEMAS.values()].map((schema) => z.strictObject({ ...writtenShape(schema), words: quotations })) as never,
) as unknown as z.ZodType<WrittenClaim>;

/** A claim's fields with each period and comparison converted, in either direction. Absent fields stay absent. */
export function convertDates(
  fields: { kind: string },
  convert: (value: unknown, as: "period" | "comparison") => unknown,
): Record<string, unknown> {
  const { shape } = CLAIM_SCHEMAS.get(fields.kind) as z.ZodObject;
  return Object.fromEntries(
    Object.entries(fields).flatMap(([name, value]): [string, unknown][] => {
      const field: unknown = shape[name];
      if (!field || (value === null && field instanceof z.ZodOptional)) return [];
      if (field === periodSchema) return [[name, convert(value, "period")]];
      return [[name, field === comparisonSchema ? convert(value, "comparison") : value]];
    }),
  );
}
