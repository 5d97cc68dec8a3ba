import { relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";

// A program. It imports the files that it is given, and prints each pattern that `RegExp` built while they loaded.
const built: { at: string; source: string; flags: string }[] = [];

function recording(build: (args: unknown[]) => RegExp) {
  return function record(...call: unknown[]) {
    const pattern = build(call.findLast(Array.isArray) ?? []);
    const trace = { stack: "" };
    Error.captureStackTrace(trace, record);
    const [, file = "", line] = /(?:\(|at )(?:file:\/\/)?(\/[^()\n]+):(\d+):\d+/.exec(trace.stack) ?? [];
    built.push({ at: `${relative(".", decodeURI(file))}:${line}`, source: pattern.source, flags: pattern.flags });
    return pattern;
  };
}

const Real = RegExp;
const record = recording((args) => Reflect.construct(Real, args));
globalThis.RegExp = new Proxy(Real, { construct: record, apply: record });

for (const file of process.argv.slice(2)) await import(pathToFileURL(resolve(file)).href);
console.log(JSON.stringify(built));
