import { destination, type Logger, pino } from "pino";

export type Log = Logger;

/** JSON lines on standard error, which leaves standard output to answers. */
export function createLog(level: string): Log {
  return pino(
    {
      level,
      base: undefined,
      // SDK errors carry their whole request, credentials included, so only these fields are kept.
      serializers: { err: describeError },
    },
    destination({ dest: 2, sync: true }),
  );
}

function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  return { message: error.message, stack: error.stack, cause: describeError(error.cause) };
}
