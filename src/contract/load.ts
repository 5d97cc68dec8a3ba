import { readdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { SetupError } from "../outcomes.ts";
import { formatProblems, type Path, type Place, type Problem, type Report } from "../yaml/problem.ts";
import { validate } from "../yaml/validate.ts";
import { buildContract } from "./build.ts";
import type { Contract } from "./contract.ts";
import { readLayers } from "./layers.ts";
import { contractSchema } from "./schema.ts";

export interface LoadedContract {
  contract: Contract;
  locate(path: Path): Place;
}

/** Every client's contract, by client id. */
export type Contracts = ReadonlyMap<string, Contract>;

/** Reads a folder and reports every problem in it. A contract with problems is returned too, for further checks only. */
export function inspectContracts(dir: string): { loaded: LoadedContract[]; problems: Problem[] } {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new SetupError(`There is no contracts folder at ${dir}. Pass --contracts or set PLUMBLINE_CONTRACTS_DIR.`);
  }
  const files = readdirSync(dir)
    .filter((name) => /^[^_.].*\.ya?ml$/i.test(name))
    .sort();
  if (files.length === 0) throw new SetupError(`${dir} holds no contracts. Add one .yaml file for each client.`);
  const problems: Problem[] = [];
  const loaded = files.flatMap((name) => loadOne(resolve(dir, name), problems) ?? []);
  return { loaded, problems: [...problems, ...findClashes(loaded)] };
}

export function loadContracts(dir: string): Contracts {
  const { loaded, problems } = inspectContracts(dir);
  if (problems.length > 0) throw new SetupError(formatProblems(problems));
  return new Map(loaded.map(({ contract }) => [contract.client, contract]));
}

function loadOne(file: string, problems: Problem[]): LoadedContract | undefined {
  const layers = readLayers(file, problems);
  if (!layers) return undefined;
  const report: Report = (path, message, fix) => problems.push({ ...layers.locate(path), message, fix });
  const parsed = validate(contractSchema, layers.data, report);
  return parsed && { contract: buildContract(parsed, layers, report), locate: layers.locate };
}

/** The channel decides whose data is shown, so it can belong to one client only. */
function findClashes(loaded: LoadedContract[]): Problem[] {
  const owners = new Map<string, Contract>();
  return loaded.flatMap(({ contract, locate }) => {
    const claims: [string, Path][] = [
      [`Client id "${contract.client}"`, ["client"]],
      ...(["slack_channels", "teams_channels"] as const).flatMap((key) =>
        contract.access[key].map((id, i): [string, Path] => [`Channel ${id}`, ["access", key, i]]),
      ),
    ];
    return claims.flatMap(([what, path]) => {
      const owner = owners.get(what) ?? contract;
      owners.set(what, owner);
      if (owner === contract) return [];
      return [
        {
          ...locate(path),
          message: `${what} belongs to both ${owner.name} and ${contract.name}.`,
          fix: "Keep it in one contract.",
        },
      ];
    });
  });
}
