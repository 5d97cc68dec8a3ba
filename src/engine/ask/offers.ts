import { type Choice, type Request, requestOf } from "../plan/request.ts";
import type { Thread } from "../read/thread.ts";

/** The thread, remembering what each of a reply's choices would run. An edit applies to the thread's Request. */
export function withOffers(thread: Thread, offers: Choice[]): Thread {
  const { offered: _, ...rest } = thread;
  const offered = offers.flatMap(({ label, edit, request }): Choice[] => {
    if (request) return [{ label, request }];
    if (!edit || !thread.request) return [];
    return [{ label, request: requestOf(...thread.request.parts.map((part) => ({ ...part, ...edit }))) }];
  });
  return offered.length > 0 ? { ...rest, offered } : rest;
}

/** The Request behind a message that is one of the choices on offer, which is what a button sends. */
export function offeredRequest(message: string, { offered }: Thread): Request | undefined {
  return offered?.find(({ label }) => label === message.trim())?.request;
}
