/** The keys of a reply's second and later parts, in order. A part with no figures has a null. */
export const parts = `
ALTER TABLE answers ADD COLUMN further_result_keys text[], ADD COLUMN further_plan_keys text[];
CREATE INDEX answers_by_further_result ON answers USING gin (further_result_keys) WHERE further_result_keys IS NOT NULL;
CREATE INDEX answers_by_further_plan ON answers USING gin (further_plan_keys) WHERE further_plan_keys IS NOT NULL;
`;
