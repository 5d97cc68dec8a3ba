import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import { SetupError } from "../src/lib/outcomes.ts";
import { loadDotEnv, readSettings, type Settings } from "./settings.ts";

function parseDay(value: string): string {
  if (z.iso.date().safeParse(value).success) return value;
  throw new InvalidArgumentError("Use a date such as 2026-11-18.");
}

function parseCount(value: string): number {
  if (/^[1-9]\d{0,3}$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Use a whole number from 1 to 9999.");
}

function parseId(value: string): number {
  if (/^\d{1,9}$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Use its number, such as 12.");
}

/** Commands load when they run, so that one does not pay for another's libraries. */
async function run(command: (settings: Settings) => Promise<number>): Promise<void> {
  try {
    loadDotEnv();
    process.exitCode = await command(readSettings(process.env));
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}

const CONTRACTS = [
  "--contracts <dir>",
  "the contracts folder (default: PLUMBLINE_CONTRACTS_DIR, or ./contracts)",
] as const;

const GOLDEN = [
  "--golden <dir>",
  "the golden sets (default: PLUMBLINE_GOLDEN_DIR, or golden beside the contracts)",
] as const;

function createProgram(): Command {
  const program = new Command("plumbline")
    .description("Checked answers about a client's marketing numbers.")
    .showHelpAfterError()
    .exitOverride();

  program
    .command("init")
    .description("draft a client's contract and first golden set from its data")
    .argument("<client>", "a short id, such as acme")
    .option("--from <paths...>", "exports, or a folder of them")
    .option("--bigquery <project.dataset>", "a BigQuery dataset")
    .option(...CONTRACTS)
    .option(...GOLDEN)
    .option("--currency <code>", "what the client reports in, such as GBP")
    .option("--timezone <zone>", "such as Europe/London")
    .option("--locale <locale>", "such as en-GB")
    .option("--account <ids...>", 'this client\'s accounts in a table that holds several, or "all"')
    .option("--rate <rates...>", "what another currency is worth, such as USD=0.79")
    .action((client, options) =>
      run(async (settings) => (await import("./commands/init.ts")).init(client, options, settings)),
    );

  program
    .command("doctor")
    .description("try every part for real, and say how to fix what fails")
    .option(...CONTRACTS)
    .option("--client <id>", "only this client")
    .option("--json", "print an array of findings")
    .action((options) => run(async (settings) => (await import("./commands/doctor.ts")).doctor(options, settings)));

  program
    .command("serve")
    .description("run the service")
    .addOption(
      new Option("--role <role>", "what this process does").choices(["all", "receiver", "worker"]).default("all"),
    )
    .option(...CONTRACTS)
    .option(...GOLDEN)
    .option("--embedded", "allow the embedded database when NODE_ENV is production")
    .action((options) => run(async (settings) => (await import("./commands/serve.ts")).serve(options, settings)));

  program
    .command("ask")
    .description("ask a question, as if in the client's channel")
    .argument("[question...]")
    .option("--client <id>", "whose numbers")
    .option(...CONTRACTS)
    .option("--today <date>", "answer as if it were this day", parseDay)
    .option("--json", "print the answer as JSON")
    .option("--jsonl", 'read {"client", "question", "thread"?} lines and print one JSON answer for each')
    .action((words, options) =>
      run(async (settings) => (await import("./commands/ask.ts")).askCommand(words, options, settings)),
    );

  program
    .command("check")
    .description("report every problem in the contracts")
    .option(...CONTRACTS)
    .option("--offline", "do not check tables and columns against the warehouse")
    .action((options) => run(async (settings) => (await import("./commands/check.ts")).check(options, settings)));

  program
    .command("demo")
    .description("try it on a sample agency, with no keys or servers")
    .option("--once", "exit after the printed answers")
    .action((options) => run(async (settings) => (await import("./commands/demo.ts")).demo(options, settings)));

  program
    .command("eval")
    .description("examine each contract on its golden set")
    .option(...CONTRACTS)
    .option(...GOLDEN)
    .option("--client <id>", "only this client")
    .option("--json", "print the runs as JSON, and the report on standard error")
    .option("--junit <file>", "write the runs as JUnit XML")
    .option("--mutate", "break each contract on purpose, and list what its golden set does not notice")
    .option("--live", "use the configured model, and count time")
    .option("--repeat <times>", "with --live, run several times to show flakiness", parseCount)
    .option("--bypass-rules", "with --live, send every question to the model")
    .action((options) => run(async (settings) => (await import("./commands/eval.ts")).evaluate(options, settings)));

  program
    .command("golden")
    .description("work with golden sets")
    .command("generate")
    .description("write a golden set from facts in the warehouse, for each client that has none")
    .option(...CONTRACTS)
    .option(...GOLDEN)
    .option("--client <id>", "only this client")
    .option("--count <cases>", "how many questions", parseCount, 40)
    .option("--seed <text>", "another seed gives other questions", "1")
    .option("--today <date>", "the day to pin", parseDay)
    .action((options) => run(async (settings) => (await import("./commands/generate.ts")).generate(options, settings)));

  const triage = program.command("triage").description("review feedback");
  const triaging = (): Promise<typeof import("./commands/triage.ts")> => import("./commands/triage.ts");
  const DEMO = ["--demo", "use the demo's items and files"] as const;

  triage
    .command("list")
    .description("list the items that are waiting")
    .option("--client <id>", "only this client")
    .option("--all", "include those that are resolved or withdrawn")
    .option("--json", "print an array")
    .option(...DEMO)
    .action((options) => run(async (settings) => (await triaging()).list(options, settings)));

  triage
    .command("show")
    .description("print an item's evidence")
    .argument("<item>", "its number", parseId)
    .option("--json", "print it as JSON")
    .option(...DEMO)
    .action((id, options) => run(async (settings) => (await triaging()).show(id, options, settings)));

  triage
    .command("resolve")
    .description("give a verdict, which the asker is sent")
    .argument("<item>", "its number", parseId)
    .addOption(
      new Option("--verdict <verdict>")
        .choices(["right", "wrong", "data-problem", "out-of-scope"])
        .makeOptionMandatory(),
    )
    .option("--note <text>", "the correction, or a note")
    .option("--by <who>", "who gives it (default: PLUMBLINE_OPERATOR, or your user name)")
    .option("--report <number>", "which result, where the item holds several", parseId)
    .option(...DEMO)
    .action((id, options) => run(async (settings) => (await triaging()).resolve(id, options, settings)));

  triage
    .command("apply")
    .description("write approved changes into the contracts and golden sets")
    .option(...CONTRACTS)
    .option(...GOLDEN)
    .option("--client <id>", "only this client")
    .option("--dry-run", "print the patches and write nothing")
    .option(...DEMO)
    .action((options) => run(async (settings) => (await triaging()).apply(options, settings)));

  const jobs = program.command("jobs").description("see and retry work that keeps failing");

  jobs
    .command("list")
    .description("list the last week's failed questions and posts, and jobs that are throwing")
    .option("--json", "print an array")
    .action((options) => run(async (settings) => (await import("./commands/jobs.ts")).list(options, settings)));

  jobs
    .command("retry")
    .description("try again what has given up")
    .argument("[ids...]")
    .option("--all", "everything that has given up")
    .action((ids, options) =>
      run(async (settings) => (await import("./commands/jobs.ts")).retry(ids, options, settings)),
    );

  program
    .command("usage")
    .description("what each client has cost")
    .option("--from <date>", "the first day (default: the start of the month)", parseDay)
    .option("--to <date>", "the last day", parseDay)
    .option("--json", "print an array")
    .action((options) => run(async (settings) => (await import("./commands/usage.ts")).usage(options, settings)));

  const manifest = program.command("manifest").description("write the file that installs the bot");
  const manifests = (): Promise<typeof import("./commands/manifest.ts")> => import("./commands/manifest.ts");

  manifest
    .command("slack")
    .description("write a Slack app manifest, as JSON or, by its extension, YAML")
    .requiredOption("--out <file>", "where to write it")
    .option("--url <url>", "this service's public address, for events by HTTP (default: Socket Mode)")
    .action((options) => run(async () => (await manifests()).writeSlackManifest(options)));

  manifest
    .command("teams")
    .description("write a Teams app package (a zip)")
    .requiredOption("--app-id <id>", "the bot's Microsoft App ID")
    .requiredOption("--out <file>", "where to write it")
    .option("--url <url>", "the website that Teams shows for the publisher (default: PLUMBLINE_PUBLIC_URL)")
    .action((options) => run(async (settings) => (await manifests()).writeTeamsPackage(options, settings)));

  return program;
}

/** Runs the command that these arguments name, and sets the process's exit code. */
export async function runProgram(args: string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    // Commander has already printed the help or the mistake.
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode;
  }
}
