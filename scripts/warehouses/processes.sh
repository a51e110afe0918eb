# One background process per server, with its pid file and log in $HOME_DIR.

# Compiling with C2 costs more CPU than it saves when every query is tiny.
SHORT_QUERY_JVM_OPTIONS="-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC"

# Starts a command that outlives this script and its terminal.
launch() {
  rm -f "$HOME_DIR/env"
  setsid "$@" </dev/null >"$HOME_DIR/server.log" 2>&1 &
  echo $! >"$HOME_DIR/pid"
}

# A stale pid file may name someone else's process by now. Ours works in $HOME_DIR.
is_running() {
  [[ -f $HOME_DIR/pid && /proc/$(<"$HOME_DIR/pid")/cwd -ef $HOME_DIR ]]
}

is_listening() {
  (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null
}

require_free_ports() {
  local port
  for port in "${PORTS[@]}"; do
    if is_listening "$port"; then
      fail "$SERVER needs port $port, which is in use. Set KEYPROBE_WAREHOUSE_PORT to move the servers."
    fi
  done
}

fail_with_log() {
  stop_process
  tail -n 60 "$HOME_DIR/server.log" >&2
  fail "$SERVER $1. The whole log is $HOME_DIR/server.log"
}

wait_until_ready() {
  local deadline=$((SECONDS + START_SECONDS))
  until is_ready; do
    # The process was just launched, so its id alone tells, even while its working folder cannot be read.
    kill -0 "$(<"$HOME_DIR/pid")" 2>/dev/null || fail_with_log "stopped while starting"
    ((SECONDS < deadline)) || fail_with_log "was not ready after $START_SECONDS s"
    sleep 0.5
  done
}

stop_process() {
  if is_running; then
    local pid deadline=$((SECONDS + 10))
    pid=$(<"$HOME_DIR/pid")
    kill "$pid"
    while is_running; do
      ((SECONDS < deadline)) || kill -KILL "$pid" 2>/dev/null || true
      sleep 0.2
    done
    # A dying JVM loses its working folder a moment before it lets go of its ports.
    deadline=$((SECONDS + 10))
    while is_listening "${PORTS[0]}" && ((SECONDS < deadline)); do sleep 0.2; done
    echo "$SERVER is stopped" >&2
  fi
  rm -f "$HOME_DIR/pid" "$HOME_DIR/env"
}
