#!/usr/bin/env bash
# Installs dbt with its DuckDB and Trino adapters, and prints the variable that the tools suite reads.
set -euo pipefail

source "$(dirname "${BASH_SOURCE[0]}")/installs.sh"

PACKAGES=(dbt-core==1.10.23 dbt-duckdb==1.10.1 dbt-trino==1.10.6)

create_virtual_environment() {
  require_program python3 "Install Python 3.10 or later."
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "${PACKAGES[@]}"
}

install_once dbt "${PACKAGES[*]}" create_virtual_environment
variable KEYPROBE_TEST_DBT "$INSTALLS/dbt/bin/dbt"
