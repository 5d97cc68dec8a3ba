import { SetupError } from "../lib/outcomes.ts";
import { identifier, stringLiteral } from "../lib/sql/statement.ts";
import { listOf } from "../lib/text/english.ts";
import type { Ask, Dataset, DatasetColumn } from "./dataset.ts";

const MOST_ACCOUNTS = 1000;

/** Decides which rows of a table are this client's. */
export class Scopes {
  private readonly matched = new Set<string>();

  constructor(
    private readonly dataset: Dataset,
    /** Ids or names, or the one word "all". */
    private readonly given: string[],
    private readonly ask: Ask,
  ) {}

  /**
   * The conditions that keep this client's rows, or undefined if it has none there. `columns` each name the account.
   * One account is pinned too, in case another is loaded into the same table later.
   */
  async of(what: string, from: string, columns: DatasetColumn[]): Promise<string[] | undefined> {
    if (columns.length === 0 || this.given.includes("all")) return [];
    const list = columns.map(({ name }, i) => `CAST(${identifier(name)} AS STRING) AS c${i}`).join(", ");
    const rows = await this.dataset.query(`SELECT DISTINCT ${list} FROM ${from} ORDER BY 1 LIMIT ${MOST_ACCOUNTS}`);
    const accounts = rows
      .map((row) => Object.values(row).map((cell) => (cell === null ? "" : String(cell))))
      .filter(([id]) => id);
    const ids = new Set(accounts.map(([id = ""]) => id));
    if (ids.size === 0) return [];

    let wanted = this.given.length > 0 || ids.size > 1 ? this.given : [...ids];
    if (wanted.length === 0) {
      const holds = `${what} holds several accounts: ${listOf(
        accounts.map((names) => names.filter(Boolean).join(" ")),
        "and",
        20,
      )}.`;
      wanted =
        (await this.ask(`${holds}\nWhich are this client's? Separate them with commas, or say all.`))
          ?.split(",")
          .map((one) => one.trim()) ?? [];
      if (wanted.length === 0)
        throw new SetupError(`${holds} Say which are this client's with --account, or --account all.`);
      if (wanted.includes("all")) return [];
    }
    const plain = (text: string): string => text.toLowerCase().replace(/(?<=\d)-(?=\d)/g, "");
    const own = accounts.filter((names) => names.some((name) => wanted.map(plain).includes(plain(name))));
    for (const one of wanted) if (own.flat().map(plain).includes(plain(one))) this.matched.add(one);
    const [{ name, type }] = columns as [DatasetColumn];
    const values = [...new Set(own.map(([id = ""]) => (type === "text" ? stringLiteral(id) : id)))];
    if (values.length === 0) return undefined;
    return [
      values.length === 1 ? `${identifier(name)} = ${values[0]}` : `${identifier(name)} IN (${values.join(", ")})`,
    ];
  }

  /** A mistyped account would silently leave its spend out. */
  checkAllFound(): void {
    const missing = this.given.filter((one) => one !== "all" && !this.matched.has(one));
    if (missing.length > 0) throw new SetupError(`No table has the account ${listOf(missing, "or")}.`);
  }
}
