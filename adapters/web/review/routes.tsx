import { Hono } from "hono";
import { z } from "zod";
import { storable } from "../../../src/lib/text/english.ts";
import type { Exams } from "../../../src/service/exam/db/exams.ts";
import type { Usage } from "../../../src/service/operate/db/usage.ts";
import type { ClientFault } from "../../../src/service/operate/faults.ts";
import { type ReviewItem, UNRESOLVED } from "../../../src/service/review/db/review-items.ts";
import type { Verdicts } from "../../../src/service/review/db/verdicts.ts";
import { Declined } from "../../../src/service/review/declined.ts";
import type { GoldenCaseDeps } from "../../../src/service/review/golden-case.ts";
import { addGoldenCase } from "../../../src/service/review/golden-case.ts";
import type { ProposeDeps } from "../../../src/service/review/propose.ts";
import { propose } from "../../../src/service/review/propose.ts";
import { giveVerdict } from "../../../src/service/review/verdict.ts";
import { page } from "../layout.tsx";
import { type Env, idsOf, type PageContext, viewerOf } from "../site.ts";
import { ClientPage } from "./client.tsx";
import { filtersSchema, Inbox, PAGE_SIZE } from "./inbox.tsx";
import { ItemPage } from "./item.tsx";
import { Library, MOST_SHOWN } from "./library.tsx";

const WEEKS = 12;
const id = z.coerce.number().int();

const actSchema = z.discriminatedUnion("act", [
  z.object({ act: z.literal("claim") }),
  z.object({
    act: z.literal("verdict"),
    verdict: z.enum(["right", "wrong", "data_problem", "out_of_scope"]),
    note: z.string().optional(),
    report: id.optional(),
  }),
  z.object({ act: z.literal("golden"), verdict: id }),
  z.object({ act: z.literal("propose"), phrase: z.string(), means: z.string().max(500) }),
  z.object({ act: z.enum(["approved", "declined"]), change: id }),
]);

interface ReviewPageDeps extends GoldenCaseDeps, ProposeDeps {
  verdicts: Verdicts;
}

/** Every route starts from the clients that the viewer leads, and from nothing else. */
export function reviewRoutes(deps: ReviewPageDeps, demo: boolean): Hono<Env> {
  const { items, verdicts, changes, queues } = deps;
  const app = new Hono<Env>();
  const itemOf = (c: PageContext): Promise<ReviewItem | undefined> =>
    items.find(Number(c.req.param("id")), idsOf(viewerOf(c).led));

  app.get("/review", async (c) => {
    const { led, email } = viewerOf(c);
    const filters = filtersSchema.parse(c.req.query());
    const listed = await items.list({
      clients: idsOf(led).filter((client) => client === (filters.client || client)),
      states: {
        waiting: UNRESOLVED,
        unclaimed: ["open" as const],
        mine: UNRESOLVED,
        resolved: ["resolved" as const],
        all: undefined,
      }[filters.show],
      claimedBy: filters.show === "mine" ? email : undefined,
      kind: filters.kind || undefined,
      limit: PAGE_SIZE + 1,
      offset: (filters.page - 1) * PAGE_SIZE,
    });
    return page(c, { title: "Inbox" }, <Inbox items={listed} filters={filters} clients={led} />);
  });

  app.get("/review/:id{\\d{1,9}}", async (c) => {
    const item = await itemOf(c);
    const contract = viewerOf(c).led.find(({ client }) => client === item?.client);
    if (!item || !contract) return c.notFound();
    const [reports, given, tried] = await Promise.all([
      items.reportsOf(item.id),
      verdicts.on(item.id),
      changes.on(item.id),
    ]);
    return page(
      c,
      { title: `Item ${item.id}` },
      <ItemPage {...{ item, contract, reports }} verdicts={given} changes={tried} demo={demo} />,
    );
  });

  app.post("/review/:id{\\d{1,9}}", async (c) => {
    const item = await itemOf(c);
    if (!item) return c.notFound();
    await carryOut(actSchema.parse(await c.req.parseBody()), item, viewerOf(c).email);
    return c.redirect(c.req.path, 303);
  });

  const carryOut = async (form: z.infer<typeof actSchema>, item: ReviewItem, by: string): Promise<unknown> => {
    switch (form.act) {
      case "claim":
        if (item.claimed_by === by || (await items.claim(item.id, by))) return;
        throw new Declined("Someone else has just claimed or resolved it.");
      case "verdict":
        return queues.soon(queues.triage("verdict", (await giveVerdict(item.id, { ...form, by }, verdicts)).id));
      case "golden": {
        const verdict = (await verdicts.on(item.id)).find((one) => one.id === form.verdict);
        if (!verdict) throw new Declined("This item has no such verdict.");
        return addGoldenCase(item, verdict, by, deps);
      }
      case "propose":
        return propose(item, form.phrase, form.means, deps);
      default: {
        const isItsOwn = (await changes.on(item.id)).some((change) => change.id === form.change);
        if (isItsOwn && (await changes.move(form.change, "proposed", { state: form.act, decided_by: by }))) return;
        throw new Declined("That change is not waiting for a decision.");
      }
    }
  };

  app.get("/library", async (c) => {
    const { led } = viewerOf(c);
    const search = storable(c.req.query("q") ?? "").slice(0, 200);
    const found = await verdicts.verified(idsOf(led), search.split(/\s+/).filter(Boolean), MOST_SHOWN + 1);
    return page(c, { title: "Library" }, <Library found={found} search={search} clients={led} />);
  });
  return app;
}

interface ClientPageDeps {
  usage: Usage;
  exams: Exams;
  currentFaults(): Promise<ClientFault[]>;
}

/** Each client's health, exams and definitions, for those who lead it. */
export function clientRoutes({ usage, exams, currentFaults }: ClientPageDeps, demo: boolean): Hono<Env> {
  const app = new Hono<Env>();
  app.get("/clients", (c) => {
    const [first] = viewerOf(c).led;
    return first ? c.redirect(`/clients/${first.client}`) : c.notFound();
  });

  app.get("/clients/:client", async (c) => {
    const { led } = viewerOf(c);
    const contract = led.find(({ client }) => client === c.req.param("client"));
    if (!contract) return c.notFound();
    const { client } = contract;
    const [weeks, runs, all] = await Promise.all([
      usage.weeksOf(client, WEEKS),
      exams.recent(client, 10),
      currentFaults(),
    ]);
    const faults = all.filter((fault) => fault.client === client);
    return page(
      c,
      { title: contract.name },
      <ClientPage {...{ contract, weeks, runs, faults }} clients={led} demo={demo} />,
    );
  });
  return app;
}
