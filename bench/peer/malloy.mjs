import { dirname } from "node:path";
import { DuckDBConnection } from "@malloydata/db-duckdb";
import { SingleConnectionRuntime } from "@malloydata/malloy";

/** Malloy on DuckDB, with the table loaded and the model compiled once, as Plumbline's are. */
export async function openMalloy(file, model) {
  // With no policy, it tries to download extensions.
  const connection = new DuckDBConnection({
    name: "duckdb",
    databasePath: ":memory:",
    securityPolicy: "sandboxed",
    workingDirectory: dirname(file),
  });
  await connection.runSQL(`CREATE TABLE ads AS SELECT * FROM read_csv('${file}')`);
  const loaded = new SingleConnectionRuntime({ connection }).loadModel(model);
  return {
    rowsOf: async (query) => (await loaded.loadQuery(query).run({ rowLimit: 1000 })).data.toObject(),
    close: () => connection.close(),
  };
}
