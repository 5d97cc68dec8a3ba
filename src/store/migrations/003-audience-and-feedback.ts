export const audienceAndFeedback = `
ALTER TABLE questions ADD COLUMN follows text;
CREATE INDEX questions_by_asker ON questions (platform, asker, received_at);
ALTER TABLE answers ADD COLUMN external boolean NOT NULL DEFAULT false;
ALTER TABLE deliveries DROP CONSTRAINT deliveries_state_check,
  ADD CHECK (state IN ('open', 'shown', 'delivered', 'withheld', 'undeliverable'));
DROP INDEX deliveries_open;
CREATE INDEX deliveries_unfinished ON deliveries (question_id) WHERE state IN ('open', 'shown');
CREATE INDEX deliveries_by_message ON deliveries (message_id);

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
`;
