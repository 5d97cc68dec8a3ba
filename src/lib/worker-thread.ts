import { Worker } from "node:worker_threads";

/** Starts the module `name` that lies beside `beside` in a worker thread, from the sources or from the build. */
export function startThread(name: string, beside: string, workerData: unknown): Worker {
  if (!beside.endsWith(".ts")) return new Worker(new URL(`./${name}.js`, beside), { workerData });
  // A thread does not inherit the TypeScript loader.
  const [loader, source] = [import.meta.resolve("tsx/esm/api"), new URL(`./${name}.ts`, beside).href].map((url) =>
    JSON.stringify(url),
  );
  return new Worker(`import(${loader}).then((tsx) => { tsx.register(); return import(${source}); })`, {
    eval: true,
    execArgv: [],
    workerData,
  });
}
