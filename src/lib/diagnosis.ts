import { detailOf } from "./outcomes.ts";

/** The result of trying one thing. */
export interface PartDiagnosis {
  part: string;
  status: "ok" | "warning" | "failed" | "not configured";
  text: string;
  fix?: string;
}

export type Diagnosis = Omit<PartDiagnosis, "part">;

/** Whatever `work` throws becomes a failure, with `fix` as the advice. */
export async function trying(
  part: string,
  fix: string,
  work: () => Promise<Diagnosis | Diagnosis[]>,
): Promise<PartDiagnosis[]> {
  const results = await work().catch((error: unknown): Diagnosis => ({ status: "failed", text: detailOf(error), fix }));
  return [results].flat().map((result) => ({ part, ...result }));
}
