export const triage = `
CREATE TABLE votes (
  question_id text NOT NULL REFERENCES questions ON DELETE CASCADE,
  voter text NOT NULL,
  vote text NOT NULL CHECK (vote IN ('up', 'down', 'withdrawn')),
  reason text,
  voted_at timestamptz NOT NULL,
  PRIMARY KEY (question_id, voter)
);

CREATE TABLE contacts (
  platform text NOT NULL,
  email text NOT NULL,
  address jsonb NOT NULL,
  PRIMARY KEY (platform, email)
);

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
