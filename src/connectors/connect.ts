import { KeyprobeError } from '../errors.js';
import type { Connection, ConnectOptions } from './connection.js';

/** Opens the engine that `db` names. Only that engine's driver is loaded. */
export async function connect(options: ConnectOptions): Promise<Connection> {
  const { db } = options;
  const scheme = /^(?:jdbc:)?([a-z][a-z0-9+]+):\/\//i.exec(db ?? '')?.[1]?.toLowerCase();
  if (db === undefined || scheme === undefined) {
    // A mistyped URL may hold a password, which an error about a missing file would repeat.
    if (/^\s*(jdbc|trino|hive2?):|^[^/\\]{2,}:.*@|[?;&](password|accessToken)=/i.test(db ?? '')) {
      const { malformedUrl } = await import('./remote/server-url.js');
      throw malformedUrl('trino://user@host:8080/catalog/schema or hive://user@host:10000/database');
    }
    return (await import('./duckdb/connect.js')).connectDuckDb(options);
  }
  if (scheme === 'trino') return (await import('./trino/connect.js')).connectTrino(db, options);
  if (scheme === 'hive' || scheme === 'hive2') return (await import('./hive/connect.js')).connectHive(db, options);
  throw new KeyprobeError(
    `keyprobe cannot connect to ${scheme}:// URLs. Use trino://, hive://, jdbc:trino://, jdbc:hive2:// or a .duckdb file.`,
  );
}
