import type { FC } from "hono/jsx";
import type { Contract } from "../../../src/engine/contract/contract.ts";
import { dimensionLabels, metricLabels } from "../../../src/engine/contract/labels.ts";
import { pathOf } from "../../../src/service/review/alias.ts";
import type { Change } from "../../../src/service/review/db/changes.ts";
import type { ReviewItem } from "../../../src/service/review/db/review-items.ts";
import { MAX_PHRASE_LENGTH } from "../../../src/service/review/propose.ts";
import { Bullets, Folded } from "../answer-card.tsx";
import { Badge } from "../layout.tsx";

const STATES = {
  testing: [undefined, "Being tested"],
  rejected: ["bad", "Rejected by its tests"],
  proposed: ["warn", "Passed its tests"],
  declined: [undefined, "Declined"],
  approved: ["good", "Approved"],
  applied: ["good", "Written to the file"],
} as const;

const Diff: FC<{ text: string }> = ({ text }) => (
  <pre>
    {text.split("\n").map((line) => (
      <span
        class={/^\+(?!\+\+)/.test(line) ? "added" : /^-(?!--)/.test(line) ? "removed" : undefined}
      >{`${line}\n`}</span>
    ))}
  </pre>
);

const Attempt: FC<{ change: Change; demo: boolean }> = ({
  change: { id, edit, state, findings, diff, decided_by },
  demo,
}) => (
  <form method="post" class="card stack">
    <p class="row">
      <strong>
        {"alias" in edit
          ? `"${edit.alias.phrase}" as another name for ${pathOf(edit.alias.term).findLast((step) => step !== "aka")}`
          : `Golden case ${edit.case.id}`}
      </strong>
      <Badge tone={STATES[state][0]}>{STATES[state][1]}</Badge>
      {decided_by && <span class="soft">{decided_by}</span>}
    </p>
    <Bullets lines={findings} />
    {diff && ("alias" in edit ? <Diff text={diff} /> : <Folded label="The case" text={diff} />)}
    <input type="hidden" name="change" value={id} />
    {state === "proposed" && (
      <p class="row">
        <button type="submit" name="act" value="approved" class="primary">
          Approve
        </button>
        <button type="submit" name="act" value="declined">
          Decline
        </button>
      </p>
    )}
    {state === "approved" && (
      <p class="soft">
        No file has changed yet. To write it, run{" "}
        <code>{demo ? "npm run -s plumbline -- triage apply --demo" : "plumbline triage apply"}</code>
      </p>
    )}
  </form>
);

/** Every attempt at a change, and for a word that is not in the contract a form to make another. */
export const Changes: FC<{ item: ReviewItem; contract: Contract; changes: Change[]; demo: boolean }> = ({
  item,
  contract,
  changes,
  demo,
}) => {
  const canPropose =
    item.cause.phrase && changes.every(({ edit, state }) => "case" in edit || /rejected|declined/.test(state));
  return (
    <section class="stack">
      {(changes.length > 0 || canPropose) && <h2>Changes</h2>}
      {changes.map((change) => (
        <Attempt change={change} demo={demo} />
      ))}
      {canPropose && (
        <form method="post" class="card row">
          <label>
            When people say <input name="phrase" value={item.cause.phrase} maxlength={MAX_PHRASE_LENGTH} required />
          </label>
          <label>
            they mean <input name="means" list="terms" placeholder="a metric, breakdown or name" required />
          </label>
          <datalist id="terms">
            {[...metricLabels(contract), ...dimensionLabels(contract)].map((label) => (
              <option value={label} />
            ))}
          </datalist>
          <button type="submit" name="act" value="propose">
            Test this change
          </button>
        </form>
      )}
    </section>
  );
};
