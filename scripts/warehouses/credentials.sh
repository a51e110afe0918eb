# A throwaway certificate authority, server certificate and password, shared by the secured servers.

CREDENTIALS=$DATA/credentials
TEST_USER=keyprobe
REALM=KEYPROBE.TEST

create_credentials() {
  if [[ -f $CREDENTIALS/password ]]; then return; fi
  require_program openssl "Install your system's openssl package."
  mkdir -p "$CREDENTIALS"
  chmod 700 "$CREDENTIALS"
  local request=(openssl req -x509 -newkey rsa:2048 -nodes -days 3650)
  "${request[@]}" -subj '/CN=keyprobe test CA' \
    -keyout "$CREDENTIALS/ca.key" -out "$CREDENTIALS/ca.pem" 2>/dev/null
  "${request[@]}" -subj /CN=localhost -CA "$CREDENTIALS/ca.pem" -CAkey "$CREDENTIALS/ca.key" \
    -addext basicConstraints=critical,CA:FALSE -addext subjectAltName=DNS:localhost,IP:127.0.0.1 \
    -keyout "$CREDENTIALS/server.key" -out "$CREDENTIALS/server.pem" 2>/dev/null
  local password
  password=$(openssl rand -hex 12)
  openssl pkcs12 -export -passout "pass:$password" \
    -inkey "$CREDENTIALS/server.key" -in "$CREDENTIALS/server.pem" -out "$CREDENTIALS/server.p12"
  echo "$password" >"$CREDENTIALS/password"
}

test_password() {
  cat "$CREDENTIALS/password"
}

credential_variables() {
  variable KEYPROBE_TEST_CA "$CREDENTIALS/ca.pem"
  variable KEYPROBE_TEST_PASSWORD "$(test_password)"
}
