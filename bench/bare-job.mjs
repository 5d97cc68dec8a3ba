// The baseline: the least that could be called the same job. A signed event, a BullMQ job, one query, one post.
import { createHmac } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { BigQuery } from "@google-cloud/bigquery";
import { WebClient } from "@slack/web-api";
import { Queue, Worker } from "bullmq";
import { PassThroughClient } from "google-auth-library";
import { Redis } from "ioredis";

const { env } = process;
const role = process.argv[2];
const connection = new Redis(env.REDIS_URL, { maxRetriesPerRequest: null });

if (role !== "receiver") {
  const bigQuery = new BigQuery({
    projectId: "test-project",
    apiEndpoint: env.BIGQUERY_EMULATOR_HOST,
    authClient: new PassThroughClient(),
  });
  const slack = new WebClient(env.SLACK_BOT_TOKEN, { slackApiUrl: env.SLACK_API_URL });
  const json = JSON.parse(env.BARE_QUERY);
  const answer = async ({ data: { channel, ts } }) => {
    const { rows } = await new Promise((resolve, reject) =>
      bigQuery.request({ method: "POST", uri: "/queries", json }, (error, body) =>
        error ? reject(error) : resolve(body),
      ),
    );
    await slack.chat.postMessage({ channel, thread_ts: ts, text: `Spend was ${rows[0].f[0].v}` });
  };
  new Worker("bare", answer, { connection, concurrency: 16 });
}

const queue = new Queue("bare", { connection });
createServer(async (request, response) => {
  const body = await text(request);
  const signature = createHmac("sha256", env.SLACK_SIGNING_SECRET)
    .update(`v0:${request.headers["x-slack-request-timestamp"]}:${body}`)
    .digest("hex");
  if (request.headers["x-slack-signature"] !== `v0=${signature}`) return response.writeHead(401).end();
  await queue.add("question", JSON.parse(body).event, { removeOnComplete: true });
  response.end();
}).listen(Number(env.PORT), "127.0.0.1", () => console.log("Ready"));
