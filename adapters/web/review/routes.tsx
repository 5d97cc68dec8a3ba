import { Hono } from "hono";
import { z } from "zod";
import { storable } from "../../../src/lib/text/english.ts";
import { clientFaults } from "../../../src/service/operate/faults.ts";
import { type ReviewItem, UNRESOLVED } from "../../../src/service/review/db/review-items.ts";
import { addGoldenCase } from "../../../src/service/review/golden-case.ts";
import { propose } from "../../../src/service/review/propose.ts";
import { Declined, giveVerdict } from "../../../src/service/review/verdict.ts";
import { page } from "../layout.tsx";
import { type Env, idsOf, type PageContext, type Site, viewerOf } from "../site.ts";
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

/** Every route starts from the clients that the viewer leads, and from nothing else. */
export function reviewRoutes(site: Site): Hono<Env> {
  const { stores, queues } = site;
  const app = new Hono<Env>();
  const itemOf = (c: PageContext): Promise<ReviewItem | undefined> =>
    stores.items.find(Number(c.req.param("id")), idsOf(viewerOf(c).led));

  app.get("/review", async (c) => {
    const { led, email } = viewerOf(c);
    const filters = filtersSchema.parse(c.req.query());
    const items = await stores.items.list({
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
    return page(c, { title: "Inbox" }, <Inbox items={items} filters={filters} clients={led} />);
  });

  app.get("/review/:id{\\d{1,9}}", async (c) => {
    const item = await itemOf(c);
    const contract = viewerOf(c).led.find(({ client }) => client === item?.client);
    if (!item || !contract) return c.notFound();
    const [reports, verdicts, changes] = await Promise.all([
      stores.items.reportsOf(item.id),
      stores.verdicts.on(item.id),
      stores.changes.on(item.id),
    ]);
    return page(
      c,
      { title: `Item ${item.id}` },
      <ItemPage {...{ item, contract, reports, verdicts, changes }} demo={site.demo} />,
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
        if (item.claimed_by === by || (await stores.items.claim(item.id, by))) return;
        throw new Declined("Someone else has just claimed or resolved it.");
      case "verdict":
        return queues.soon(queues.triage("verdict", (await giveVerdict(item.id, { ...form, by }, stores)).id));
      case "golden": {
        const verdict = (await stores.verdicts.on(item.id)).find((one) => one.id === form.verdict);
        if (!verdict) throw new Declined("This item has no such verdict.");
        return addGoldenCase(item, verdict, by, site);
      }
      case "propose":
        return propose(item, form.phrase, form.means, site);
      default: {
        const isItsOwn = (await stores.changes.on(item.id)).some((change) => change.id === form.change);
        if (isItsOwn && (await stores.changes.move(form.change, "proposed", { state: form.act, decided_by: by })))
          return;
        throw new Declined("That change is not waiting for a decision.");
      }
    }
  };

  app.get("/library", async (c) => {
    const { led } = viewerOf(c);
    const search = storable(c.req.query("q") ?? "").slice(0, 200);
    const found = await stores.verdicts.verified(idsOf(led), search.split(/\s+/).filter(Boolean), MOST_SHOWN + 1);
    return page(c, { title: "Library" }, <Library found={found} search={search} clients={led} />);
  });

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
      stores.usage.weeksOf(client, WEEKS),
      stores.exams.recent(client, 10),
      clientFaults(site),
    ]);
    const faults = all.filter((fault) => fault.client === client);
    return page(
      c,
      { title: contract.name },
      <ClientPage {...{ contract, weeks, runs, faults }} clients={led} demo={site.demo} />,
    );
  });
  return app;
}
