import { expect, onTestFinished, test, vi } from "vitest";
import { FilesWarehouse } from "../../src/engine/warehouse/files/files-warehouse.ts";
import { WarehouseFault } from "../../src/engine/warehouse/warehouse.ts";
import { Answers } from "../../src/service/chat/db/answers.ts";
import { runCli } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

test("a demo whose answer never comes says so plainly", async () => {
  let ahead = 0;
  const realNow = Date.now;
  const now = vi.spyOn(Date, "now").mockImplementation(() => realNow() + ahead);
  const turns = vi.spyOn(Answers.prototype, "turnsOf").mockImplementation(async () => {
    ahead += 3_600_000;
    return [];
  });
  onTestFinished(() => void [now, turns].map((spy) => spy.mockRestore()));
  const { code, stderr } = await runCli(["demo", "--once"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("This machine may be too busy")]);
});

test("init waits for a local file that takes longer to read than a check is given", async () => {
  const { dryRun } = FilesWarehouse.prototype;
  const slow = vi.spyOn(FilesWarehouse.prototype, "dryRun").mockImplementation(function (
    this: FilesWarehouse,
    ...given
  ) {
    const isLoaded = Reflect.get(this, "current") !== undefined;
    return isLoaded ? dryRun.apply(this, given) : Promise.reject(new WarehouseFault("timeout", "Out of time"));
  });
  onTestFinished(() => slow.mockRestore());
  const cwd = scratch({ "ads.csv": "day,campaign,spend,clicks\n2026-10-01,A,10.5,3\n2026-10-02,B,20.5,4\n" });
  const flags = "--from ads.csv --contracts contracts --currency GBP --timezone UTC --locale en-GB".split(" ");
  const { code, stderr } = await runCli(["init", "solo", ...flags], { cwd });
  expect([code, stderr]).toEqual([0, ""]);
});
