import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.io.IOContextMap;

/**
 * Hive expects each Tez task to have a JVM of its own, and keeps the file being read in a static
 * map by vertex name. In one JVM, two sessions' "Map 1" would overwrite each other's. Threads that
 * inherit an attempt id get their own map, and a session's Tez threads descend from this one.
 */
public class SeparateSessions implements ExecuteWithHookContext {
  @Override
  public void run(HookContext context) {
    IOContextMap.setThreadAttemptId(context.getQueryState().getQueryId());
  }
}
