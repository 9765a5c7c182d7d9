import sys

try:
    from .cli import main
    sys.exit(main(sys.argv[1:]))
except ModuleNotFoundError as error:
    print(f"interopbench-report: {sys.executable} lacks {error.name}. Install jinja2, jsonschema, matplotlib "
          "and scipy for it.", file=sys.stderr)
    sys.exit(2)
