import { z } from "zod";

const side = z.enum(["above", "below"]);
const concern = <C extends string, D extends z.ZodRawShape>(
  code: C,
  data: D,
): z.ZodObject<{ code: z.ZodLiteral<C>; data: z.ZodObject<D> }> =>
  z.object({ code: z.literal(code), data: z.object(data) });

/** Something that an analysis found wrong. Metrics and sources go by their labels. */
export const concernSchema = z.discriminatedUnion("code", [
  concern("off_plan", { metric: z.string(), side }),
  concern("off_target", { metric: z.string(), side }),
  concern("off_pace", { budget: z.string(), side: z.enum(["over", "under"]), dates: z.string() }),
  concern("off_forecast", { metric: z.string(), side, dates: z.string() }),
  concern("stopped", { name: z.string(), metric: z.string() }),
  concern("unusual", { metric: z.string(), side: z.enum(["high", "low"]) }),
  concern("feed", { source: z.string(), state: z.enum(["behind", "late", "stopped", "quiet"]) }),
  /** Version 0.1 stored only the words. */
  concern("worded", { text: z.string() }),
]);

export type Concern = z.infer<typeof concernSchema>;

const FEED_STATES = { behind: "is behind", late: "is late", stopped: "has stopped", quiet: "has gone quiet" };

/** Alerts store these words to know that a concern is not new, so rewording one makes its alerts fire again. */
export function concernText({ code, data }: Concern): string {
  switch (code) {
    case "off_plan":
      return `${data.metric} is ${data.side} plan`;
    case "off_target":
      return `${data.metric} is ${data.side} target`;
    case "off_pace":
      return `${data.budget} is pacing ${data.side} for ${data.dates}`;
    case "off_forecast":
      return `${data.metric} is forecast to end ${data.side} target for ${data.dates}`;
    case "stopped":
      return `${data.metric} has stopped for ${data.name}`;
    case "unusual":
      return `${data.metric} is unusually ${data.side}`;
    case "feed":
      return `${data.source} ${FEED_STATES[data.state]}`;
    case "worded":
      return data.text;
  }
}

/** Without its dates, for a table cell. */
export function briefConcernText(concern: Concern): string {
  return concern.code === "off_pace" ? `${concern.data.budget} is pacing ${concern.data.side}` : concernText(concern);
}
