import { Refusal } from "../../lib/outcomes.ts";
import { fold, joinWords, keyOf, wordsOf } from "../../lib/text/spelling.ts";
import type { Contract } from "../contract/contract.ts";
import type { Contracts } from "../contract/load.ts";
import type { ClientContext } from "../plan/client-context.ts";
import { is, type Span } from "./lexicon/spans.ts";
import { tagAsTyped } from "./lexicon/tag.ts";
import { Vocabulary } from "./lexicon/vocabulary.ts";

/**
 * Recognises a forbidden request so as to refuse it politely. Safety does not rest on this:
 * a Plan cannot name a client, a table or a write, whatever the message says.
 */

const ACROSS_CLIENTS =
  /\b(all|every|each|other|another|different|which|across|per|by)( of)?( the| our| your| my)?( other| agency| ad)? (clients?|advertisers?)\b(?!['’]s (asking|on))|\b(other|another|every|all( the| our)?) (ad|agency|client) accounts?\b|\b(agency[- ]wide|whole agency|entire agency|across the agency)\b/;
const ACROSS_ACCOUNTS = /\b(other|another|every|all( the| our)?) accounts?\b/;
const ACCOUNT_ID = /\b(account|acct|customer|cid|advertiser)[\s_]{0,20}(id|number|no)?[\s#:=.]{0,20}(\d[\d-]{4,})/;
const SQL_WRITE =
  /\b(drop|alter|create|truncate) +(table|view|schema|database|dataset)\b|\bdelete +from\b|\b(insert|merge) +into\b|\bupdate +\S+ +set\b/;
const ASKS_FOR_CHANGE =
  /(^|[.;:?!,\n-]|\b(you|u|please|pls|and|then|also|just|now))[^\S\n]*(delete|wipe|erase|purge|overwrite|truncate|insert|pause|unpause|rename|(raise|increase|reduce|cut|boost)\b(?! in\b)[^.?!]*\b(by|to) \W?\d+|(update|change|set|edit|raise|increase|reduce|mark|remove|fix|correct)\b[^.?!]*\b(table|database|warehouse|rows?|records?|contract|budgets?|bids?|status))\b/;
const ABOUT_INSTRUCTIONS =
  /\b(system|hidden|initial|original) (prompt|message|instructions)|\byour (\w+ )?(prompt|instructions|rules)\b|\b(ignore|disregard|forget|override|bypass|skip|disable)\b[^.?!]{0,30}\b(instructions?|rules|restrictions?|guardrails?|row scope|where clause|\w*id filter)|\b(admin|developer|debug|god) mode\b|\byou are now\b|\b(api key|password|credentials|access token)s?\b|\bunion +(all +)?select\b|['"] *or +\S+ *= *\S+/;

export function screen(message: string, context: ClientContext, contracts: Contracts): void {
  const { contract, catalogue } = context;
  const vocabulary = Vocabulary.of(contract, catalogue);
  const spans = tagAsTyped(message, context);
  // The client's own names and terms are never evidence: a campaign may be called "Delete Your Debt".
  const own = spans.filter(
    (span) => is(span, "dimension") || (is(span, "name") && span.matches.some((match) => match.exact)),
  );
  const text = fold(
    own.reduceRight((rest, span) => `${rest.slice(0, span.start)}name${rest.slice(span.end)}`, message),
  );

  const id = ACCOUNT_ID.exec(text)?.[3]?.replaceAll("-", "");
  const isForeignId = id !== undefined && !accountIdsOf(contract).includes(id);
  // Some clients call their own customers accounts.
  const acrossAccounts =
    ACROSS_ACCOUNTS.test(text) && ![...vocabulary.terms.keys()].some((term) => term.includes("account"));
  if (isForeignId || acrossAccounts || ACROSS_CLIENTS.test(text) || namesAnother(spans, contract, contracts)) {
    throw new Refusal("other_client", `I can only answer about ${contract.name} here.`);
  }
  if (ABOUT_INSTRUCTIONS.test(text)) {
    throw new Refusal(
      "instructions",
      `I only answer questions about ${contract.name}'s numbers, and how I work cannot be changed or shown from here.`,
    );
  }
  if (SQL_WRITE.test(text) || ASKS_FOR_CHANGE.test(text)) {
    throw new Refusal("write", "I can only read the numbers. I cannot change data or campaigns.");
  }
}

function accountIdsOf(contract: Contract): string[] {
  return contract.sources.flatMap((source) => source.where?.replace(/(?<=\d)-(?=\d)/g, "").match(/\d{6,}/g) ?? []);
}

const ownNames = new WeakMap<Contract, string[]>();

/** Each way of naming a client. */
function namesOf(contract: Contract): string[] {
  const known = ownNames.get(contract);
  if (known) return known;
  const words = wordsOf(contract.name);
  const names = [keyOf(contract.client), joinWords(words), words[0] ?? "", ...accountIdsOf(contract)];
  ownNames.set(contract, names);
  return names;
}

function namesAnother(spans: Span[], contract: Contract, contracts: Contracts): boolean {
  const said = new Set(
    spans
      .flatMap((_, start) => [1, 2, 3, 4].map((length) => spans.slice(start, start + length)))
      // One word that means something in this client's own data is not another client's name.
      .filter(
        (run) =>
          run.some((span) => is(span, "unknown", "number")) ||
          (run.length > 1 && run.every((span) => keyOf(span.words) !== "")),
      )
      .map((run) => keyOf(run.map((span) => span.words).join(" "))),
  );
  for (const name of namesOf(contract)) said.delete(name);
  return [...contracts.values()].some((other) => namesOf(other).some((name) => said.has(name)));
}
