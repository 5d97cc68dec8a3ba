import type { Engine } from "../../src/engine/ask/engine.ts";
import { Catalogues } from "../../src/engine/warehouse/catalogue/catalogues.ts";

/** For tests of rows, where money is not the subject: every reservation is granted. */
export function withoutCaps(engine: Engine): Engine {
  const ledger: Engine["ledger"] = {
    reserve: async (_, usd) => ({ id: "", usd, limitedBy: "question" }),
    settle: async () => undefined,
  };
  return { ...engine, ledger, catalogues: new Catalogues({ ...engine, ledger }) };
}
