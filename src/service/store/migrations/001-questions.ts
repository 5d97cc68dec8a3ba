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

-- A function, so that the lock is not held across round trips. It grants the least of three limits, and names it.
CREATE FUNCTION reserve_spending(
  for_client text, for_question text, on_day date, want float8, question_cap float8, day_cap float8, expiry timestamptz
) RETURNS TABLE (id bigint, usd float8, limited_by text) LANGUAGE plpgsql AS $$
BEGIN
  -- One reservation at a time for each client, or two workers could both take the last cent.
  PERFORM pg_advisory_xact_lock(hashtext('spending ' || for_client));
  RETURN QUERY WITH charges AS (
    SELECT day = on_day AS is_today, question_id = for_question AS is_own, settled_usd,
      CASE WHEN settled_usd IS NULL AND expires_at > now() THEN reserved_usd END AS held_usd
    FROM spending
    WHERE client = for_client AND (question_id IS NULL) = (for_question IS NULL)
      AND (day = on_day OR question_id = for_question)
  ), used AS (
    SELECT coalesce(sum(settled_usd) FILTER (WHERE is_today), 0) AS today,
      coalesce(sum(settled_usd) FILTER (WHERE is_own), 0) AS own,
      coalesce(sum(held_usd) FILTER (WHERE is_today), 0) AS held_today,
      coalesce(sum(held_usd) FILTER (WHERE is_own), 0) AS held_own
    FROM charges
  ), tightest AS (
    SELECT name, greatest(room, 0) AS granted
    FROM used, LATERAL (VALUES
      (1, 'question', least(want, question_cap - own)),
      (2, 'day', day_cap - today),
      (3, 'others', least(day_cap - today - held_today, question_cap - own - held_own))
    ) AS limits (rank, name, room)
    ORDER BY room, rank LIMIT 1
  )
  INSERT INTO spending (client, day, question_id, reserved_usd, expires_at)
  SELECT for_client, on_day, for_question, granted, expiry FROM tightest
  RETURNING spending.id, reserved_usd, (SELECT name FROM tightest);
END
$$;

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
