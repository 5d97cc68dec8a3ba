export const questions = `
CREATE TABLE questions (
  id text PRIMARY KEY,
  sequence bigint GENERATED ALWAYS AS IDENTITY,
  platform text NOT NULL,
  channel text NOT NULL,
  conversation text NOT NULL,
  asker text NOT NULL,
  client text,
  text text NOT NULL,
  reply_to jsonb NOT NULL,
  follows text,
  origin text NOT NULL DEFAULT 'person',
  plan jsonb,
  preface text,
  triage_due integer NOT NULL DEFAULT 0,
  retried boolean NOT NULL DEFAULT false,
  received_at timestamptz NOT NULL DEFAULT now(),
  settled boolean NOT NULL DEFAULT false,
  claims integer NOT NULL DEFAULT 0,
  claimed_until timestamptz
);
CREATE INDEX questions_by_conversation ON questions (conversation, sequence);
CREATE INDEX questions_by_asker ON questions (platform, asker, received_at);
CREATE INDEX questions_by_channel ON questions (channel, sequence);
CREATE INDEX questions_by_client ON questions (client, received_at);
CREATE INDEX questions_by_age ON questions (received_at);
CREATE INDEX questions_to_triage ON questions (id) WHERE triage_due > 0;
CREATE INDEX questions_unsettled ON questions (client) WHERE NOT settled;

CREATE TABLE attempts (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  question_id text NOT NULL REFERENCES questions ON DELETE CASCADE,
  status text NOT NULL,
  reason text,
  detail text,
  cost_usd double precision NOT NULL,
  ms integer NOT NULL,
  finished_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX attempts_by_question ON attempts (question_id);

CREATE TABLE answers (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  question_id text NOT NULL REFERENCES questions ON DELETE CASCADE,
  final boolean NOT NULL,
  answer jsonb NOT NULL,
  thread jsonb NOT NULL,
  external boolean NOT NULL DEFAULT false,
  result_key text,
  plan_key text,
  amended_by integer,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX answers_by_question ON answers (question_id, id);
CREATE INDEX answers_by_result ON answers (result_key) WHERE result_key IS NOT NULL;
CREATE INDEX answers_by_plan ON answers (plan_key, id) WHERE plan_key IS NOT NULL;
CREATE UNIQUE INDEX answers_one_final ON answers (question_id, coalesce(amended_by, 0)) WHERE final;

CREATE TABLE deliveries (
  question_id text PRIMARY KEY REFERENCES questions ON DELETE CASCADE,
  state text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'shown', 'delivered', 'withheld', 'undeliverable')),
  message_id text,
  shown_answer_id bigint,
  failures integer NOT NULL DEFAULT 0,
  last_error text,
  claimed_until timestamptz
);
CREATE INDEX deliveries_unfinished ON deliveries (question_id) WHERE state IN ('open', 'shown');
CREATE INDEX deliveries_by_message ON deliveries (message_id);

CREATE TABLE spending (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  client text NOT NULL,
  day date NOT NULL,
  question_id text,
  reserved_usd double precision NOT NULL,
  settled_usd double precision,
  expires_at timestamptz NOT NULL
);
CREATE INDEX spending_by_day ON spending (client, day);
CREATE INDEX spending_by_question ON spending (question_id);

CREATE TABLE catalogues (
  client text PRIMARY KEY,
  definition text NOT NULL,
  data jsonb NOT NULL,
  checked_at timestamptz NOT NULL
);

CREATE TABLE cached_plans (
  key text PRIMARY KEY,
  client text NOT NULL,
  plan jsonb NOT NULL,
  only_on date,
  created_at timestamptz NOT NULL DEFAULT now()
);
`;
