import { z } from "zod";
import type { Deadline } from "../../../lib/deadline.ts";
import { isSymbol, isWord, tokeniseSql } from "../../../lib/sql/tokens.ts";
import type { Rest } from "./rest.ts";

/** A table that has no stamp, such as a view, seldom gains one, so it is not asked after for this long. */
const NO_STAMP_MS = 10 * 60_000;
const PLAIN_TABLE = /^([\w.:-]+)\.(\w+)\.([\w-]+)$/;
const VOLATILE = [
  ...["DATE", "DATETIME", "TIME", "TIMESTAMP"].map((unit) => `CURRENT_${unit}`),
  ...["RAND", "GENERATE_UUID", "SESSION_USER", "TABLESAMPLE", "SYSTEM_TIME"],
];

const tableReply = z.object({
  type: z.string().optional(),
  etag: z.string().optional(),
  lastModifiedTime: z.string().optional(),
  numRows: z.string().optional(),
  streamingBuffer: z.object({}).optional(),
  biglakeConfiguration: z.object({}).optional(),
});

/** Whether the same tables always give the same rows. A function with a path is someone's own, and may read anything. */
export function isRepeatable(sql: string): boolean {
  return !tokeniseSql(sql).some(
    (token, i, tokens) =>
      isWord(token, ...VOLATILE) ||
      (isSymbol(tokens[i + 1], "(") && (token.kind === "quoted" || isSymbol(tokens[i - 1], "."))),
  );
}

/** Tells from a table's details, which are free to read, whether its rows have changed. */
export class Stamps {
  private readonly noneUntil = new Map<string, number>();

  constructor(private readonly rest: Rest) {}

  /** Undefined unless every table is one whose details change with its rows. */
  async of(tables: string[], deadline: Deadline): Promise<string | undefined> {
    const mayHaveOne = (path: string): boolean =>
      PLAIN_TABLE.test(path) && (this.noneUntil.get(path) ?? 0) < Date.now();
    if (tables.length === 0 || !tables.every(mayHaveOne)) return undefined;
    const stamps = await Promise.all(tables.map((path) => this.ofTable(path, deadline)));
    return stamps.includes(undefined) ? undefined : stamps.join(" ");
  }

  private async ofTable(path: string, deadline: Deadline): Promise<string | undefined> {
    const [, project, dataset, name] = PLAIN_TABLE.exec(path) ?? [];
    const call = { method: "GET", project, uri: `/datasets/${dataset}/tables/${name}` } as const;
    const table = tableReply.parse(await this.rest.once(call, deadline));
    // A view or a Sheet keeps the time of its definition, and streamed rows arrive before the time changes.
    if (table.type === "TABLE" && table.lastModifiedTime && !table.streamingBuffer && !table.biglakeConfiguration)
      return [table.lastModifiedTime, table.numRows, table.etag].join();
    this.noneUntil.set(path, Date.now() + NO_STAMP_MS);
    return undefined;
  }
}
