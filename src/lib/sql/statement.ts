import { isReserved, splice, tokeniseSql } from "./tokens.ts";

export type Parameter = { type: "DATE" | "STRING"; value: string } | { type: "FLOAT64"; value: number };

/** GoogleSQL and the values bound to its @names. */
export interface Statement {
  sql: string;
  parameters: Record<string, Parameter>;
}

/** Collects parameters as SQL is written, so that text from people and data never becomes SQL. */
export class Parameters {
  readonly bound: Record<string, Parameter> = {};
  private readonly names = new Map<string, string>();

  date(value: string): string {
    return this.bind("date", { type: "DATE", value });
  }

  text(value: string): string {
    return this.bind("text", { type: "STRING", value });
  }

  number(value: number): string {
    return this.bind("number", { type: "FLOAT64", value });
  }

  private bind(stem: string, parameter: Parameter): string {
    const key = `${stem} ${parameter.value}`;
    const name = this.names.get(key) ?? `${stem}_${this.names.size + 1}`;
    this.names.set(key, name);
    this.bound[name] = parameter;
    return `@${name}`;
  }
}

export function identifier(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) && !isReserved(name) ? name : `\`${name}\``;
}

export function stringLiteral(text: string): string {
  // Backticks are escaped so that the SQL can sit inside a chat platform's code fence.
  const escaped = text
    .replace(/[\\']/g, "\\$&")
    .replace(/[\p{Cc}`\u2028\u2029]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `'${escaped}'`;
}

/** The statement with its values written in, ready to paste into the BigQuery console. */
export function withValues({ sql, parameters }: Statement): string {
  const edits = tokeniseSql(sql).flatMap((token) => {
    const parameter = token.kind === "parameter" ? parameters[token.value] : undefined;
    return parameter ? [{ ...token, text: literalOf(parameter) }] : [];
  });
  return splice(sql, edits);
}

function literalOf(parameter: Parameter): string {
  if (parameter.type === "FLOAT64") return String(parameter.value);
  return `${parameter.type === "DATE" ? "DATE " : ""}${stringLiteral(parameter.value)}`;
}
