# What the Apache Hive servers share. Each sets PORTS and calls start_hiveserver2.

HIVE_JAVA=$INSTALLS/hive-java/bin
HIVE_INSTALL=$INSTALLS/hive

resolve_hive() {
  require_program mvn "Install Maven."
  mkdir -p "$1/classes"
  mvn --batch-mode --quiet --file "$SCRIPTS/hive/pom.xml" "-Dmaven.repo.local=$INSTALLS/maven" \
    org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath "-Dmdep.outputFile=$1/classpath"
  # Tez copies Hive's 80 MB jar for every task. Loaded from a name that does not end in .jar, Hive
  # hands it hive.jar.path instead.
  cp "$(tr : '\n' <"$1/classpath" | grep /hive-exec-)" "$1/hive-exec.zip"
  "$HIVE_JAVA/jar" cf "$1/empty.jar" -C "$1/classes" .
  "$HIVE_JAVA/javac" -nowarn -proc:none -cp "$(<"$1/classpath")" -d "$1/classes" "$SCRIPTS"/hive/*.java
}

install_server() {
  install_from_conda hive-java openjdk=8
  install_once hive "$(cat "$SCRIPTS"/hive/{pom.xml,*.java,hiveserver2.sh} | cksum)" resolve_hive
}

# Turns NAME=VALUE lines into a Hadoop configuration file.
as_hadoop_xml() {
  echo '<configuration>'
  sed -nE 's/&/\&amp;/g; s/</\&lt;/g; s|^([^#=]+)=(.*)|<property><name>\1</name><value>\2</value></property>|p'
  echo '</configuration>'
}

# start_hiveserver2 HEAP NAME=VALUE...: binary transport on the first port, HTTP on the second if any.
start_hiveserver2() {
  local heap=$1
  shift
  if [[ ${PORTS[1]:-} ]]; then
    set -- "$@" hive.server2.transport.mode=all "hive.server2.thrift.http.port=${PORTS[1]}"
  fi
  rm -rf scratch
  mkdir -p conf scratch
  printf '%s\n' "$(<"$SCRIPTS/hive/hive.properties")" \
    "hive.server2.thrift.port=${PORTS[0]}" \
    "javax.jdo.option.ConnectionURL=jdbc:derby:$HOME_DIR/metastore;create=true" \
    "hive.metastore.warehouse.dir=file://$HOME_DIR/warehouse" \
    "hive.exec.scratchdir=$HOME_DIR/scratch/hive" \
    "hive.user.install.directory=$HOME_DIR/scratch/jars" \
    "hive.jar.path=file://$HIVE_INSTALL/empty.jar" \
    "hadoop.tmp.dir=$HOME_DIR/scratch/hadoop" \
    "$@" | as_hadoop_xml >conf/hive-site.xml
  ln -sf hive-site.xml conf/core-site.xml
  ln -sf hive-site.xml conf/tez-site.xml
  cp "$SCRIPTS/hive/log4j2.properties" conf/hive-log4j2.properties
  export LC_ALL=C.UTF-8
  # shellcheck disable=SC2086
  launch "$HIVE_JAVA/java" "-Xmx$heap" $SHORT_QUERY_JVM_OPTIONS -XX:+ExitOnOutOfMemoryError \
    -Dfile.encoding=UTF-8 -Dderby.system.durability=test -Dderby.locks.deadlockTimeout=1 \
    "-Djava.io.tmpdir=$HOME_DIR/scratch" \
    -Djava.net.preferIPv4Stack=true -Dlog4j.configurationFile=conf/hive-log4j2.properties \
    -cp "$HOME_DIR/conf:$HIVE_INSTALL/classes:$HIVE_INSTALL/hive-exec.zip:$(<"$HIVE_INSTALL/classpath")" \
    TestHiveServer2
}

is_ready() {
  is_listening "${PORTS[0]}" && is_listening "${PORTS[-1]}"
}
