import { type Logger, LogLevel, WebClient, type WebClientOptions } from "@slack/web-api";
import type { Log } from "../../src/lib/log.ts";
import { paced } from "./pacing.ts";
import { send } from "./transport.ts";

export interface SlackSettings {
  botToken: string;
  /** For events by HTTP. */
  signingSecret?: string;
  /** For events by Socket Mode. */
  appToken?: string;
  apiUrl?: string;
}

/** By default the SDK repeats a failed post for half an hour. The queue decides on retries instead. */
export function clientOptions({ apiUrl }: SlackSettings, log: Log): WebClientOptions {
  return {
    slackApiUrl: apiUrl,
    fetch: paced(send),
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logger: sdkLogger(log),
  };
}

export function webClient(settings: SlackSettings, log: Log): WebClient {
  return new WebClient(settings.botToken, clientOptions(settings, log));
}

/** Debug output is dropped, since it holds whole messages. */
export function sdkLogger(log: Log): Logger {
  const at =
    (level: "debug" | "warn" | "error") =>
    (...parts: unknown[]): void =>
      log[level](parts.map(String).join(" "));
  const ignore = (): void => undefined;
  return {
    debug: ignore,
    info: at("debug"),
    warn: at("warn"),
    error: at("error"),
    setLevel: ignore,
    setName: ignore,
    getLevel: () => LogLevel.INFO,
  };
}
