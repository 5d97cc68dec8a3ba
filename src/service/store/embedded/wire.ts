/** The little of the Postgres wire protocol that the bridge needs. A message is a type byte, a length and a body. */

export const PROTOCOL_3 = 196_608;

export function message(type: string, body: Buffer): Buffer {
  const head = Buffer.alloc(5);
  head.write(type);
  head.writeInt32BE(body.length + 4, 1);
  return Buffer.concat([head, body]);
}

export function simpleQuery(sql: string): Buffer {
  return message("Q", Buffer.from(`${sql}\0`));
}

export function typeOf(frame: Buffer): string {
  return frame.toString("latin1", 0, 1);
}

/** The first whole message in `bytes`, if it has all arrived. The start-up message has no type byte. */
export function firstMessage(bytes: Buffer, typed: boolean): Buffer | undefined {
  const offset = typed ? 1 : 0;
  if (bytes.length < offset + 4) return undefined;
  const length = offset + bytes.readInt32BE(offset);
  return length >= offset + 4 && bytes.length >= length ? bytes.subarray(0, length) : undefined;
}

export function* messagesIn(bytes: Buffer): Generator<Buffer> {
  for (
    let rest = bytes, next = firstMessage(rest, true);
    next;
    rest = rest.subarray(next.length), next = firstMessage(rest, true)
  )
    yield next;
}

/** Tells a client why its connection is being closed. The code is Postgres's for a crash. */
export function fatalError(text: string): Buffer {
  return message("E", Buffer.from(`SFATAL\0VFATAL\0C57P02\0M${text}\0\0`));
}

/** The text of an error after which Postgres would not go on. Each of an error's fields starts with a letter. */
export function fatalErrorIn(reply: Buffer): string | undefined {
  for (const frame of messagesIn(reply)) {
    const fields = typeOf(frame) === "E" ? frame.toString("utf8", 5).split("\0") : [];
    if (fields.includes("VPANIC") || fields.includes("VFATAL"))
      return fields.find((field) => field.startsWith("M"))?.slice(1);
  }
  return undefined;
}
