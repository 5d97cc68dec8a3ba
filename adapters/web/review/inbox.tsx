import type { FC } from "hono/jsx";
import { z } from "zod";
import type { Contract } from "../../../src/engine/contract/contract.ts";
import { ageOf, counted, shortened } from "../../../src/lib/text/english.ts";
import type { ListedItem, ReviewItem } from "../../../src/service/review/db/review-items.ts";
import { Badge } from "../layout.tsx";

export const PAGE_SIZE = 50;

const SHOW = {
  waiting: "Waiting",
  unclaimed: "Unclaimed",
  mine: "Claimed by me",
  resolved: "Resolved",
  all: "Everything",
};
const KINDS = { "": "Flags and gaps", flag: "Flagged answers", gap: "Gaps in the contract" };

export const filtersSchema = z.object({
  show: z.enum(["waiting", "unclaimed", "mine", "resolved", "all"]).catch("waiting"),
  kind: z.enum(["", "flag", "gap"]).catch(""),
  client: z.string().catch(""),
  page: z.coerce.number().int().min(1).max(10_000).catch(1),
});

type Filters = z.infer<typeof filtersSchema>;

const Pick: FC<{ name: string; label: string; options: Record<string, string>; value: string }> = ({
  name,
  label,
  options,
  value,
}) => (
  <select name={name} aria-label={label}>
    {Object.entries(options).map(([key, text]) => (
      <option value={key} selected={key === value}>
        {text}
      </option>
    ))}
  </select>
);

export const State: FC<{ item: ReviewItem }> = ({ item: { state, stage, claimed_by } }) => {
  if (state === "resolved") return <Badge tone="good">Resolved</Badge>;
  if (state !== "open") return <Badge>{state === "claimed" ? `Claimed by ${claimed_by}` : "Withdrawn"}</Badge>;
  return stage === "escalated" ? <Badge tone="bad">Escalated</Badge> : <Badge tone="warn">Unclaimed</Badge>;
};

const Line: FC<{ item: ListedItem; client: string }> = ({ item, client }) => (
  <li>
    <a href={`/review/${item.id}`} data-row>
      <span class="what">
        <strong>{shortened(item.question, 160)}</strong>
        <span>
          {item.cause.text} {item.reason && <q>{shortened(item.reason, 140)}</q>}
        </span>
        <span class="soft">
          Item {item.id} · {client} ·{" "}
          {item.flags > 0 ? counted(item.flags, "flag") : `a gap, asked ${counted(item.reports, "time")}`}
        </span>
      </span>
      <span class="standing">
        <State item={item} />
        <span class="soft">{ageOf(item.opened_at)}</span>
      </span>
    </a>
  </li>
);

export const Inbox: FC<{ items: ListedItem[]; filters: Filters; clients: Contract[] }> = ({
  items,
  filters,
  clients,
}) => {
  const names = Object.fromEntries(clients.map(({ client, name }) => [client, name]));
  const linkTo = (page: number): string => `?${new URLSearchParams({ ...filters, page: String(page) })}`;
  return (
    <>
      <h1>Inbox</h1>
      <form class="row">
        <Pick name="show" label="State" options={SHOW} value={filters.show} />
        <Pick name="kind" label="Kind" options={KINDS} value={filters.kind} />
        <Pick name="client" label="Client" options={{ "": "All my clients", ...names }} value={filters.client} />
        <button type="submit">Filter</button>
      </form>
      {items.length === 0 ? (
        <p class="card empty">
          {clients.length === 0
            ? "You are not an account lead for any client."
            : "Nothing here. Thumbs-downs, and questions that could not be read, arrive in this inbox."}
        </p>
      ) : (
        <ol class="card list">
          {items.slice(0, PAGE_SIZE).map((item) => (
            <Line item={item} client={names[item.client] ?? item.client} />
          ))}
        </ol>
      )}
      <p class="row soft">
        {filters.page > 1 && <a href={linkTo(filters.page - 1)}>Previous page</a>}
        {items.length > PAGE_SIZE && <a href={linkTo(filters.page + 1)}>Next page</a>}
        <span class="keys">
          <kbd>j</kbd> and <kbd>k</kbd> move, <kbd>Enter</kbd> opens.
        </span>
      </p>
    </>
  );
};
