export const exams = `
CREATE TABLE exam_runs (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  client text NOT NULL,
  contract_version text NOT NULL,
  golden_version text NOT NULL,
  model text,
  passed boolean NOT NULL,
  run jsonb NOT NULL,
  leads_told boolean NOT NULL DEFAULT false,
  ran_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX exam_runs_by_client ON exam_runs (client, id);

-- json, not jsonb, which would reorder the keys that a version is made from.
CREATE TABLE live_contracts (
  client text PRIMARY KEY,
  file_name text NOT NULL,
  saved json NOT NULL
);
`;
