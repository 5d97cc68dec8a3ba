import type { FC } from "hono/jsx";
import type { Contract } from "../../../src/engine/contract/contract.ts";
import type { JudgedResult } from "../../../src/service/review/db/verdicts.ts";
import { Badge, When } from "../layout.tsx";

export const MOST_SHOWN = 50;

const Entry: FC<{ found: JudgedResult; contract: Contract }> = ({
  found: { item_id, evidence, given_by, given_at },
  contract,
}) => (
  <li>
    <a href={`/review/${item_id}`} data-row>
      <span class="what">
        <strong>{evidence.answer.text}</strong>
        <span>{evidence.question}</span>
        <span class="soft">
          {contract.name} · {given_by} · <When at={given_at} contract={contract} />
        </span>
      </span>
      <span class="standing">
        {evidence.answer.contract_version === contract.version ? (
          <Badge tone="good">Verified</Badge>
        ) : (
          <Badge>Earlier definitions</Badge>
        )}
      </span>
    </a>
  </li>
);

export const Library: FC<{ found: JudgedResult[]; search: string; clients: Contract[] }> = ({
  found,
  search,
  clients,
}) => (
  <>
    <h1>Verified answers</h1>
    <form class="row">
      <input
        type="search"
        name="q"
        value={search}
        aria-label="Search"
        placeholder="Search questions and answers"
        class="grow"
      />
      <button type="submit">Search</button>
    </form>
    {found.length === 0 ? (
      <p class="card empty">
        {search ? "No verified answer holds those words." : "An answer is kept here once a lead has found it right."}
      </p>
    ) : (
      <ol class="card list">
        {found
          .slice(0, MOST_SHOWN)
          .flatMap((one) =>
            clients
              .filter(({ client }) => client === one.client)
              .map((contract) => <Entry found={one} contract={contract} />),
          )}
      </ol>
    )}
    <p class="soft">
      {found.length > MOST_SHOWN && `These are the latest ${MOST_SHOWN}; search to find others. `}
      Figures are as they stood when verified. Ask again for today's.
    </p>
  </>
);
