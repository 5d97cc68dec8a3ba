import { defineConfig } from "vitest/config";

const shared = {
  testTimeout: 60_000,
  hookTimeout: 120_000,
  // Google's SDK otherwise probes the cloud metadata address for credentials.
  env: { METADATA_SERVER_DETECTION: "none" },
  expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 25 } },
};

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...shared,
          name: "quick",
          include: ["test/**/*.test.ts"],
          exclude: ["test/full/**", "**/node_modules/**"],
        },
      },
      { test: { ...shared, name: "full", include: ["test/full/**/*.test.ts"] } },
    ],
  },
});
