import { defineConfig, type Plugin } from "vitest/config";

const shared = {
  testTimeout: 60_000,
  hookTimeout: 120_000,
  // Importing costs more than most tests do, so the files in a worker share their modules.
  isolate: false,
  setupFiles: ["test/support/setup.ts"],
  unstubEnvs: true,
  // Optimising the embedded Postgres's WebAssembly takes longer than a test file uses it for.
  execArgv: ["--no-wasm-tier-up", "--no-wasm-dynamic-tiering", "--max-semi-space-size=64"],
  // Google's SDK otherwise probes the cloud metadata address for credentials.
  env: { METADATA_SERVER_DETECTION: "none" },
  expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 25 } },
};

const withService = { ...shared, setupFiles: [...shared.setupFiles, "test/support/share-threads.ts"] };

const SERVICE_PACKAGES = /^(pg|bullmq|ioredis|botbuilder|botframework-connector|@slack\/.+|@electric-sql\/.+)$/;

const engineOnly: Plugin = {
  name: "engine-only",
  enforce: "pre",
  resolveId(name, importer) {
    if (SERVICE_PACKAGES.test(name))
      throw new Error(`${importer} imports ${name}. A test that needs it belongs in test/service.`);
  },
};

const PURE = ["test/{lib,engine}/**/*.test.ts"];
const FULL = ["test/full/**/*.test.ts"];

export default defineConfig({
  test: {
    maxWorkers: 2,
    globalSetup: ["test/support/run-folder.ts"],
    projects: [
      { plugins: [engineOnly], test: { ...shared, name: "engine", include: PURE } },
      {
        test: {
          ...withService,
          name: "service",
          include: ["test/**/*.test.ts"],
          exclude: [...PURE, ...FULL, "**/node_modules/**"],
        },
      },
      { test: { ...withService, name: "full", include: FULL } },
    ],
  },
});
