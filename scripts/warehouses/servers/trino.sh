# Trino: no login over HTTP; a password or a JWT over HTTPS. The user `limited` may not set
# session properties, or read $partitions or tables named secret*.

PORTS=("$BASE_PORT" $((BASE_PORT + 1)))
TRINO_HOME=$INSTALLS/trino/opt/trino-server

install_server() {
  install_from_conda trino trino-server=434
}

base64url() {
  openssl base64 -A | tr '+/' '-_' | tr -d =
}

signed_token() {
  local content
  content=$(printf '{"alg":"RS256","typ":"JWT"}' | base64url).$(printf '{"sub":"%s"}' "$TEST_USER" | base64url)
  echo "$content.$(printf %s "$content" | openssl dgst -sha256 -sign "$CREDENTIALS/server.key" | base64url)"
}

write_logins() {
  local salt hash
  salt=$(openssl rand -hex 16)
  hash=$(openssl kdf -keylen 20 -kdfopt digest:SHA1 -kdfopt iter:1000 \
    -kdfopt "pass:$(test_password)" -kdfopt "hexsalt:$salt" PBKDF2 | tr -d ':\n' | tr A-F a-f)
  echo "$TEST_USER:1000:$salt:$hash" >etc/passwords
  printf '%s\n' password-authenticator.name=file "file.password-file=$HOME_DIR/etc/passwords" \
    >etc/password-authenticator.properties
  openssl pkey -in "$CREDENTIALS/server.key" -pubout -out etc/jwt.pem
  printf '%s\n' access-control.name=file "security.config-file=$SCRIPTS/servers/trino-rules.json" \
    >etc/access-control.properties
}

write_catalogs() {
  cat >etc/catalog/hive.properties <<PROPERTIES
connector.name=hive
hive.metastore=file
hive.metastore.catalog.dir=file://$HOME_DIR/hive
hive.security=allow-all
hive.storage-format=PARQUET
hive.non-managed-table-writes-enabled=true
hive.max-partitions-per-writers=2000
PROPERTIES
  cat >etc/catalog/iceberg.properties <<PROPERTIES
connector.name=iceberg
iceberg.catalog.type=TESTING_FILE_METASTORE
hive.metastore.catalog.dir=file://$HOME_DIR/iceberg
PROPERTIES
  printf '%s\n' connector.name=memory memory.max-data-per-node=1GB >etc/catalog/memory.properties
  printf '%s\n' connector.name=tpch tpch.column-naming=STANDARD >etc/catalog/tpch.properties
  printf '%s\n' connector.name=tpcds >etc/catalog/tpcds.properties
}

write_configuration() {
  cat >etc/config.properties <<PROPERTIES
node.environment=test
node.id=keyprobe
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
coordinator=true
node-scheduler.include-coordinator=true
discovery.uri=http://127.0.0.1:${PORTS[0]}
plugin.dir=$HOME_DIR/plugin
query.max-memory-per-node=4GB
query.max-history=500
query.min-expire-age=2m
internal-communication.shared-secret=$(openssl rand -hex 32)
http-server.log.enabled=false
http-server.http.port=${PORTS[0]}
http-server.https.enabled=true
http-server.https.port=${PORTS[1]}
http-server.https.keystore.path=$CREDENTIALS/server.p12
http-server.https.keystore.key=$(test_password)
http-server.authentication.type=PASSWORD,JWT
http-server.authentication.jwt.key-file=$HOME_DIR/etc/jwt.pem
http-server.authentication.allow-insecure-over-http=true
PROPERTIES
}

start_server() {
  require_program curl "Install your system's curl package."
  create_credentials
  mkdir -p etc/catalog plugin hive iceberg
  # Loading only the plugins in use shortens the start.
  ln -sf "$TRINO_HOME"/plugin/{hive,iceberg,memory,tpch,tpcds,password-authenticators} plugin/
  write_logins
  write_catalogs
  write_configuration
  launch "$INSTALLS/trino/bin/java" -Xmx6G -XX:+UseG1GC -XX:G1HeapRegionSize=32M \
    -XX:+ExitOnOutOfMemoryError -XX:ReservedCodeCacheSize=512M -Djdk.attach.allowAttachSelf=true \
    -Dfile.encoding=UTF-8 -Dconfig=etc/config.properties \
    -cp "$TRINO_HOME/lib/*" io.trino.server.TrinoServer
}

request() {
  curl --silent --fail --noproxy '*' --max-time 30 --header "X-Trino-User: $TEST_USER" "$@"
}

run_statement() {
  local page next='"nextUri":"([^"]+)"'
  page=$(request --data "$1" "http://127.0.0.1:${PORTS[0]}/v1/statement") || return
  while [[ $page =~ $next ]]; do
    page=$(request "${BASH_REMATCH[1]}") || return
  done
  [[ $page == *'"state":"FINISHED"'* ]]
}

# A file metastore starts with no schema at all.
is_ready() {
  run_statement 'create schema if not exists hive.default'
}

server_variables() {
  variable KEYPROBE_TEST_TRINO "trino://$TEST_USER@127.0.0.1:${PORTS[0]}/hive/default"
  variable KEYPROBE_TEST_TRINO_TLS "trino://$TEST_USER@127.0.0.1:${PORTS[1]}/hive/default"
  variable KEYPROBE_TEST_TRINO_TOKEN "$(signed_token)"
  credential_variables
}
