import { createHash } from "node:crypto";

/** The same for equal data, whatever the order of its keys or the rounding in a sum. */
export function fingerprint(data: unknown): string {
  const steady = (_: string, value: unknown): unknown => {
    if (typeof value === "number") return Number(value.toPrecision(11));
    return value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  };
  return createHash("sha256").update(JSON.stringify(data, steady)).digest("hex").slice(0, 32);
}
