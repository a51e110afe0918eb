# Apache Hive: both transports with Kerberos. Starts the KDC too.

source "$SCRIPTS/hive/hiveserver2.sh"
PORTS=($((BASE_PORT + 8)) $((BASE_PORT + 9)))
PRINCIPAL=hive/localhost@$REALM

start_server() {
  "$SCRIPTS/warehouse.sh" start kdc
  export JAVA_TOOL_OPTIONS="-Djava.security.krb5.conf='$DATA/kdc/krb5.conf'"
  # Tez wants its folders owned by the logged-in user, so the service maps to the system's user.
  start_hiveserver2 768m \
    "hadoop.security.auth_to_local=RULE:[2:\$1](hive)s/.*/$(id -un)/ DEFAULT" \
    hadoop.security.authentication=kerberos \
    hive.server2.authentication=KERBEROS \
    "hive.server2.authentication.kerberos.principal=$PRINCIPAL" \
    "hive.server2.authentication.kerberos.keytab=$DATA/kdc/keytab" \
    "hive.server2.authentication.spnego.principal=HTTP/localhost@$REALM" \
    "hive.server2.authentication.spnego.keytab=$DATA/kdc/keytab" \
    "yarn.resourcemanager.principal=$PRINCIPAL"
}

server_variables() {
  variable KEYPROBE_TEST_HIVE_KERBEROS "$(hive_url "${PORTS[0]}" localhost)"
  variable KEYPROBE_TEST_HIVE_KERBEROS_HTTP "$(hive_url "${PORTS[1]}" localhost)"
  variable KEYPROBE_TEST_HIVE_PRINCIPAL "$PRINCIPAL"
}
