import { afterAll, vi } from "vitest";
import { lendDatabase, takeBackDatabases } from "./databases.ts";

// The database's thread and the chart thread each take seconds to start, so the real ones are kept between test files.

afterAll(takeBackDatabases);

vi.mock(import("../../src/service/store/embedded/open.ts"), async (original) => {
  const real = await original();
  const openEmbedded: typeof real.openEmbedded = async (dataDir, ...rest) => {
    await lendDatabase(dataDir);
    return real.openEmbedded(dataDir, ...rest);
  };
  return { ...real, openEmbedded };
});

vi.mock(import("../../src/engine/answer/chart/charts.ts"), async (original) => {
  const real = await original();
  const shared = new real.Charts();
  class Charts extends real.Charts {
    override draw = shared.draw.bind(shared);
  }
  return { ...real, Charts };
});
