import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hive.ql.io.ProxyLocalFileSystem;

/**
 * Without its native library, which Maven does not have, Hadoop runs chmod, ls or readlink for
 * each local file that it touches: dozens of processes for one query. This asks Java instead.
 */
public class ForklessFiles extends RawLocalFileSystem {
  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    String withoutStickyBit = new FsPermission((short) (permission.toShort() & 0777)).toString();
    Files.setPosixFilePermissions(pathToFile(path).toPath(), PosixFilePermissions.fromString(withoutStickyBit));
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    PosixFileAttributes file;
    try {
      file = Files.readAttributes(pathToFile(path).toPath(), PosixFileAttributes.class);
    } catch (NoSuchFileException missing) {
      throw new FileNotFoundException("File " + path + " does not exist");
    }
    return new FileStatus(file.size(), file.isDirectory(), 1, getDefaultBlockSize(path),
        file.lastModifiedTime().toMillis(), file.lastAccessTime().toMillis(),
        FsPermission.valueOf("-" + PosixFilePermissions.toString(file.permissions())),
        file.owner().getName(), file.group().getName(), makeQualified(new Path(pathToFile(path).getPath())));
  }

  @Override
  public FileStatus getFileLinkStatus(Path path) throws IOException {
    return getFileStatus(path);
  }

  /** For fs.file.impl. */
  public static class ForFileSystem extends ProxyLocalFileSystem {
    public ForFileSystem() {
      fs = new ForklessFiles();
    }
  }

  /** For fs.AbstractFileSystem.file.impl. */
  public static class ForFileContext extends DelegateToFileSystem {
    public ForFileContext(URI uri, Configuration configuration) throws IOException, URISyntaxException {
      super(uri, new ForklessFiles(), configuration, "file", false);
    }
  }
}
