#!/usr/bin/env bash
# Installs, starts and stops the real servers that the warehouse suite runs against.
set -euo pipefail

SCRIPTS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$SCRIPTS/installs.sh"
DATA=$(realpath -m "${KEYPROBE_WAREHOUSE_DATA:-$CACHE/data}")
BASE_PORT=${KEYPROBE_WAREHOUSE_PORT:-18080}
START_SECONDS=${KEYPROBE_WAREHOUSE_START_SECONDS:-300}
SERVERS=(trino spark hive hive-nosasl hive-tls kdc hive-kerberos)

source "$SCRIPTS/processes.sh"
source "$SCRIPTS/credentials.sh"

usage() {
  cat <<USAGE
Usage: warehouse.sh COMMAND SERVER...

  install   download the servers without starting them
  start     install if need be, start on 127.0.0.1 and wait until ready
  stop      stop the servers and keep their tables
  reset     stop the servers and delete their tables
  status    say which servers are running
  env       print the test suite's variables for those that are running

Servers: ${SERVERS[*]}, or all (the default of stop, status and env).

  KEYPROBE_WAREHOUSE_CACHE   downloads, and data by default ($CACHE)
  KEYPROBE_WAREHOUSE_DATA    tables, logs and pid files ($DATA)
  KEYPROBE_WAREHOUSE_PORT    the first of eleven ports in a row ($BASE_PORT)
USAGE
}

# hive_url PORT [HOST]
hive_url() {
  echo "hive://$TEST_USER@${2:-127.0.0.1}:$1/default"
}

command_install() {
  install_server
}

command_start() {
  if is_running; then
    echo "$SERVER is already running" >&2
    return
  fi
  install_server
  require_free_ports
  mkdir -p "$HOME_DIR"
  cd "$HOME_DIR"
  start_server
  wait_until_ready
  server_variables >"$HOME_DIR/env"
  echo "$SERVER is running on 127.0.0.1:${PORTS[0]}, with its data and log in $HOME_DIR" >&2
}

command_stop() {
  stop_process
}

command_reset() {
  stop_process
  rm -rf "${HOME_DIR:?}"
}

command_status() {
  if is_running; then echo "$SERVER: running"; else echo "$SERVER: stopped"; fi
}

command_env() {
  if is_running && [[ -f $HOME_DIR/env ]]; then cat "$HOME_DIR/env"; fi
}

main() {
  local command=${1:---help}
  shift || true
  case $command in
    -h | --help) usage && return ;;
    stop | status | env) (($#)) || set -- all ;;
    install | start | reset) (($#)) || fail "name the servers to $command: ${SERVERS[*]}, or all" ;;
    *) fail "unknown command '$command'; see --help" ;;
  esac
  if [[ $* == all ]]; then set -- "${SERVERS[@]}"; fi
  for SERVER; do
    [[ " ${SERVERS[*]} " == *" $SERVER "* ]] || fail "unknown server '$SERVER'; choose from: ${SERVERS[*]}"
  done
  for SERVER; do
    # A server's file sets PORTS and defines install_server, start_server, is_ready and
    # server_variables. The subshell keeps one server's definitions from the next.
    (
      HOME_DIR=$DATA/$SERVER
      source "$SCRIPTS/servers/$SERVER.sh"
      "command_$command"
    )
  done
}

main "$@"
