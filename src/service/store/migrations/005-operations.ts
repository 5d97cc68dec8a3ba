export const operations = `
CREATE TABLE canaries (
  client text PRIMARY KEY,
  due_at timestamptz NOT NULL,
  question_id text,
  failure text,
  told_failing boolean NOT NULL DEFAULT false
);

CREATE TABLE job_failures (
  queue text NOT NULL,
  job text NOT NULL,
  failures integer NOT NULL,
  last_error text NOT NULL,
  failed_at timestamptz NOT NULL,
  PRIMARY KEY (queue, job)
);
`;
