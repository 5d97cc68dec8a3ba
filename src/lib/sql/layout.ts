/** Lays SQL out for people to read. */

export function indent(text: string): string {
  // A line break inside a string literal is part of its value.
  return /'''|"""/.test(text) ? `  ${text}` : text.replace(/^/gm, "  ");
}

export interface Select {
  columns: string[];
  from: string;
  where?: string[];
  /** How many of the leading columns to group by. Positions, because GoogleSQL and DuckDB resolve aliases differently. */
  groupBy?: number;
  orderBy?: string[];
}

export function select({ columns, from, where = [], groupBy = 0, orderBy = [] }: Select): string {
  const inline = columns.join(", ");
  return [
    inline.length <= 80 ? `SELECT ${inline}` : `SELECT\n${indent(columns.join(",\n"))}`,
    `FROM ${from}`,
    ...(where.length > 0 ? [`WHERE ${where.join("\n  AND ")}`] : []),
    ...(groupBy > 0 ? [`GROUP BY ${Array.from({ length: groupBy }, (_, i) => i + 1).join(", ")}`] : []),
    ...(orderBy.length > 0 ? [`ORDER BY ${orderBy.join(", ")}`] : []),
  ].join("\n");
}

export function aliased(expression: string, name: string): string {
  return expression === name ? name : `${expression} AS ${name}`;
}

export function unionAll(selects: string[]): string {
  return selects.join("\nUNION ALL\n");
}

export type NamedQuery = [name: string, sql: string];

export function withSteps(steps: NamedQuery[], final: string): string {
  return `WITH ${steps.map(([name, sql]) => `${name} AS (\n${indent(sql)}\n)`).join(",\n")}\n${final}`;
}
