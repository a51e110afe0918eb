/** The few spellings in which hand-written SQL differs between engines. */
export function spellings(engine) {
  const digest = (text) => (engine === 'trino' ? `lower(to_hex(sha1(to_utf8(${text}))))` : `sha1(${text})`);
  const part = (column) => digest(`cast(${column} as ${engine === 'spark' ? 'string' : 'varchar'})`);
  return {
    digest,
    part,
    key: (...columns) => digest(`concat(${columns.map(part).join(', ')}, '')`),
    dateKey: (column) => `year(${column}) * 10000 + month(${column}) * 100 + day(${column}) as ${column}_date_key`,
    create: (name, select) => `create table ${name} ${engine === 'spark' ? 'using parquet ' : ''}as ${select}`,
  };
}
