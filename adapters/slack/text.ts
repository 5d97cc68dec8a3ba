/** Slack's own markup, in both directions. */

const USER_MENTION = /<@([A-Z0-9]+)(?:\|[^<>]*)?>/g;

export function mentionsSomeoneElse(text: string, botUserId: string): boolean {
  return (
    /<!(here|channel|everyone|subteam)/.test(text) ||
    [...text.matchAll(USER_MENTION)].some(([, user]) => user !== botUserId)
  );
}

export function mentions(text: string, userId: string): boolean {
  return [...text.matchAll(USER_MENTION)].some(([, user]) => user === userId);
}

/** What the person typed. Tokens are read before entities, so that a typed "<" is never taken for one. */
export function fromSlack(text: string): string {
  return text
    .replace(/(\bcc:? *)?<[@!][^<>]*>/gi, " ")
    .replace(/<#[A-Z0-9]+(?:\|([^<>]*))?>/g, (_, name = "channel") => `#${name}`)
    .replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, (_, url: string, label?: string) => label ?? url)
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&")
    .replace(/[ \t]+/g, " ")
    .trim();
}

/** For the places where Slack parses markup. */
export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
