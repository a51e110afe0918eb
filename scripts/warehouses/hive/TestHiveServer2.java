import java.lang.reflect.Field;
import java.net.InetAddress;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.CtField;
import javax.jdo.PersistenceManager;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.PersistenceManagerProvider;
import org.apache.hadoop.hive.metastore.model.MPartitionColumnStatistics;
import org.apache.hadoop.hive.metastore.model.MTableColumnStatistics;
import org.apache.hive.service.server.HiveServer2;

/** Starts Hive's own HiveServer2, after the preparations that its settings cannot make. */
public class TestHiveServer2 {
  public static void main(String[] arguments) throws Exception {
    listenOnLoopbackOnly();
    numberTezApplications();
    createStatisticsTables();
    HiveServer2.main(arguments);
  }

  /**
   * The HTTP transport ignores the bind host and takes the wildcard address, which would let the
   * network run SQL as this user. Java 8 keeps that address in a field.
   */
  private static void listenOnLoopbackOnly() throws ReflectiveOperationException {
    Object addresses = field(InetAddress.class, "impl").get(null);
    field(addresses.getClass(), "anyLocalAddress").set(addresses, InetAddress.getLoopbackAddress());
  }

  /**
   * Local Tez names each session's application by the clock and the number 1. Two sessions that
   * start in one millisecond would share the name, and read each other's rows. This counts them.
   */
  private static void numberTezApplications() throws Exception {
    CtClass client = ClassPool.getDefault().get("org.apache.tez.client.LocalClient");
    String counter = "java.util.concurrent.atomic.AtomicInteger";
    client.addField(CtField.make("static " + counter + " made = new " + counter + "();", client));
    client.getDeclaredConstructor(new CtClass[0]).insertAfter("appIdNumber = made.incrementAndGet();");
    client.toClass();
  }

  /** The metastore makes a table when its object is first used, but reads these with plain SQL. */
  private static void createStatisticsTables() {
    PersistenceManagerProvider.updatePmfProperties(new HiveConf());
    PersistenceManager objects = PersistenceManagerProvider.getPersistenceManager();
    objects.getExtent(MTableColumnStatistics.class);
    objects.getExtent(MPartitionColumnStatistics.class);
    objects.close();
  }

  private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
