# Spark Thrift Server: binary transport, SASL PLAIN, any password.

PORTS=($((BASE_PORT + 2)))

install_server() {
  install_from_conda spark pyspark=3.5.5 openjdk=17 python=3.11
}

start_server() {
  export JAVA_HOME=$INSTALLS/spark/lib/jvm
  export SPARK_HOME=$INSTALLS/spark/lib/python3.11/site-packages/pyspark
  export SPARK_LOCAL_IP=127.0.0.1 LC_ALL=C.UTF-8
  launch "$SPARK_HOME/bin/spark-submit" --master 'local[2]' --driver-memory 3g \
    --driver-java-options "$SHORT_QUERY_JVM_OPTIONS -Dderby.system.durability=test" \
    --class org.apache.spark.sql.hive.thriftserver.HiveThriftServer2 \
    --conf spark.ui.enabled=false \
    --conf spark.sql.shuffle.partitions=2 \
    --conf spark.sql.ui.retainedExecutions=20 \
    --conf spark.ui.retainedJobs=20 \
    --conf spark.ui.retainedStages=20 \
    --conf "spark.local.dir=$HOME_DIR/scratch" \
    --conf "spark.sql.warehouse.dir=$HOME_DIR/warehouse" \
    spark-internal \
    --hiveconf hive.server2.thrift.bind.host=127.0.0.1 \
    --hiveconf "hive.server2.thrift.port=${PORTS[0]}" \
    --hiveconf "hive.exec.scratchdir=$HOME_DIR/scratch/hive"
}

is_ready() {
  is_listening "${PORTS[0]}"
}

server_variables() {
  variable KEYPROBE_TEST_SPARK "$(hive_url "${PORTS[0]}")"
}
