import { openModel } from "../../cli/engine.ts";
import { readSettings } from "../../cli/settings.ts";
import type { Engine } from "../../src/engine/ask/engine.ts";
import type { OpenAi } from "../stand-ins/openai.ts";
import { withoutCaps } from "./free-ledger.ts";

/** An engine with the real SDK pointed at a scripted model, and no database: nothing is capped or cached. */
export async function withModel(engine: Engine, openAi: OpenAi, env: Record<string, string> = {}): Promise<Engine> {
  const model = await openModel(readSettings({ ...openAi.settings, ...env }));
  return { ...withoutCaps(engine), model, plans: { get: async () => undefined, put: async () => undefined } };
}
