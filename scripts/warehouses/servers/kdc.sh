# An MIT Kerberos KDC with a realm, configuration and ticket cache of its own.

PORTS=($((BASE_PORT + 10)))
PATH=$PATH:/usr/sbin
export KRB5_CONFIG=$HOME_DIR/krb5.conf KRB5_KDC_PROFILE=$HOME_DIR/krb5.conf KRB5CCNAME=FILE:$HOME_DIR/tickets

install_server() {
  local program
  for program in krb5kdc kadmin.local kinit; do
    require_program "$program" "On Debian: apt-get install krb5-kdc krb5-admin-server krb5-user"
  done
}

write_configuration() {
  cat >krb5.conf <<CONF
[libdefaults]
  default_realm = $REALM
  dns_canonicalize_hostname = false
  dns_lookup_kdc = false
  dns_lookup_realm = false
  rdns = false
  qualify_shortname = ""
  ticket_lifetime = 30d
  udp_preference_limit = 1

[realms]
  $REALM = {
    kdc = 127.0.0.1:${PORTS[0]}
    kdc_listen = 127.0.0.1:${PORTS[0]}
    kdc_tcp_listen = 127.0.0.1:${PORTS[0]}
    database_name = $HOME_DIR/principals
    key_stash_file = $HOME_DIR/stash
    max_life = 30d
  }

[logging]
  kdc = STDERR
CONF
}

create_realm() {
  local principal
  rm -f principals*
  kdb5_util create -s -r "$REALM" -P "$(test_password)"
  for principal in "$TEST_USER" hive/localhost HTTP/localhost; do
    kadmin.local addprinc -randkey "$principal"
    kadmin.local ktadd -k new-keytab "$principal"
  done
  mv new-keytab keytab
}

start_server() {
  create_credentials
  write_configuration
  [[ -f keytab ]] || create_realm >/dev/null
  launch krb5kdc -n
}

is_ready() {
  kinit -k -t keytab "$TEST_USER" 2>/dev/null
}

server_variables() {
  variable KRB5_CONFIG "$KRB5_CONFIG"
  variable KRB5CCNAME "$KRB5CCNAME"
}
