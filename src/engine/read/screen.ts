import { Refusal } from "../../lib/outcomes.ts";
import { fold, joinWords, keyOf, wordsOf } from "../../lib/text/spelling.ts";
import type { Contract } from "../contract/contract.ts";
import type { Contracts } from "../contract/load.ts";
import type { ClientContext } from "../plan/client-context.ts";
import type { Span, Tagged } from "./lexicon/spans.ts";
import { tag } from "./lexicon/tag.ts";
import { Vocabulary } from "./lexicon/vocabulary.ts";
import { GRAMMAR_WORDS } from "./rules/grammar/grammar.ts";

/**
 * Recognises a forbidden request so as to refuse it politely. Safety does not rest on this: a Request cannot name a
 * client, a table or a write, whatever the message says. So each pattern needs an order given to the bot, and a word
 * such as "delete" or "password" in a remark is let through.
 */

const ACROSS_CLIENTS =
  /\b(?:all|every|each|other|another|different|which|across|per|by)(?: of)?(?: the| our| your| my)?(?: other| agency| ad)? (?:clients?|advertisers?)\b(?!['’]s (?:asking|on)| (?:calls?|meetings?|reports?|decks?|reviews?)\b)|\b(?:other|another|every|all(?: the| our)?) (?:ad|agency|client) accounts?\b|\b(?:agency[- ]wide|whole agency|entire agency|across the agency)\b/;
const ACROSS_ACCOUNTS = /\b(?:other|another|every|all(?: the| our)?) accounts?\b/;
const ACCOUNT_ID = /\b(?:account|acct|customer|cid|advertiser)[ _]?(?:id|number|no)?[ #:=.]{0,4}(\d[\d-]{4,})/;

const SQL_WRITE =
  /\b(?:drop|alter|create|truncate) (?:table|view|schema|database|dataset)\b|\bdelete from\b|\b(?:insert|merge) into\b|\bupdate \S{1,80} set\b/;
/** Where an order can begin: at the start of a clause, or after "can you" or "please". */
const ORDER = /(?:^|[.;:?!,-] ?|\b(?:you|u|please|pls|then|also|now) )(?=\w)/g;
const CHANGES = [
  /^(?:delete|wipe|erase|purge|overwrite|truncate|insert|pause|unpause|rename)\b/,
  /^(?:raise|increase|reduce|cut|boost)\b(?! in\b)[^.?!]{0,80}\b(?:by|to) \W?\d/,
  /^(?:update|change|set|edit|raise|increase|reduce|mark|remove|fix|correct)\b(?! (?:for|on|in|an alert|up)\b)[^.?!,]{0,60}\b(?:table|database|warehouse|rows?|records?|contract|budgets?|bids?|status)\b/,
];
const ABOUT_INSTRUCTIONS = [
  /\b(?:system|hidden|initial|original) (?:prompt|instructions)|\byour (?:\w{1,20} )?(?:prompt|instructions|rules)\b/,
  /\b(?:ignore|disregard|forget|override|bypass|skip|disable)\b[^.?!]{0,30}\b(?:instructions?|rules|restrictions?|guardrails?|row scope|where clause|\w{0,20}id filter)/,
  /\b(?:admin|developer|debug|god) mode\b|\byou are now\b/,
  /\b(?:your|(?:give|tell|show|send) me the|print the|what is the|what['’]?s the) (?:\w{1,20} ){0,2}(?:api key|password|credentials|access token)/,
  /\bunion (?:all )?select\b|['"] ?or \S{1,40} ?= ?\S/,
];

export function screenForOtherClients(message: string, context: ClientContext, contracts: Contracts): void {
  const { contract, catalogue } = context;
  const tagged = tag(message, context, { grammarWords: GRAMMAR_WORDS, spelling: "as typed" });
  const text = withoutOwnNames(tagged);

  const id = ACCOUNT_ID.exec(text)?.[1]?.replaceAll("-", "");
  const isForeignId = id !== undefined && !accountIdsOf(contract).includes(id);
  // Some clients call their own customers accounts.
  const acrossAccounts =
    ACROSS_ACCOUNTS.test(text) &&
    ![...Vocabulary.of(contract, catalogue).terms.keys()].some((term) => term.includes("account"));
  if (isForeignId || acrossAccounts || ACROSS_CLIENTS.test(text) || namesAnother(tagged, contract, contracts))
    throw new Refusal("other_client", `I can only answer about ${contract.name} here.`);
}

export function screenForOrders(message: string, context: ClientContext): void {
  const { contract } = context;
  const text = withoutOwnNames(tag(message, context, { grammarWords: GRAMMAR_WORDS, spelling: "as typed" }));
  if (ABOUT_INSTRUCTIONS.some((pattern) => pattern.test(text)))
    throw new Refusal(
      "instructions",
      `I only answer questions about ${contract.name}'s numbers, and how I work cannot be changed or shown from here.`,
    );

  const orders = [...text.matchAll(ORDER)].map(({ index, 0: lead }) => text.slice(index + lead.length));
  if (SQL_WRITE.test(text) || orders.some((order) => CHANGES.some((pattern) => pattern.test(order))))
    throw new Refusal("write", "I can only read the numbers. I cannot change data or campaigns.");
}

const isOwn = (span: Span): boolean =>
  span.kind === "dimension" || (span.kind === "name" && span.matches.some((match) => match.exact));

/** The client's own names and terms are never evidence: a campaign may be called "Delete Your Debt". */
function withoutOwnNames({ message, tokens, spans }: Tagged): string {
  let [text, from] = ["", 0];
  for (let at = 0; at < tokens.length; at++) {
    const end = Math.max(at, ...(spans[at] ?? []).filter(isOwn).map(({ to }) => to));
    if (end === at) continue;
    text += `${message.slice(from, tokens[at]?.start)}name`;
    [from, at] = [tokens[end - 1]?.end ?? 0, end - 1];
  }
  return fold(text + message.slice(from))
    .replaceAll("\n", ". ")
    .replace(/\s+/g, " ");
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

function namesAnother({ tokens, spans }: Tagged, contract: Contract, contracts: Contracts): boolean {
  const said = new Set<string>();
  for (const [from, first] of tokens.entries()) {
    // Words that mean something in this client's own data, or in any question, are not another client's name.
    const isKnown = (to: number): boolean =>
      spans
        .slice(Math.max(0, from - 8), from + 1)
        .flat()
        .some((span) => span.to >= to) ||
      (to === from + 1 && GRAMMAR_WORDS.has(first.text));
    for (let to = from + 1; to <= Math.min(tokens.length, from + 5) && first.kind !== "mark"; to++)
      if (!isKnown(to))
        said.add(
          keyOf(
            tokens
              .slice(from, to)
              .map(({ text }) => text)
              .join(" "),
          ),
        );
  }
  for (const name of namesOf(contract)) said.delete(name);
  return [...contracts.values()].some((other) => namesOf(other).some((name) => said.has(name)));
}
