# Apache Hive: both transports over TLS, with a password that is checked.

source "$SCRIPTS/hive/hiveserver2.sh"
PORTS=($((BASE_PORT + 6)) $((BASE_PORT + 7)))

start_server() {
  create_credentials
  TEST_PASSWORD=$(test_password)
  export TEST_USER TEST_PASSWORD
  start_hiveserver2 768m \
    hive.server2.authentication=CUSTOM \
    hive.server2.custom.authentication.class=TestPassword \
    hive.server2.use.SSL=true \
    hive.server2.keystore.type=PKCS12 \
    "hive.server2.keystore.path=$CREDENTIALS/server.p12" \
    "hive.server2.keystore.password=$TEST_PASSWORD"
}

server_variables() {
  variable KEYPROBE_TEST_HIVE_TLS "$(hive_url "${PORTS[0]}")"
  variable KEYPROBE_TEST_HIVE_HTTPS "$(hive_url "${PORTS[1]}")"
  credential_variables
}
