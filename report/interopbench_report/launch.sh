#!/bin/sh
# Starts this package with a Python that has its dependencies. The first one on PATH is often pyenv's or
# conda's, which does not see the distribution's packages.
set -eu
parent=$(dirname "$(dirname "$0")")

# Both keep the current folder, which may hold anything, off the module path; -m would not.
has_dependencies='
import sys
sys.path = list(filter(None, sys.path))
import importlib.util
needed = ("jinja2", "jsonschema", "matplotlib", "scipy")
sys.exit(sys.version_info < (3, 10) or not all(map(importlib.util.find_spec, needed)))'
start='
import sys
sys.path = [sys.argv.pop(1), *filter(None, sys.path)]
import runpy
runpy.run_module("interopbench_report", run_name="__main__")'

for python in "${INTEROPBENCH_PYTHON:-python3}" "${INTEROPBENCH_PYTHON:-/usr/bin/python3}"; do
  if "$python" -c "$has_dependencies" 2>/dev/null; then
    exec "$python" -c "$start" "$parent" "$@"
  fi
done

cat >&2 <<MESSAGE
interopbench-report: needs Python 3.10 or later with Jinja2, jsonschema, Matplotlib and SciPy,
and did not find them in ${INTEROPBENCH_PYTHON:-python3 or /usr/bin/python3}.
  Debian, Ubuntu:  sudo apt-get install python3-jinja2 python3-jsonschema python3-matplotlib python3-scipy
  elsewhere:       python3 -m pip install jinja2 jsonschema matplotlib scipy
INTEROPBENCH_PYTHON chooses another interpreter.
MESSAGE
exit 2
