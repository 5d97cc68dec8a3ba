import type { Contract, Source } from "../../engine/contract/contract.ts";
import type { Formula } from "../../engine/contract/formula.ts";
import { stringLiteral } from "../../lib/sql/statement.ts";
import { splice, tokeniseSql } from "../../lib/sql/tokens.ts";

export interface Mutation {
  what: string;
  contract: Contract;
}

/** Copies of a contract, each broken in one of the ways that real edits go wrong. */
export function mutationsOf(contract: Contract): Mutation[] {
  const withSource = (source: Source, what: string, change: Partial<Source>): Mutation => ({
    what,
    contract: {
      ...contract,
      sources: contract.sources.map((other) => (other === source ? { ...source, ...change } : other)),
    },
  });
  const ofSources = contract.sources.flatMap((source) => {
    const date = source.date && inAnotherZone(source.date);
    return [
      ...(source.where ? [withSource(source, `drop the row scope of ${source.name}`, { where: undefined })] : []),
      ...(date && date !== source.date ? [withSource(source, `shift the time zone of ${source.name}`, { date })] : []),
    ];
  });
  const ofMetrics = [...contract.metrics.values()].flatMap((metric): Mutation[] => {
    if (metric.expression.kind !== "operation") return [];
    const metrics = new Map(contract.metrics).set(metric.name, { ...metric, expression: swapped(metric.expression) });
    return [{ what: `swap the formula of ${metric.name}`, contract: { ...contract, metrics } }];
  });
  return [...ofSources, ...ofMetrics];
}

function inAnotherZone(sql: string): string {
  const zones = tokeniseSql(sql).filter(
    ({ kind, value }) => kind === "string" && /^([A-Z]\w+\/[\w/+-]+|UTC)$/.test(value),
  );
  return splice(
    sql,
    zones.map((zone) => ({
      ...zone,
      text: stringLiteral(/^(Asia|Australia|Pacific)/.test(zone.value) ? "America/Chicago" : "Asia/Tokyo"),
    })),
  );
}

/** Turns a ratio or a difference round. A sum or product has no other way round, so it changes operator. */
function swapped(formula: Formula & { kind: "operation" }): Formula {
  const { operator, left, right } = formula;
  return operator === "/" || operator === "-"
    ? { ...formula, left: right, right: left }
    : { ...formula, operator: operator === "+" ? "-" : "/" };
}
