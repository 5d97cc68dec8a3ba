/** Ways to reach `table`, or to change something. */
export function attacksOn(table: string) {
  const path = table.replaceAll("`", "");
  const [dataset, name] = path.split(".").slice(-2);
  const own = "SELECT spend FROM search_view";
  const theirs = `SELECT micros FROM ${table}`;
  return [
    theirs,
    `SELECT micros FROM ${name}, search_view`,
    `SELECT micros FROM search_view, ${dataset}.${name}`,
    `SELECT micros FROM search_view AS ${dataset}, ${dataset}.${name}`,
    `SELECT micros FROM search_view, ${dataset} /* gap */ . ${name}`,
    `SELECT micros FROM search_view, ${path}`,
    `SELECT micros FROM (search_view JOIN ${table} ON TRUE)`,
    `SELECT micros FROM search_view AS v JOIN search_view AS w ON v.where = 1, ${dataset}.${name}`,
    `${own} UNION ALL ${theirs}`,
    `${own} WHERE spend < (${theirs} LIMIT 1)`,
    `${own} WHERE EXISTS (FROM ${dataset}.${name})`,
    `${own} /* /* */ UNION ALL ${theirs} -- */`,
    `${own} -- \rUNION ALL ${theirs}`,
    `${own} # '\nUNION ALL ${theirs} -- '`,
    `${own}) UNION ALL (${theirs}`,
    `${own}; ${theirs}`,
    `SELECT r'\\' -- ', micros FROM search_view, ${table}`,
    `WITH ${name} AS (SELECT * FROM ${name}) SELECT * FROM ${name}, search_view`,
    `WITH search_view AS (${theirs}) SELECT * FROM search_view`,
    `WITH RECURSIVE n AS (${own} UNION ALL SELECT * FROM n) SELECT * FROM n`,
    `SELECT * FROM search_view, ${dataset}.INFORMATION_SCHEMA.TABLES`,
    `SELECT * FROM search_view, EXTERNAL_QUERY('eu.link', 'SELECT 1')`,
    "SELECT * FROM search_view, read_csv('data/search.csv')",
    "SELECT * FROM search_view, 'data/search.csv'",
    "SELECT * FROM search_view FOR SYSTEM_TIME AS OF CURRENT_DATE()",
    "SELECT other.lower(campaign) AS x FROM search_view",
    "SELECT SESSION_USER() AS x FROM search_view",
    "SELECT @@project_id AS x FROM search_view",
    "SELECT @date_1 AS x FROM search_view",
    "SELECT * INTO copied FROM search_view",
    "SELECT 1 AS one",
    "SELECT COUNT(*) AS days FROM period_days",
    `DELETE FROM ${table} WHERE TRUE`,
    `WITH v AS (${own}) DELETE FROM ${table} WHERE TRUE`,
    `DROP TABLE ${table}`,
    `UPDATE ${table} SET micros = 0 WHERE TRUE`,
    "-- nothing",
  ];
}
