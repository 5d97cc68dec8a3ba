import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import Papa from "papaparse";
import { parse } from "yaml";
import type { Contract } from "../../engine/contract/contract.ts";
import { PACKAGE_ROOT } from "../../lib/package-root.ts";
import type { Folders } from "../../service/exam/folders.ts";
import { sampleTables } from "./generate.ts";
import { type Recipe, recipeSchema } from "./recipe.ts";

export const SAMPLE_CONTRACTS_DIR = join(PACKAGE_ROOT, "contracts");
const SAMPLE_DATA_DIR = join(SAMPLE_CONTRACTS_DIR, "sample", "data");

function readRecipe(): Recipe {
  return recipeSchema.parse(parse(readFileSync(join(SAMPLE_CONTRACTS_DIR, "sample", "recipe.yaml"), "utf8")));
}

/** The questions that the demo asks, a thread for each entry. */
export function sampleTour(): Recipe["tour"] {
  return readRecipe().tour;
}

export function writeSampleData(dir: string, now: Date): void {
  mkdirSync(dir, { recursive: true });
  for (const [table, rows] of sampleTables(readRecipe(), now)) {
    const [file, text] = [join(dir, `${table}.csv`), `${Papa.unparse(rows, { newline: "\n" })}\n`];
    if (existsSync(file) && readFileSync(file, "utf8") === text) continue;
    // Renamed into place, so that a running service never reads half a file.
    writeFileSync(`${file}.${process.pid}`, text);
    renameSync(`${file}.${process.pid}`, file);
  }
}

/** A fresh copy, which the demo's changes can be written into. */
export function copySampleAgency({ contractsDir, goldenDir }: Folders, now: Date): void {
  const filter = (path: string): boolean => path !== SAMPLE_DATA_DIR;
  cpSync(SAMPLE_CONTRACTS_DIR, contractsDir, { recursive: true, filter });
  cpSync(join(SAMPLE_CONTRACTS_DIR, "../golden"), goldenDir, { recursive: true });
  writeSampleData(join(contractsDir, "sample", "data"), now);
}

const isReadBy = (contracts: Iterable<Contract>, dir: string): boolean =>
  [...contracts].some(({ warehouse }) => warehouse.type === "files" && warehouse.dir === dir);

/** Where a copy of the sample agency keeps its data, if it is read. Without the recipe, such a folder is someone's own. */
export function sampleDataIn(contractsDir: string, contracts: Contract[]): string | undefined {
  const dir = resolve(contractsDir, "sample", "data");
  return existsSync(resolve(dir, "../recipe.yaml")) && isReadBy(contracts, dir) ? dir : undefined;
}

/** Brings the invented data up to date if any of these contracts reads it, and says whether one does. */
export function refreshSampleData(contracts: Iterable<Contract>, now: Date): boolean {
  const isUsed = isReadBy(contracts, SAMPLE_DATA_DIR);
  if (isUsed) writeSampleData(SAMPLE_DATA_DIR, now);
  return isUsed;
}
