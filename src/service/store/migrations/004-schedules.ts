export const schedules = `
CREATE TABLE schedules (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  key text NOT NULL UNIQUE,
  kind text NOT NULL CHECK (kind IN ('digest', 'alert')),
  client text NOT NULL,
  platform text,
  owner text,
  venue jsonb,
  recipient text,
  title text NOT NULL,
  plan jsonb,
  watch jsonb,
  cadence jsonb NOT NULL,
  timezone text NOT NULL,
  next_at timestamptz NOT NULL,
  episode jsonb NOT NULL
);
CREATE INDEX schedules_by_owner ON schedules (platform, owner);
`;
