import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isMapping, type Mapping, readYamlFile, type YamlFile } from "../../lib/yaml/file.ts";
import type { FilePosition, Path, Problem } from "../../lib/yaml/problem.ts";

/** A client's file merged over the files that it extends. */
export interface Layers {
  data: Mapping;
  /** Where the value at `path` was written. */
  locate(path: Path): FilePosition;
  /** Whether the client's own file mentions `path`, as opposed to inheriting it. */
  owns(path: Path): boolean;
}

/** Adds to `bases` each file that it looks for, even one that is missing or broken. */
export function readLayers(file: string, problems: Problem[], bases: string[]): Layers | undefined {
  const own = readYamlFile(file, problems);
  if (!own) return undefined;
  const files: YamlFile[] = [own];
  for (let layer = own; typeof layer.data.extends === "string"; ) {
    const baseFile = resolve(dirname(layer.file), layer.data.extends);
    bases.push(baseFile);
    const place = { file: layer.file, line: layer.find(["extends"]).line };
    if (files.some((seen) => seen.file === baseFile)) {
      problems.push({ ...place, message: "These files extend each other in a circle.", fix: 'Remove this "extends".' });
      return undefined;
    }
    if (!existsSync(baseFile)) {
      problems.push({
        ...place,
        message: `There is no file "${layer.data.extends}".`,
        fix: "Give a path relative to this file.",
      });
      return undefined;
    }
    const base = readYamlFile(baseFile, problems);
    if (!base) return undefined;
    files.push(base);
    layer = base;
  }
  return {
    data: files.reduceRight<Mapping>((base, layer) => merge(base, layer.data), {}),
    locate: (path) => {
      const found = files.map((layer) => ({ file: layer.file, ...layer.find(path) }));
      const { file, line } = found.reduce((best, next) => (next.depth > best.depth ? next : best));
      return { file, line };
    },
    owns: (path) => own.find(path).depth === path.length,
  };
}

function merge(base: Mapping, over: Mapping): Mapping {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(over)) {
    const under = merged.get(key);
    // One kind of warehouse has no use for another's keys.
    const changesKind =
      key === "warehouse" && isMapping(under) && isMapping(value) && (value.type ?? under.type) !== under.type;
    merged.set(key, isMapping(under) && isMapping(value) && !changesKind ? merge(under, value) : value);
  }
  return Object.fromEntries(merged);
}
