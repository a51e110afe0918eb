# Apache Hive: binary transport with SASL PLAIN, and HTTP. Any password passes.

source "$SCRIPTS/hive/hiveserver2.sh"
PORTS=($((BASE_PORT + 3)) $((BASE_PORT + 4)))

start_server() {
  start_hiveserver2 3g
}

server_variables() {
  variable KEYPROBE_TEST_HIVE "$(hive_url "${PORTS[0]}")"
  variable KEYPROBE_TEST_HIVE_HTTP "$(hive_url "${PORTS[1]}")"
}
