import type { ContractFile } from "../engine/contract/schema.ts";
import { wordsOf } from "../lib/text/spelling.ts";

export type SourceFile = ContractFile["sources"][string];

/** A source on its way into a contract. */
export interface DraftSource {
  name: string;
  /** Where it came from, for the comment above it. */
  about: string;
  file: SourceFile;
  /** Guesses, by the dotted path of the key that they are about. */
  review: Record<string, string>;
  /** The measures that are money, with their currency where the data says. */
  money: Record<string, string | undefined>;
  /** What its columns call each measure, which people will also say. */
  aka: Record<string, string>;
  leftOut: string[];
  timezone?: string;
}

/** An ad platform's own figures, as opposed to a CRM's or a shop's. */
export const isAdPlatform = ({ file }: DraftSource): boolean =>
  "spend" in file.measures || "impressions" in file.measures;

/** A name that a contract accepts. */
export function slugOf(text: string): string {
  return wordsOf(text.replace(/([a-z])([A-Z])/g, "$1 $2"))
    .join("_")
    .replace(/[^a-z0-9_]/g, "")
    .replace(/^_+/, "")
    .replace(/^\d/, "n$&")
    .slice(0, 50)
    .replace(/(?<!_)_+$/, "");
}
