# Apache Hive: binary transport without SASL.

source "$SCRIPTS/hive/hiveserver2.sh"
PORTS=($((BASE_PORT + 5)))

start_server() {
  start_hiveserver2 768m hive.server2.authentication=NOSASL
}

server_variables() {
  variable KEYPROBE_TEST_HIVE_NOSASL "$(hive_url "${PORTS[0]}")"
}
