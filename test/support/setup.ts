import { afterAll, vi } from "vitest";
import { removeScratch } from "./scratch.ts";

// Modules are loaded once for all test files, and only this one runs again for each.
afterAll(removeScratch);

vi.mock(import("../../src/service/store/embedded/open.ts"), async (original) => {
  const [real, { copyEmptyDatabase }] = await Promise.all([original(), import("./empty-database.ts")]);
  const openEmbedded: typeof real.openEmbedded = async (dataDir, ...rest) => {
    await copyEmptyDatabase(dataDir);
    return real.openEmbedded(dataDir, ...rest);
  };
  return { ...real, openEmbedded };
});
