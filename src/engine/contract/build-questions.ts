import { keyOf } from "../../lib/text/spelling.ts";
import type { Path, ReportProblem } from "../../lib/yaml/problem.ts";
import { labelFor } from "./build-metrics.ts";
import type { Contract, SavedQuestion } from "./contract.ts";
import type { Layers } from "./layers.ts";
import type { ContractFile } from "./schema.ts";

/** The saved questions. An inherited one gives up any name that this client uses for a metric or dimension. */
export function buildQuestions(
  file: ContractFile,
  { metrics, dimensions }: Contract,
  owns: Layers["owns"],
  report: ReportProblem,
): SavedQuestion[] {
  const terms = new Set(
    [...metrics.values(), ...dimensions.values()].flatMap(({ name, label, aka }) => [name, label, ...aka].map(keyOf)),
  );
  const owners = new Map<string, string>();
  return Object.entries(file.questions ?? {}).flatMap(([name, { label = labelFor(name), aka, ask }]) => {
    const isFree = (words: string, path: Path): boolean => {
      const owner = owners.get(keyOf(words)) ?? name;
      owners.set(keyOf(words), owner);
      const isTerm = terms.has(keyOf(words));
      if (owner !== name) report(path, `"${words}" names both ${owner} and ${name}.`, "Keep it on one of them.");
      else if (isTerm && owns(path)) report(path, `"${words}" is a metric or dimension.`, "Use another name.");
      return owner === name && !isTerm;
    };
    const [first, ...others] = [
      ...(isFree(label, ["questions", name]) ? [label] : []),
      ...aka.filter((alias, i) => isFree(alias, ["questions", name, "aka", i])),
    ];
    const isOwn = owns(["questions", name, "ask"]);
    return first ? [{ name, label: first, aka: others, ask: [ask].flat(), isOwn }] : [];
  });
}
