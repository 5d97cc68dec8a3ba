import { join } from "node:path";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { openDatabase } from "../../../src/service/store/database.ts";
import { quietLog } from "../../support/agency.ts";
import { giveOwnDatabase } from "../../support/databases.ts";
import { scratch } from "../../support/scratch.ts";

// Too long for a socket's path, and with a space.
const dataDir = join(scratch(), "a long folder name ".repeat(7));
await giveOwnDatabase(dataDir);
const open = (opener: "service" | "command") => openDatabase(undefined, dataDir, opener, quietLog);

test("those who start together share one database, with transactions kept apart", async () => {
  const all = await Promise.all([open("service"), open("service"), open("service")]);
  await sql`CREATE TABLE tally (n int)`.execute(all[0].db);
  const writes = Array.from({ length: 60 }, (_, n) =>
    all[n % 3].db.transaction().execute(async (db) => {
      await sql`INSERT INTO tally VALUES (${n})`.execute(db);
      if (n % 2) await sql`SELECT 1 / 0`.execute(db);
    }),
  );
  await Promise.allSettled(writes);
  for (const { db } of all)
    expect((await sql`SELECT count(*)::int AS n FROM tally`.execute(db)).rows).toEqual([{ n: 30 }]);
  await Promise.all(all.map((database) => database.close()));
});

test("a service waits for a command that owns the database, instead of losing it when the command exits", async () => {
  const command = await open("command");
  const opening = open("service");
  await sql`INSERT INTO tally VALUES (100)`.execute(command.db);
  await command.close();
  const service = await opening;
  expect((await sql`SELECT count(*)::int AS n FROM tally`.execute(service.db)).rows).toEqual([{ n: 31 }]);
  await service.close();
});
