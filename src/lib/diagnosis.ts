import { detailOf } from "./outcomes.ts";

/** The result of trying one thing. */
export interface Finding {
  part: string;
  status: "ok" | "warning" | "failed" | "not configured";
  text: string;
  fix?: string;
}

export type Result = Omit<Finding, "part">;

/** Whatever `work` throws becomes a failure, with `fix` as the advice. */
export async function trying(part: string, fix: string, work: () => Promise<Result | Result[]>): Promise<Finding[]> {
  const results = await work().catch((error: unknown): Result => ({ status: "failed", text: detailOf(error), fix }));
  return [results].flat().map((result) => ({ part, ...result }));
}
