/** Events that members note, and digests about all of a person's clients, which have no client of their own. */
export const events = `
CREATE TABLE events (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  key text NOT NULL UNIQUE,
  client text NOT NULL,
  first_day date NOT NULL,
  last_day date NOT NULL CHECK (last_day >= first_day),
  text text NOT NULL,
  author text NOT NULL,
  noted_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX events_by_client ON events (client, last_day);
ALTER TABLE schedules ALTER COLUMN client DROP NOT NULL;
`;
