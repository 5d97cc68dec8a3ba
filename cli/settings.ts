import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseEnv } from "node:util";
import { z } from "zod";
import { pricesSchema } from "../src/engine/read/model/provider/prices.ts";
import { SetupError } from "../src/lib/outcomes.ts";
import { decodeText } from "../src/lib/text/decode.ts";
import type { Folders } from "../src/service/exam/folders.ts";

const url = (...protocols: string[]): z.ZodString =>
  z.string().regex(new RegExp(`^(${protocols.join("|")})://.+`), `must be a URL starting with ${protocols[0]}://`);
const count = (fallback: number): z.ZodDefault<z.ZodCoercedNumber> =>
  z.coerce.number("must be a number").int().min(1).default(fallback);

const hours = (fallback: number): z.ZodDefault<z.ZodCoercedNumber> =>
  z.coerce.number("must be a number").positive().max(10_000).default(fallback);

const listOf = (item: z.ZodType<string, string>): z.ZodType<string[], string> =>
  z
    .string()
    .transform((text) => text.split(",").map((one) => one.trim()))
    .pipe(z.array(item));

function parseJson(text: string, context: z.RefinementCtx): unknown {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue("must be JSON");
    return z.NEVER;
  }
}

/** A setting, and another that it is no use without. */
const NEEDS = [
  ["SLACK_APP_TOKEN", "SLACK_BOT_TOKEN"],
  ["SLACK_SIGNING_SECRET", "SLACK_BOT_TOKEN"],
  ["MicrosoftAppId", "MicrosoftAppPassword"],
  ["MicrosoftAppId", "MicrosoftAppTenantId"],
  ["MicrosoftAppId", "PLUMBLINE_PUBLIC_URL"],
  // Without an id, Microsoft's SDK would switch authentication off.
  ["MicrosoftAppPassword", "MicrosoftAppId"],
  ["MicrosoftAppTenantId", "MicrosoftAppId"],
  ["AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY"],
  ["AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT"],
] as const;

/** Each of these is described in .env.example. */
export const settingsSchema = z.object({
  NODE_ENV: z.string().optional(),
  LOG_LEVEL: z.enum(["silent", "error", "warn", "info", "debug"]).optional(),
  HOST: z.string().default("127.0.0.1"),
  PORT: z.coerce.number("must be a number").int().min(0).max(65_535).default(3000),
  PLUMBLINE_CONTRACTS_DIR: z.string().default("contracts"),
  PLUMBLINE_GOLDEN_DIR: z.string().optional(),
  PLUMBLINE_DATA_DIR: z.string().default(".plumbline"),
  PLUMBLINE_CONCURRENCY: count(16),
  PLUMBLINE_CLIENT_CONCURRENCY: count(8),
  PLUMBLINE_QUESTIONS_PER_MINUTE: count(30),
  PLUMBLINE_PUBLIC_URL: url("https", "http").optional(),
  PLUMBLINE_OPERATOR: z.email("must be an e-mail address").optional(),
  PLUMBLINE_CHASE_HOURS: hours(4),
  PLUMBLINE_ESCALATE_HOURS: hours(24),
  PLUMBLINE_CANARY_MINUTES: z.coerce.number("must be a number").min(0).max(100_000).default(60),
  PLUMBLINE_RETENTION_DAYS: z.coerce.number("must be a number").int().min(1).max(36_500).optional(),
  PLUMBLINE_METRICS_TOKEN: z.string().optional(),
  DATABASE_URL: url("postgres", "postgresql").optional(),
  REDIS_URL: url("redis", "rediss").optional(),
  SLACK_BOT_TOKEN: z.string().startsWith("xoxb-", "must be a bot token, starting with xoxb-").optional(),
  SLACK_APP_TOKEN: z.string().startsWith("xapp-", "must be an app-level token, starting with xapp-").optional(),
  SLACK_SIGNING_SECRET: z.string().optional(),
  SLACK_API_URL: url("https", "http").optional(),
  MicrosoftAppType: z.literal("SingleTenant", "only SingleTenant is supported").optional(),
  MicrosoftAppId: z.guid("must be a GUID").optional(),
  MicrosoftAppPassword: z.string().optional(),
  MicrosoftAppTenantId: z.guid("must be a GUID").optional(),
  TEAMS_ALLOWED_TENANTS: listOf(z.guid("must be GUIDs")).optional(),
  TEAMS_ALLOWED_SERVICE_URLS: listOf(url("https", "http")).optional(),
  TEAMS_UNSHARED_CHANNELS: listOf(z.string().startsWith("19:", "must be channel ids, starting with 19:")).optional(),
  TEAMS_OPENID_METADATA_URL: url("https", "http").optional(),
  TEAMS_LOGIN_URL: url("https", "http").optional(),
  BIGQUERY_EMULATOR_HOST: url("http", "https").optional(),
  OPENAI_API_KEY: z.string().optional(),
  OPENAI_BASE_URL: url("https", "http").optional(),
  AZURE_OPENAI_API_KEY: z.string().optional(),
  AZURE_OPENAI_ENDPOINT: url("https", "http").optional(),
  PLUMBLINE_MODEL: z.string().default("gpt-5.6-luna"),
  PLUMBLINE_MODEL_API: z.enum(["responses", "chat"], "must be responses or chat").optional(),
  PLUMBLINE_MAX_OUTPUT_TOKENS: z.coerce.number("must be a number").int().min(16).optional(),
  PLUMBLINE_EMBEDDING_MODEL: z.string().optional(),
  PLUMBLINE_REASONING_EFFORT: z.string().optional(),
  PLUMBLINE_MODEL_PRICES: z.string().transform(parseJson).pipe(pricesSchema).optional(),
});

export type Settings = z.infer<typeof settingsSchema>;

/** Adds .env to the environment, where Google's SDK looks too. What is already set wins. */
export function loadDotEnv(): void {
  if (!existsSync(".env")) return;
  for (const [name, value] of Object.entries(parseEnv(decodeText(readFileSync(".env")).replaceAll("\r\n", "\n")))) {
    if (value) process.env[name] ||= value;
  }
}

/** Reports every bad setting at once, by name and never by value. An empty value counts as unset. */
export function readSettings(environment: NodeJS.ProcessEnv): Settings {
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const parsed = settingsSchema.safeParse(given);
  const problems = (parsed.error?.issues ?? []).map((issue) => `${String(issue.path[0])}: ${issue.message}`);
  for (const [name, needed] of NEEDS)
    if (given[name] && !given[needed]) problems.push(`${needed}: needed with ${name}`);
  if (!parsed.success || problems.length > 0)
    throw new SetupError(`Some settings are wrong (see .env.example):\n  ${problems.join("\n  ")}`);
  return parsed.data;
}

/** By default, golden sets are in a folder beside the contracts. */
export function foldersOf(options: { contracts?: string; golden?: string }, settings: Settings): Folders {
  const contractsDir = options.contracts ?? settings.PLUMBLINE_CONTRACTS_DIR;
  return {
    contractsDir,
    goldenDir: options.golden ?? settings.PLUMBLINE_GOLDEN_DIR ?? resolve(contractsDir, "../golden"),
  };
}

/** The demo takes none of the real settings, so it can never touch a real queue, database or workspace. */
export function demoSettings({ PORT, PLUMBLINE_DATA_DIR }: Settings): Settings {
  const dir = resolve(PLUMBLINE_DATA_DIR, "demo");
  return readSettings({
    PORT: String(PORT),
    PLUMBLINE_DATA_DIR: dir,
    PLUMBLINE_CONTRACTS_DIR: resolve(dir, "contracts"),
  });
}
