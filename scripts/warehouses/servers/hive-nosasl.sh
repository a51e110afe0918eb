# Apache Hive: binary transport without SASL. Locked down: clients may not change some settings.

source "$SCRIPTS/hive/hiveserver2.sh"
PORTS=($((BASE_PORT + 5)))

start_server() {
  start_hiveserver2 768m hive.server2.authentication=NOSASL \
    hive.conf.restricted.list=hive.query.tag,hive.variable.substitute,hive.local.time.zone,hive.optimize.metadataonly
}

server_variables() {
  variable KEYPROBE_TEST_HIVE_NOSASL "$(hive_url "${PORTS[0]}")"
}
