export const triage = `
ALTER TABLE questions
  ADD COLUMN origin text NOT NULL DEFAULT 'person',
  ADD COLUMN triage_due integer NOT NULL DEFAULT 0;
CREATE INDEX questions_to_triage ON questions (id) WHERE triage_due > 0;
CREATE INDEX questions_by_client ON questions (client, received_at);

ALTER TABLE answers ADD COLUMN result_key text, ADD COLUMN amended_by integer;
CREATE INDEX answers_by_result ON answers (result_key) WHERE result_key IS NOT NULL;
DROP INDEX answers_one_final;
CREATE UNIQUE INDEX answers_one_final ON answers (question_id, coalesce(amended_by, 0)) WHERE final;

CREATE TABLE items (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  client text NOT NULL,
  cause_key text NOT NULL,
  cause jsonb NOT NULL,
  state text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'claimed', 'withdrawn', 'resolved')),
  claimed_by text,
  stage text NOT NULL DEFAULT 'quiet' CHECK (stage IN ('quiet', 'new', 'told', 'chased', 'escalated')),
  due_at timestamptz,
  opened_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX items_one_for_a_cause ON items (client, cause_key) WHERE state <> 'resolved';
CREATE INDEX items_by_client ON items (client, state, id);

CREATE TABLE verdicts (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  item_id integer NOT NULL REFERENCES items ON DELETE CASCADE,
  verdict text NOT NULL,
  note text,
  given_by text NOT NULL,
  given_at timestamptz NOT NULL DEFAULT now(),
  announced boolean NOT NULL DEFAULT false
);
CREATE INDEX verdicts_by_item ON verdicts (item_id);

CREATE TABLE reports (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  item_id integer NOT NULL REFERENCES items ON DELETE CASCADE,
  question_id text NOT NULL,
  result_key text,
  evidence json NOT NULL,
  flags jsonb NOT NULL,
  withdrawn boolean NOT NULL DEFAULT false,
  verdict_id integer REFERENCES verdicts ON DELETE CASCADE,
  reported_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX reports_one_open ON reports (question_id) WHERE verdict_id IS NULL;
CREATE INDEX reports_by_question ON reports (question_id);
CREATE INDEX reports_by_item ON reports (item_id);
CREATE INDEX reports_by_result ON reports (result_key);

CREATE TABLE changes (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  item_id integer NOT NULL REFERENCES items ON DELETE CASCADE,
  client text NOT NULL,
  edit json NOT NULL,
  state text NOT NULL CHECK (state IN ('testing', 'rejected', 'proposed', 'declined', 'approved', 'applied')),
  findings jsonb NOT NULL DEFAULT '[]',
  diff text,
  decided_by text,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX changes_by_item ON changes (item_id);

CREATE TABLE sign_ins (
  token_hash text PRIMARY KEY,
  kind text NOT NULL CHECK (kind IN ('link', 'cookie')),
  email text NOT NULL,
  expires_at timestamptz NOT NULL
);

CREATE TABLE reachability (
  email text PRIMARY KEY,
  reachable boolean NOT NULL,
  checked_at timestamptz NOT NULL
);
`;
